"""Which format a file is in. Its content decides where it can, since names are often wrong."""

import re
from pathlib import PurePosixPath
from typing import NoReturn

from uradori.core.errors import UnreadableError
from uradori.documents import archives

_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF.{4}WEBP|BM.{4}\0{4}", re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")

_BY_SUFFIX = {
    suffix: format
    for format, suffixes in {
        "markdown": "md markdown mdown mkd mdx rmd qmd",
        "csv": "csv tsv tab psv",
        "latex": "tex ltx latex",
        "html": "html htm xhtml shtml",
        "bibtex": "bib",
        "code": "py r jl m js ts css sh sql do sas c cpp h java rs go sty cls bst",
    }.items()
    for suffix in suffixes.split()
}
_BINARY_SUFFIXES = {"pdf", "docx", "doc", "xlsx", "xls", "pptx", "zip", "png", "jpg", "jpeg"}

_PROLOG = r"\s*+(?:(?:<\?.*?\?>|<!--.*?-->)\s*+)*+"
_OPENINGS = {
    "jats": rf"{_PROLOG}(?:<!DOCTYPE (?:article|pmc-articleset)|<pmc-articleset|<article\b(?=.*?<front\b))",
    "html": rf"{_PROLOG}<(?:!DOCTYPE html|html|head|body)\b",
    "notebook": r'\s*\{(?=.*?"(?:cells|nbformat)"\s*:)(?=.*?"(?:cell_type|nbformat|kernelspec)"\s*:)',
    "latex": r"(?:\s*+%[^\r\n]*+)*+\s*\\(?:documentclass|RequirePackage|begin\{document)",
}
_JSON = re.compile(
    r'\s*(?=[\[{].*?[,:])(?:[-+\d.eE,:\[\]{}\s]|"(?:[^"\\]|\\.)*+(?:"|\\?\Z)|true|false|null|NaN|Infinity)++\w{0,8}',
    re.S,
)
_LOOSE_OPENINGS = {
    "html": rf"{_PROLOG}<(?:table|div|p|h[1-6]|meta|title|article|section|main|ul)\b[^<>]*>",
    "bibtex": r"(?:\s*+%[^\r\n]*+)*+\s*@[a-z]+\s*\{[^\s,]+,",
    "latex": r"\s*\\(?:(?:sub)*section|chapter|begin)\*?\{",
}
_MARKDOWN = re.compile(r"\]\((?:https?://|[\w./-]+\))|^\[\^\w+\]:|\*\*\w[^*\n]*\*\*|^```|<!--", re.MULTILINE)


def binary_format(data: bytes, name: str) -> str | None:
    """None for what may be text."""
    if data.startswith(archives.SIGNATURES):
        return archives.packed_format(data, name) or _refuse(name)
    if data.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise UnreadableError(f"{name} is encrypted. Open it with its password, and save a copy without one.")
        if "WordDocument".encode("utf-16-le") in data:
            raise UnreadableError(f"{name} is in Word's old format. Save it as DOCX or PDF.")
        return "xls" if _suffix(name) == "xls" or "Workbook".encode("utf-16-le") in data else _refuse(name)
    if data[:1024].lstrip().startswith(b"%PDF-") or (b"%PDF-" in data[:1024] and b"endobj" in data):
        return "pdf"
    return "image" if _IMAGE.match(data) else None


def text_format(text: str, name: str) -> str:
    opening, suffix = text[:50_000], _suffix(name)
    if len(_CONTROL.findall(opening)) * 50 > len(opening) or opening.startswith(("{\\rtf", "%!PS")):
        _refuse(name)
    if format := _opening_format(opening, _OPENINGS):
        return format
    if _JSON.fullmatch(opening) and text.rstrip()[-1] in "]}":
        return "json"
    if suffix in _BY_SUFFIX and (_BY_SUFFIX[suffix] != "html" or "<" in opening):
        return _BY_SUFFIX[suffix]
    if suffix in ("json", "jsonl", "ndjson", "ipynb") and re.match(r"\s*(?:[\[{#]|/[/*]|```)", opening):
        return "json"
    return _opening_format(opening, _LOOSE_OPENINGS) or _untitled_format(opening, name)


def _untitled_format(opening: str, name: str) -> str:
    from uradori.documents.delimited import is_delimited

    if re.match(r"\s*<(?:\?xml|svg)\b", opening):
        _refuse(name)
    if is_delimited(opening):
        return "csv"
    if _suffix(name) in _BINARY_SUFFIXES and not re.search(r"[.!?。]|\S\s*\n\s*\S", opening):
        # A few stray words are what a failed download leaves.
        raise UnreadableError(f"{name} is not the {_suffix(name).upper()} file that its name says. Download it again.")
    return "markdown" if _MARKDOWN.search(opening) else "text"


def _opening_format(opening: str, patterns: dict[str, str]) -> str | None:
    return next((format for format, pattern in patterns.items() if re.match(pattern, opening, re.I | re.S)), None)


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix[1:].lower()


def _refuse(name: str) -> NoReturn:
    raise UnreadableError(
        f"{name} is damaged or in a format that is not read. Save it as PDF, DOCX, XLSX, CSV or text."
    )

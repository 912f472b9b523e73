"""The works of a BibTeX file."""

import logging
import re
from functools import lru_cache

from uradori.checking.citations.addresses import FILE_TYPE, URL, doi_in
from uradori.checking.citations.model import Work
from uradori.documents.model import Document

_ENTRY = re.compile(r"^\s*@[A-Za-z]+\s*[{(]\s*[^\s,{}]+\s*,\s*\w+\s*=", re.MULTILINE)
_ONLY_COMMENTS_BEFORE = re.compile(r"(?:\s*%.*\n)*\s*@[A-Za-z]+\s*[{(]")

# A broken entry shows as a citation with no entry; the library would print it too.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


def is_bibtex(document: Document) -> bool:
    if document.name.lower().endswith((".bib", ".bibtex")):
        return True
    return bool(_ONLY_COMMENTS_BEFORE.match(document.text) and _ENTRY.search(document.text))


@lru_cache(maxsize=8)
def bibtex_works(text: str) -> tuple[Work, ...]:
    from bibtexparser.entrypoint import parse_string

    entries = parse_string(text).entries
    return tuple(_work(entry.key, {field.key.lower(): str(field.value) for field in entry.fields}) for entry in entries)


def _work(key: str, fields: dict[str, str]) -> Work:
    names = re.split(r"\s+and\s+(?![^{]*})", fields.get("author") or fields.get("editor", ""))
    authors = tuple(_shown(name.partition(",")[0]) for name in names if name.strip() not in ("", "others"))
    title, year = _shown(fields.get("title", "")), (fields.get("year") or fields.get("date", ""))[:4]
    places = [fields.get(name, "").replace("\\", "") for name in ("doi", "url", "howpublished", "note")]
    if re.fullmatch(r"\d{4}\.\d{4,5}(?:v\d+)?", fields.get("eprint", "")):
        places.append(f"https://arxiv.org/abs/{fields['eprint']}")
    url = URL.search(" ".join(places[1:]))
    file = re.search(rf"[^:;]+{FILE_TYPE}", fields.get("file", ""))
    return Work(
        text=" ".join(filter(None, [", ".join(authors), year and f"({year}).", title])) or key,
        label=key,
        url=url[0] if url else "",
        doi=doi_in(" ".join(places)),
        path=file[0] if file else "",
        title=title,
        authors=authors,
        year=year,
    )


def _shown(latex: str) -> str:
    if re.search(r"[\\$~]", latex):
        from pylatexenc.latex2text import LatexNodes2Text

        latex = LatexNodes2Text().latex_to_text(re.sub(r"(?<!\\)([%&])", r"\\\1", latex))
    return " ".join(latex.replace("{", "").replace("}", "").split())

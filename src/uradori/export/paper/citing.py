"""Citations and a reference list in a CSL style. Typst's engine sets them, and its HTML is read back as runs."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import typst
from lxml import html

from uradori.core.errors import UradoriError
from uradori.core.works import Name
from uradori.documents.files import read_file
from uradori.evidence.kept_sources import Source
from uradori.export.paper.model import Line, Run, linked, text_of

# The engine leaves the authors out of the plain Vancouver style.
_ALIASES = {"vancouver": "springer-vancouver", "harvard": "harvard-cite-them-right", "chicago": "chicago-author-date"}
_KINDS = {"webpage": "web", "report": "report", "book": "book", "thesis": "thesis", "entry-encyclopedia": "web"}
_PARENTS = {"article-journal": "periodical", "paper-conference": "proceedings", "chapter": "book"}


@dataclass(frozen=True, slots=True)
class Cited:
    citations: tuple[Line, ...]  # one for each group that was asked for
    entries: tuple[Line, ...]  # the reference list, and a note style's notes


def cite(groups: Sequence[Sequence[Source]], others: Sequence[Source], style: str, language: str) -> Cited:
    sources = list(dict.fromkeys([*(source for group in groups for source in group), *others]))
    if not sources:
        return Cited((), ())
    files = {"works.yml": json.dumps({f"s{n}": _entry(s) for n, s in enumerate(sources)}, ensure_ascii=False).encode()}
    name = _ALIASES.get(style.lower(), style.lower())
    if name.endswith(".csl"):
        files["style.csl"], name = read_file(Path(style), style), "style.csl"
    calls = ("".join(f"#cite(<s{sources.index(source)}>)" for source in group) for group in groups)
    main = [f'#set text(lang: "{language}")', *(f'#html.elem("div")[{call}]' for call in calls)]
    main.append('#bibliography("works.yml", title: none, full: true, style: sys.inputs.style)')
    files["main.typ"] = "\n".join(main).encode()
    try:
        page = typst.compile(files, format="html", ignore_system_fonts=True, sys_inputs={"style": name})  # type: ignore[call-overload]
    except typst.TypstError as error:
        remedy = "Give a .csl file, or a name such as apa, ieee, vancouver, nature, chicago, mla or sist02."
        raise UradoriError(f"The style {style} cannot be used ({error.message}). {remedy}") from None
    root = html.fromstring(page.decode())
    entries = filter(text_of, map(_line, root.iterfind("body/section//li")))
    return Cited(tuple(map(_line, root.iterfind("body/div"))), tuple(entries))


def address_of(source: Source) -> str:
    return (source.retrieval.part_of if "#/" in source.source else source.retrieval.asked) if source.retrieval else ""


def day_read(source: Source) -> str:
    """Empty for a file that the person gave."""
    return source.retrieval.retrieved[:10] if source.retrieval and source.retrieval.url else ""


def _entry(source: Source) -> dict[str, Any]:
    about, url = source.description, address_of(source)
    # A page without a named author is its publisher's.
    authors = about.authors or ((Name(about.publisher),) if about.publisher else ())
    read = day_read(source)
    place = _filled({"title": _as_is(about.container), "volume": about.volume, "issue": about.issue})
    is_part = about.type in _PARENTS and about.container
    kind = ("chapter" if about.type == "chapter" else "article") if is_part else _KINDS.get(about.type)
    return _filled(
        {
            "type": kind or ("web" if url else "report"),
            "title": _as_is(about.title or source.source),
            "author": [_filled({"name": name.family, "given-name": name.given}) for name in authors],
            "date": about.date,
            "page-range": about.pages if re.fullmatch(r"\d+(?:-\d+)?", about.pages) else "",
            "serial-number": _filled({"doi": about.doi}),
            "url": _filled({"value": url, "date": read}) if url and not about.doi else "",
            "publisher": _as_is(about.publisher) if about.authors and not is_part else "",
            "parent": place | {"type": _PARENTS[about.type]} if is_part else "",
        }
    )


def _as_is(text: str) -> dict[str, Any] | None:
    """No style changes its letter case, and no sign in it is markup."""
    return {"value": re.sub(r"[\\${}]", r"\\\g<0>", text), "verbatim": True} if text else None


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _line(element: html.HtmlElement) -> Line:
    return tuple(run for run in _runs(element, Run("")) if run.text)


def _runs(element: html.HtmlElement, like: Run) -> Iterator[Run]:
    like = replace(
        like,
        italic=like.italic or element.tag == "em",
        bold=like.bold or element.tag == "strong",
        raised=like.raised or element.tag == "sup",
        link=linked("", element.get("href", "")).link or like.link,
    )
    yield replace(like, text=element.text or "")
    for child in element:
        yield from _runs(child, like)
        yield replace(like, text=child.tail or "")

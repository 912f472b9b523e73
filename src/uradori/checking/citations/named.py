"""Markers that name their work: an author and a year, a file, an address or a DOI."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from uradori.checking.citations.addresses import DOI, FILE_TYPE, URL, doi_in
from uradori.checking.citations.entries import (
    YEAR,
    family_names,
    name_words,
    read_entry,
    same_name,
)
from uradori.checking.citations.model import Marker, Work
from uradori.checking.citations.references import References
from uradori.checking.citations.ties import Shelf
from uradori.checking.cues import any_cue, cues
from uradori.checking.sentences import sentences
from uradori.documents.model import Span, touching

_PARTICLES = "|".join(sorted(cues("name_particles")))
_WORD = rf"(?:(?:{_PARTICLES})\s)*[A-ZÀ-ÖØ-ÞĀ-ſΑ-ΩА-Я][A-Za-zÀ-ɏΑ-я'-]+"
_NAME = rf"{_WORD}(?:\s(?:(?:of|for|on)\s(?:the\s)?)?{_WORD}){{0,5}}"
_JAPANESE_NAME = r"[一-鿿々ァ-ヺー]{1,16}"
_OTHERS = r",?\set\sal\.?|\sand\scolleagues|ら|ほか|他"
_AUTHORS = (
    rf"(?:{_NAME}(?:(?:,\s{_NAME}){{0,4}},?\s(?:and|&)\s{_NAME})?"
    rf"|{_JAPANESE_NAME}(?:・{_JAPANESE_NAME}){{0,4}})(?:{_OTHERS})?"
)
_PAGES = r"(?:\s*[,:]\s*(?:(?:pp?\.|pages?|ch\.|Table|Fig\.|Figure)\s*)?\d{1,4}(?:[–-]\d{1,4})?頁?)?"
_YEARS = rf"(?P<years>{YEAR}(?:,\s*{YEAR})*)"
_IN_BRACKETS = re.compile(r"\([^()]{4,400}\)|\[[^\[\]]{4,400}\]|【[^【】]{4,200}】")
_PARENTHETICAL = re.compile(
    rf"\s*(?:(?:e\.g\.|{any_cue('source_labels')})[,:]?\s*)*(?P<authors>{_AUTHORS})(?P<comma>[,、]?)\s*{_YEARS}{_PAGES}\s*"
)
_DATE = re.compile(rf"[(\[]{_YEARS}{_PAGES}[)\]]")
# (as reported by Smith, 2020), (see Smith, 2020, for details), 山田(2022年): only a known work makes these citations.
_LOOSE_DATE = re.compile(
    rf"(?P<opens>\()?(?(opens)|[,、]?\s*){_YEARS}年?{_PAGES}f{{0,2}}(?(opens)\)|(?=[,;)を]|\.(?!\d)|\sfor\s))"
)
_NARRATOR = re.compile(rf"(?<![A-Za-z])(?P<authors>{_AUTHORS})(?:'s)?\s?$")
_NAME_START = re.compile(r"(?<!\S)[^\sa-z&]|(?<=\s)[a-z]+\s[A-Z]|[一-鿿ァ-ヺ](?=[一-鿿々ァ-ヺー])")
_REPORTS = re.compile(
    rf"\s*(?:\w+ly\s|also\s|ha(?:s|ve)\s)?{any_cue('reporting')}|{any_cue('cited_before')}|[はがも][^。]*{any_cue('reporting')}"
)
_IS_CITED = re.compile(rf"{any_cue('cited_after')}\s+(?:the\s)?$")
_IS_ASIDE = re.compile(r"(?:\([^()]*|\b(?i:see(?: also)?|cf\.) )$")
_LABELLED = rf"{any_cue('source_labels')}\s*:\s*"
_FILE = re.compile(
    rf"\s*(?:{_LABELLED}|{any_cue('source_labels')}\s+)?(?P<path>[^\s,;:][^,;:]*?{FILE_TYPE})(?:[,:#、]?\s*[^,;]{{1,24}})?\s*"
)
_FILE_IN_PROSE = re.compile(
    rf"{any_cue('cited_after')}\s+(?P<led>[\w./-]{{1,200}}{FILE_TYPE})"
    rf"|(?<![\w./:-])(?P<leading>[\w./-]{{1,200}}{FILE_TYPE})(?={any_cue('cited_before')})"
)
_SOURCE_LINE = re.compile(
    rf"(?:^|(?<=[.。]\s)|(?<=。))(?:[—―–]\s*|{_LABELLED})(?=(?P<entry>\S[^\n]{{2,600}})$)", re.MULTILINE
)


def named_markers(text: str, references: References, shelf: Shelf) -> Iterator[Marker]:
    bracketed: list[Marker] = []
    for brackets in _IN_BRACKETS.finditer(text):
        bracketed += _bracketed(brackets, references, shelf)
    yield from bracketed
    for date in _LOOSE_DATE.finditer(text):
        known = None if touching(bracketed, *date.span()) else _known_narrator(date, references, shelf)
        if known and date["opens"]:
            yield known
        elif known and _IS_ASIDE.search(text, max(0, known.start - 80), known.start):
            yield replace(known, leads=False, unread=None)
    for date in _DATE.finditer(text):
        yield from _narrative(date, references, shelf)
    for found in _FILE_IN_PROSE.finditer(text):
        name = "led" if found["led"] else "leading"
        yield Marker(*found.span(name), works=(Work(found[name], path=found[name]),), leads=True)
    for found in URL.finditer(text):
        yield Marker(*found.span(), works=(Work(found[0], url=found[0], doi=doi_in(found[0])),))
    for found in DOI.finditer(text):
        yield Marker(*found.span(), works=(Work(found[0], doi=doi_in(found[0])),))
    for line in _SOURCE_LINE.finditer(text):
        yield from _source_line(line, shelf)


def _source_line(line: re.Match[str], shelf: Shelf) -> Iterator[Marker]:
    """An entry may run to several sentences. Prose after it is no part of it, for its claims must be checked."""
    text, (start, end) = line.string, line.span("entry")
    parts = list(sentences(text, start, end))
    end = next((part.end for part, following in pairwise(parts) if _makes_a_claim(text[slice(*following)])), end)
    entry = text[start:end].rstrip(".。 ")
    work = read_entry(entry)
    if not (work.url or work.doi) and (shelf.holds(work) or _FILE.fullmatch(entry)):
        yield Marker(start, start + len(entry), works=(work,))


def _makes_a_claim(sentence: str) -> bool:
    is_prose = len(re.findall(r"\b[a-z]{3,}|[はがを]", sentence)) > 1 or re.search(any_cue("predicates"), sentence)
    return bool(is_prose and re.search(r'[\d"“「]', sentence))


def _bracketed(brackets: re.Match[str], references: References, shelf: Shelf) -> Iterator[Marker]:
    text = brackets.string
    parts = list(
        re.compile(rf"(?:(?!{FILE_TYPE},\s*\S+{FILE_TYPE})[^;])+(?:{FILE_TYPE})?").finditer(
            text, brackets.start() + 1, brackets.end() - 1
        )
    )
    for part in parts:
        if works := _works_in(part[0].lstrip(", "), references, shelf):
            inner = Span(part.end() - len(part[0].lstrip(", ")), part.start() + len(part[0].rstrip()))
            start = brackets.start() if part is parts[0] else part.start() - 1
            whole = Span(start, brackets.end() if part is parts[-1] else part.end())
            yield Marker(*(whole if len(parts) == 1 else inner), works=works, unread=whole)


def _works_in(part: str, references: References, shelf: Shelf) -> tuple[Work, ...]:
    if URL.search(part) or DOI.search(part):
        return ()
    if file := _FILE.fullmatch(part):
        work = Work(file["path"], path=file["path"])
        # "(saved as out.csv)" mentions a file and cites nothing.
        is_cited = " " not in work.path or re.match(rf"\s*{_LABELLED}", part) or work.path[0].isupper()
        return (work,) if is_cited or shelf.holds(work) else ()
    if cited := _PARENTHETICAL.fullmatch(part):
        works, is_known = _dated_works(cited["authors"], cited["years"], references, shelf)
        return works if is_known or _may_be_author(cited["authors"]) else ()
    if label := re.match(rf"\s*{_LABELLED}", part):
        work = read_entry(part[label.end() :])
        return (work,) if shelf.holds(work) else ()
    return ()


def _narrative(date: re.Match[str], references: References, shelf: Shelf) -> Iterator[Marker]:
    """Smith (2020) cites; Japan (2020) dates a figure. The list, the shelf or the verb tells which."""
    text, starts = date.string, _name_starts(date)
    if known := _known_narrator(date, references, shelf):
        yield known
    elif starts:
        words = {at: text[at : date.start()].split()[0].lower().strip(",") for at in starts}
        start = next((at for at in starts if words[at] not in cues("openers")), starts[0])
        names = _names_from(start, date)
        is_reported = _REPORTS.match(text, date.end()) or _IS_CITED.search(text[max(0, start - 30) : start])
        if _may_be_author(names) and (is_reported or re.search(f"(?:{_OTHERS})$", names)):
            works, _ = _dated_works(names, date["years"], references, shelf)
            yield Marker(start, date.end(), works, leads=True, unread=Span(*date.span()))


def _known_narrator(date: re.Match[str], references: References, shelf: Shelf) -> Marker | None:
    starts = _name_starts(date)
    for start in starts:
        if re.search(r"(?:\band|&|・)\s*$", date.string[starts[0] : start]):
            break
        works, is_known = _dated_works(_names_from(start, date), date["years"], references, shelf)
        if is_known:
            return Marker(start, date.end(), works, leads=True, unread=Span(*date.span()))
    return None


def _name_starts(date: re.Match[str]) -> list[int]:
    """Where the names before a date may begin. They may have taken in a word: "Recently Smith", 昨年山田."""
    narrator = _NARRATOR.search(date.string, max(0, date.start() - 120), date.start())
    if narrator is None:
        return []
    starts = [found.start() for found in _NAME_START.finditer(narrator["authors"])]
    return [narrator.start() + start for start in starts or [0]]


def _names_from(start: int, date: re.Match[str]) -> str:
    return date.string[start : date.start()].rstrip().removesuffix("'s")


def _dated_works(byline: str, years: str, references: References, shelf: Shelf) -> tuple[tuple[Work, ...], bool]:
    """The entries that an author and years stand for, and whether the list or the shelf knows any of them."""
    authors = family_names(re.sub(f"(?:{_OTHERS})$|'s$", "", byline).replace(",", ";"))
    has_others = bool(re.search(f"(?:{_OTHERS})$", byline))
    works, is_known = [], False
    for year in re.findall(YEAR, years):
        cited = Work(f"{byline} ({year})", authors=authors, year=year)
        entries = [entry for entry in references.works if _is_entry_for(cited, entry)]
        if len(entries) > 1:
            entries = [
                e for e in entries if (len(e.authors) > 2 if has_others else len(e.authors) == len(authors))
            ] or entries
        # Of two entries that fit, neither is meant for sure, and no document may stand in for them.
        works.append(entries[0] if len(entries) == 1 else replace(cited, authors=()) if entries else cited)
        is_known = is_known or bool(entries) or shelf.holds(cited)
    return tuple(works), is_known


def _is_entry_for(cited: Work, entry: Work) -> bool:
    if entry.year != cited.year or not cited.authors:
        return False
    if not entry.authors:
        return name_words(entry.text)[: len(name_words(cited.authors[0]))] == name_words(cited.authors[0])
    others = all(any(same_name(name, own) for own in entry.authors) for name in cited.authors[1:])
    return same_name(cited.authors[0], entry.authors[0]) and others


def _may_be_author(name: str) -> bool:
    unspaced = tuple(word for word in cues("not_authors") if not word.isascii())
    words = name.lower().split()
    return not ({words[0], words[-1]} & cues("not_authors")) and not name.endswith(unspaced)

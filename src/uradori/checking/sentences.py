"""Where sentences begin and end, in English and Japanese."""

import re
from collections.abc import Iterator
from itertools import islice

from uradori.checking.languages import word_list
from uradori.documents.model import Span

# A citation marker after the stop still belongs to the sentence that it follows.
_MARKERS = r"(?:[ ]?\[\^?[\w,;–\- ]{1,24}\](?![(:])|[⁰¹²³⁴-⁹]+(?:[,˒][⁰¹²³⁴-⁹]+)*)*"
_STOP = re.compile(
    rf"""(?:[。｡！？]|．(?![0-9０-９]))+[」』）)”]*{_MARKERS}|[.!?]+["'”’)\]*_]*{_MARKERS}(?=\s|$)"""
    r"""|(?<=[a-z]{3})\.(?=[A-Z][a-z]+\s)"""
)
_FIGURE = re.compile(r"[\d,.]*\d")
_LONGEST = 1500
_MOST_FIGURES = 40
_LAST_WORD = re.compile(r"[A-Za-z.]*$")
_NEXT = re.compile(r"\s*(\S{0,12})")


def sentences(text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """The sentences of one block, without the white space around them."""
    end = len(text) if end is None else end
    for stop in _STOP.finditer(text, start, end):
        if _ends_sentence(text, stop, start, end):
            yield from _trimmed(text, start, stop.end())
            start = stop.end()
    yield from _trimmed(text, start, end)


def _ends_sentence(text: str, stop: re.Match[str], start: int, end: int) -> bool:
    ahead = _NEXT.match(text, stop.end(), end)
    following = ahead[1] if ahead else ""
    if not stop[0][0].isascii():
        return not (stop[0][-1] in "」』）)" and following[:1] in tuple("とがのをはもな、"))
    if following[:1].islower() or following[:1] in (",", ";", ")"):
        return False
    if stop[0] != ".":
        return True
    behind = _LAST_WORD.search(text[max(start, stop.start() - 12) : stop.start()])
    word = behind[0] if behind else ""
    if word.lower() in word_list("en", "abbreviations"):
        return False
    if word.lower() in word_list("en", "abbreviations_before_numbers") and following[:1].isdigit():
        return False
    if word.lower() in word_list("en", "abbreviations_that_may_end") or re.fullmatch(r"[A-Z]|(?:\w\.)+\w", word):
        return following.lower().strip('",') in word_list("en", "sentence_openers") and following != "A."
    return not text[start : stop.start()].strip().isdigit()  # the 1. of a list


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    stretch = text[start:end]
    if stripped := stretch.strip():
        start += len(stretch) - len(stretch.lstrip())
        yield Span(start, start + len(stripped))


def readable_pieces(text: str, sentence: Span) -> Iterator[Span]:
    """A "sentence" that runs on, as a list of figures does, in pieces: weighing one costs the square of its length."""
    start, end = sentence
    while start < end:
        figures = list(islice(_FIGURE.finditer(text, start, min(end, start + _LONGEST)), _MOST_FIGURES + 1))
        limit = figures[-1].start() if len(figures) > _MOST_FIGURES else start + _LONGEST
        cut = end
        if limit < end:
            gaps = (text.rfind(gap, start + 1, limit) for gap in ("\n", "; ", ", ", "、", " "))
            cut = next((gap + 1 for gap in gaps if gap > (start + limit) // 2), 0) or _after_figure(text, limit, end)
        yield from _trimmed(text, start, cut)
        start = cut


def _after_figure(text: str, at: int, end: int) -> int:
    figure = _FIGURE.match(text, at, end)
    return figure.end() if figure else at

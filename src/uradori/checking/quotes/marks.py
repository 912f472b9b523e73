"""Pairing quotation marks, which are also inches, apostrophes and slips of the hand."""

import re
from collections.abc import Iterator

from uradori.checking.cues import cues
from uradori.checking.reading import CJK
from uradori.documents.model import Span

_CLOSERS = {"“": '”"', '"': '"”', "„": "“”", "«": "»", "「": "」", "『": "』", "〝": "〟〞"}
_MARK = re.compile('["“”„«»「」『』〝〟〞]')
_SINGLE_OPENER = re.compile(r"(?:^|(?<=[\s(\[—–]))'(?!\d\ds?\b)(?=(\w+)|[\[.…$])")
_SINGLE_CLOSER = re.compile(r"(?<=\S)'(?!\w)")
_DEEPEST = 8  # marks that are open at once; earlier ones were never closed
_IS_CJK = re.compile(f"[{CJK}、。]")


def quoted_stretches(text: str, next_paragraph: str = "", by_line: bool = False) -> Iterator[Span]:
    """What stands inside each outermost pair of marks. Curly single marks are straight in `text`."""
    parts = re.finditer(r"[^\n|\t]+", text) if by_line else re.finditer(r"(?s).+", text)
    for part in parts:
        end = 0
        for pair in sorted([*_double(part[0], next_paragraph), *_single(part[0])]):
            if pair.start > end:
                yield Span(part.start() + pair.start, part.start() + pair.end)
                end = pair.end


def _double(text: str, next_paragraph: str) -> Iterator[Span]:
    opened: list[int] = []
    for found in _MARK.finditer(text):
        mark, at = found[0], found.start()
        pending = [start for start in opened if mark in _CLOSERS[text[start]]]
        if pending and _closes(text, at, text[pending[-1]]):
            yield Span(pending[-1] + 1, at)
            del opened[opened.index(pending[-1]) :]
        elif mark in _CLOSERS and (mark != '"' or _may_open(text, at)):
            opened = [*opened[-_DEEPEST:], at]
    # A quotation of several paragraphs opens each, and closes only the last.
    if opened and text[opened[0]] in '"“' and next_paragraph.lstrip().startswith(text[opened[0]]):
        yield Span(opened[0] + 1, len(text))


def _may_open(text: str, at: int) -> bool:
    before, after = text[at - 1 : at], text[at + 1 : at + 2]
    return bool(after.strip()) and (not before.strip() or before in "([{—–-/:'" or bool(_IS_CJK.match(before)))


def _closes(text: str, at: int, opener: str) -> bool:
    if text[at] not in '"”':
        return True
    before, after = text[at - 1], text[at + 1 : at + 2]
    if text[at] == '"' and after.isalnum() and not _IS_CJK.match(after) and (before.isspace() or before in "(["):
        return False
    if text[at] == '"' and before.isspace() and after.strip() and after in "[.…$'":
        return False
    if before.isdigit() or (text[at] == '"' and opener == "“"):
        # An inch mark, or one of an inner pair, if the next mark has nothing else to close.
        later = _MARK.search(text, at + 1)
        if later and later[0] in '"”' and (later[0] == "”" or not _may_open(text, later.start())):
            return later[0] != "”" and text[later.start() - 1].isdigit()
    return True


def _single(text: str) -> Iterator[Span]:
    openers = [m.start() for m in _SINGLE_OPENER.finditer(text) if (m[1] or "").lower() not in cues("elisions")]
    for start, limit in zip(openers, [*openers[1:], len(text)], strict=False):
        closers = [found.start() for found in _SINGLE_CLOSER.finditer(text, start + 2, limit)]
        # "the workers' wages" closes nothing if a later mark can.
        sure = [at for at in closers if text[at - 1] != "s" or not re.match(r" [a-z]", text[at + 1 : at + 3])]
        if closers:
            yield Span(start + 1, (sure or closers)[0])

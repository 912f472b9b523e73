"""Which of a sentence's markers a claim in it answers to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from uradori.checking.citations.model import Form, Marker
from uradori.checking.cues import any_cue
from uradori.documents.model import Span

_BETWEEN_MARKERS = re.compile(r"(?:[\s,;、，()（）\[\]^]|\]\([^\s]*\)|</?sup>|and)*")
_CLAUSE_BREAK = re.compile(rf"[;；、，|]|,(?!\d)|{any_cue('conjunctions')}")


@dataclass(frozen=True, slots=True)
class _Run:
    """Markers that stand side by side."""

    start: int
    end: int
    markers: tuple[Marker, ...]

    @property
    def leads(self) -> bool:
        return self.markers[0].leads


def covering(text: str, sentence: Span, markers: Sequence[Marker], claim: Span) -> list[Marker]:
    """The markers of the claim's own clause; failing those, the nearest in its sentence."""
    if own := [marker for marker in markers if marker.start <= claim.start and claim.end <= marker.end]:
        return own
    runs = _runs(text, markers)
    within = [marker for run in runs if claim.start < run.start < claim.end for marker in run.markers]
    before = next((run for run in reversed(runs) if run.start <= claim.start), None)
    after = next((run for run in runs if run.start >= claim.end), None)
    near_before = before if before and not _breaks(text, before.end, claim.start) else None
    near_after = after if after and not _breaks(text, claim.end, after.start) else None
    if near_before and not near_before.leads and _has_its_figure(text, sentence, runs, near_before):
        near_before = None
    return within + (_chosen(near_before, near_after, after) or _chosen(before, after, None) or _last_resort(after))


def _chosen(before: _Run | None, after: _Run | None, later: _Run | None) -> list[Marker]:
    trailing = list(after.markers) if after and not after.leads else []
    if before is None:
        return trailing
    if before.markers[0].form is Form.WORDED:
        # A link on a name says less of where a figure is from than a marker at the sentence's end does.
        return trailing or [*before.markers, *(later.markers if later and not later.leads else ())]
    if before.leads:
        return [*before.markers, *trailing]
    return trailing or list(before.markers)


def _last_resort(after: _Run | None) -> list[Marker]:
    return list(after.markers) if after else []


def _runs(text: str, markers: Sequence[Marker]) -> list[_Run]:
    runs: list[_Run] = []
    for marker in markers:
        last = runs[-1] if runs else None
        gap = text[last.end : marker.start] if last else ""
        is_word = marker.form is Form.WORDED or marker.leads
        if last and _BETWEEN_MARKERS.fullmatch(gap) and (last.leads or not is_word):
            runs[-1] = _Run(last.start, marker.end, (*last.markers, marker))
        else:
            runs.append(_Run(marker.start, marker.end, (marker,)))
    return runs


def _breaks(text: str, start: int, end: int) -> bool:
    between = re.sub(r"\]\(\S*\)", "", text[start:end])
    return bool(_CLAUSE_BREAK.search(between) and re.search(r"\w", between))


def _has_its_figure(text: str, sentence: Span, runs: list[_Run], run: _Run) -> bool:
    """Whether a marker follows a figure of its own, and so is not "one study [1] found"."""
    start = max([sentence.start, *(other.end for other in runs if other.end <= run.start)])
    return bool(re.search(r"\d", _CLAUSE_BREAK.split(text[start : run.start])[-1]))

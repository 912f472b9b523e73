"""Markers that give a number or a key: [3], [2–4], [@key], and what hosted research tools leave in pasted text."""

import re
from collections.abc import Iterable, Iterator

from uradori.checking.citations.addresses import FILE_TYPE
from uradori.checking.citations.model import Form, Marker, Work
from uradori.checking.citations.references import LOWERED, NOTE_LABEL, References, note_label
from uradori.checking.cues import any_cue, cues
from uradori.checking.languages import word_list
from uradori.checking.reading import CJK

_NUMBERS = r"[1-9]\d{0,2}(?:\s?[,;、–—~-]\s?[1-9]\d{0,2})*"
_LOCATOR = r"(?:,\s*(?:pp?\.|pages?|ch\.|sec\.|§|fig\.|table)\s*[\w.–-]+)?"
_LABELLED = rf"(?:{any_cue('marker_labels')}[.:]? ?)?"
_BRACKETED = re.compile(rf"[\[〔【]{_LABELLED}({_NUMBERS}){_LOCATOR}[\]〕】](?:[–-]\[(\d{{1,3}})\])?", re.IGNORECASE)
_NOTE_CALL = re.compile(NOTE_LABEL)
# Vancouver's (3) and the Japanese 3) close a clause. Only a list that has the entry tells them from a count.
_ROUND = re.compile(rf"(?:(?<=[a-z%] )\(|(?<=[ぁ-ん])\(?)(?P<numbers>{_NUMBERS})\)(?=[.,;。、]|$)")
_ENUMERATES = re.compile(rf"{any_cue('counted')}\W*$")
_UNDEFINED_NOTE = re.compile(r"\[\^([^\]\s]+)\]")
_KEYED = re.compile(r"\[([A-Za-z][\w:.+-]{0,39})\]")
_PANDOC = re.compile(r"\[(?:[^\[\]@]{0,40}\s)?-?@\w[^\[\]]{0,300}\]|(?<![\w@/.\[])@\w[\w:-]*\w")
_KEY = re.compile(r"@(\w+(?:[:./+-]\w+)*)")
_LATEX = re.compile(r"\\[A-Za-z]*cite[a-z]*\*?(?:\[[^\]]*\]){0,2}\{([^}]*)\}")
_DAGGER = re.compile(r"【(\d+)(:\d+)?†([^】]*)】")
_TURN = r"turn\d+[a-z]+\d+"
_LEFT_OVER = re.compile(
    rf"\ue200?(?:file)?cite(?:[\ue202 ]?{_TURN}(?:\ue202?L\d+-L\d+)?)+\ue201?|\ue200[^\ue201]{{0,200}}{_TURN}\ue201"
    r"|:?contentReference\[oaicite:\d+\](?:\{index=\d+\})?|\[(?:cite|web|citation): ?\d+(?:, ?\d+)*\]|\[cite_start\]"
)
_RAISED = re.compile(
    rf"(?:(?<=[a-z]{{4}})|(?<=[.,;:)%\"”」。、{CJK}])|(?<=\b(?:19|20)\d\d)|(?<=[a-z.] ))"
    r"[¹²³⁴-⁹][⁰¹²³⁴-⁹]{0,2}(?:[,˒–⁻-] ?[⁰¹²³⁴-⁹]{1,3})*(?![⁰¹²³⁴-⁹A-Za-z])⁾?"
)
_BARE = r"[1-9]\d{0,2}(?:[,–-] ?[1-9]\d{0,2})*"
_AFTER_STOP = re.compile(
    rf"(?:(?<=[^\W\d]{{2}}[.?!])|(?<=[%)\"”][.?!])|(?<=[.?!][\"”)])|(?<=。))(?P<space> ?)(?P<numbers>{_BARE})"
    rf"(?=\s*$|\s*\n|\s+[\"“]?[A-Z]|\s*{any_cue('sentence_leads')}|\s*\|)"
)
# "in 2018.2 The" and "rose.1 2 The" would be numbers, but for the sentence that begins after them.
_RUN_ON = re.compile(
    r"(?:(?<=\d\.)|(?<=[a-z%]\.)(?=\d+ \d))(?P<numbers>[1-9]\d{0,2}(?:[, ][1-9]\d{0,2})*)(?=\s*$|\s+(?P<next>[A-Z]\w+))"
)
_AFTER_A_YEAR = re.compile(r"(?<![\w.,])(?:19|20)\d\d\.$")
_BEFORE_JAPANESE_STOP = re.compile(rf"(?<=[たるすいだん])(?P<space> ?)(?P<numbers>{_BARE})(?=。)")
_INTERVAL_CUE = re.compile(rf"{any_cue('interval_words')}(?:\W|\b(?:of|is|was)\b|[はがの]){{0,5}}$")
_UNIT = re.compile(f"{any_cue('powered')}$")
_LONGEST_RANGE = 50


def numbered_markers(text: str, references: References) -> Iterator[Marker]:
    for found in _LEFT_OVER.finditer(text):
        labels = [] if found[0] == "[cite_start]" else [re.sub("[\ue200-\ue206]", "", found[0])]
        yield Marker(*found.span(), missing=tuple(labels), form=Form.PLACED, listless=True)
    yield from (_dagger(found, references) for found in _DAGGER.finditer(text))
    for found in _BRACKETED.finditer(text):
        labels = _labels(f"{found[1]}-{found[2]}" if found[2] else found[1])
        if labels and not _is_data(found, _all_listed(labels, references)):
            yield marker_for(*found.span(), labels, references)
    for found in () if references.in_brackets else _ROUND.finditer(text):
        labels = _labels(found["numbers"])
        if (
            labels
            and _all_listed(labels, references)
            and not _ENUMERATES.search(text, max(0, found.start() - 12), found.start())
        ):
            yield marker_for(*found.span(), labels, references)
    for found in _UNDEFINED_NOTE.finditer(text):
        yield marker_for(*found.span(), [found[1]], references, Form.PLACED)
    yield from _keyed(text, references)
    for found in _RAISED.finditer(text):
        labels = _labels(found[0].translate(LOWERED))
        if labels and not _is_power(found, _all_listed(labels, references)):
            yield marker_for(*found.span(), labels, references)
    for found in _NOTE_CALL.finditer(text):
        if references.labelled(label := note_label(found)):
            yield marker_for(*found.span(), [label], references)
    yield from _bare(text, references)


def _bare(text: str, references: References) -> Iterator[Marker]:
    """Raised digits that pasting has set on the line."""
    after_stops = list(_AFTER_STOP.finditer(text))
    is_a_habit = sum(not found["space"] for found in after_stops) > 1
    has_others = False
    for found in [*after_stops, *_BEFORE_JAPANESE_STOP.finditer(text)]:
        labels = _labels(found["numbers"])
        if labels and _is_bare_marker(found, labels, references, is_a_habit):
            has_others = True
            yield marker_for(*found.span("numbers"), labels, references)
    for found in () if references.in_brackets else _RUN_ON.finditer(text):
        labels = _labels(found["numbers"])
        if _all_listed(labels, references) and _ends_a_sentence(found, has_others):
            yield marker_for(*found.span("numbers"), labels, references)


def _ends_a_sentence(found: re.Match[str], has_others: bool) -> bool:
    """Whether the point before some digits is a full stop. `has_others`: the paragraph cites in this way."""
    before = found.string[max(0, found.start() - 6) : found.start()]
    opens_sentence = (found["next"] or "").lower() in word_list("en", "sentence_openers")
    if not before[-2].isdigit() or _AFTER_A_YEAR.search(before):
        return opens_sentence or not found["next"]
    return opens_sentence and has_others


def marker_for(start: int, end: int, labels: Iterable[str], references: References, form: Form = Form.TYPED) -> Marker:
    # A label that two entries share names neither.
    entries = {label: references.labelled(label) for label in labels}
    return Marker(
        start,
        end,
        works=tuple(works[0] for works in entries.values() if len(works) == 1),
        missing=tuple(label for label, works in entries.items() if len(works) != 1),
        form=form,
        listless=not references.works and all(label.isdigit() for label in entries),
    )


def _labels(numbers: str) -> list[str]:
    """The labels of "1, 3–5"; none if it cannot be a list of references."""
    labels = []
    for part in re.split(r"[,;、]|(?<=\d) (?=\d)", numbers):
        ends = [int(number) for number in re.findall(r"\d+", part)]
        if not 0 <= ends[-1] - ends[0] <= _LONGEST_RANGE:
            return []
        labels += [str(number) for number in range(ends[0], ends[-1] + 1)]
    return labels


def _all_listed(labels: list[str], references: References) -> bool:
    return all(references.labelled(label) for label in labels)


def _is_data(found: re.Match[str], is_listed: bool) -> bool:
    """An index, an interval or a number that happens to stand in brackets."""
    before, after = (
        found.string[max(0, found.start() - 40) : found.start()],
        found.string[found.end() : found.end() + 3],
    )
    name = re.search(r"(?<![\w'])[A-Za-z_][\w]*$", before, re.ASCII)
    if name and (len(name[0]) == 1 or "_" in name[0] or (name[0] in cues("array_names") and not is_listed)):
        return True
    if re.match(r"\s?=|%", after) or re.search(r"\b[A-Za-z]\[\w+\]$", before):
        return True
    numbers = re.findall(r"\d+", found[1])
    if len(numbers) == 1:
        return False
    after_a_value = re.search(r"(?<![\d.])(?!(?:19|20)\d\d\b)[\d.]+ ?$", before) and not before.rstrip().endswith(".")
    is_thousands = re.fullmatch(r"\d{1,3},\d{3}", found[1])
    return bool(
        _INTERVAL_CUE.search(before) or (not is_listed and len(numbers) == 2 and (after_a_value or is_thousands))
    )


def _is_power(found: re.Match[str], is_listed: bool) -> bool:
    before = found.string[max(0, found.start() - 12) : found.start()]
    if before.endswith(" ") or before[-1].isdigit():
        return not is_listed
    return found[0] in "²³" and bool(_UNIT.search(before) or (before.endswith(")") and not is_listed))


def _is_bare_marker(found: re.Match[str], labels: list[str], references: References, is_a_habit: bool) -> bool:
    """Digits after a full stop. Unless they touch it, only the list can tell them from a number."""
    before, after = (
        found.string[max(0, found.start() - 16) : found.start()],
        found.string[found.end() : found.end() + 40],
    )
    word = re.search(r"([A-Za-z.]+)\.$", before)
    if word and any(
        word[1].lower() in word_list("en", name) for name in ("abbreviations", "abbreviations_before_numbers")
    ):
        return False
    following = re.match(r"\s+[\"“]?([A-Z]\w*)", after)
    opens_sentence = not following or following[1].lower() in word_list("en", "sentence_openers")
    if _all_listed(labels, references):
        return opens_sentence or not found["space"]
    if found["space"] or found.re is _BEFORE_JAPANESE_STOP or len(labels[-1]) > 2:
        return False
    # "ended.12 Americans died" lost a space; "rose.12 Analysts agree" cites. Other markers like it decide.
    return opens_sentence or is_a_habit


def _dagger(found: re.Match[str], references: References) -> Marker:
    name = found[3].strip()
    if re.search(f"{FILE_TYPE}$", name):
        return Marker(*found.span(), works=(Work(name, path=name),), form=Form.PLACED)
    if not found[2] and references.labelled(found[1]):
        return marker_for(*found.span(), [found[1]], references, Form.PLACED)
    is_numbered = not found[2] and any(work.label.isdigit() for work in references.works)
    return Marker(*found.span(), missing=(found[1],), form=Form.PLACED, listless=not is_numbered)


def _keyed(text: str, references: References) -> Iterator[Marker]:
    for found in _LATEX.finditer(text):
        yield marker_for(*found.span(), [key.strip() for key in found[1].split(",")], references, Form.PLACED)
    for found in _PANDOC.finditer(text):
        keys = _KEY.findall(found[0])
        if found[0].startswith("[") or _all_listed(keys, references):
            yield marker_for(*found.span(), keys, references, Form.PLACED)
    for found in _KEYED.finditer(text):
        if references.labelled(found[1]):
            yield marker_for(*found.span(), [found[1]], references)

"""The scale and unit that a table's header, caption or unit line gives to its figures."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from uradori.checking.quantities import english, japanese
from uradori.checking.quantities.figures import ONE
from uradori.checking.quantities.model import Unit
from uradori.checking.quantities.phrases import Phrases, listed, phrase_set, word_file
from uradori.checking.quantities.units import currency_starting, is_money, unit_named, unit_starting
from uradori.checking.reading import plain


@dataclass(frozen=True, slots=True)
class UnitLine:
    scale: Decimal = ONE
    unit: Unit | None = None


_WORDS = word_file("en")["unit_lines"]
_SCALES = Phrases({**japanese.SCALES, **dict.fromkeys(listed(_WORDS["thousands"]), Decimal(1000))})
_FILLERS, _SHARES = phrase_set(_WORDS["fillers"]), phrase_set(_WORDS["shares"])

_BRACKETED = re.compile(r"[(\[〔【<]([^()\[\]〔〕【】<>]{1,120})[)\]〕】>]")
_DECLARED = re.compile(r"(?:単位|\b[Uu]nits?\s?(?=:))\s?[:は]?\s?([^()\n]{1,60})")
_INTRODUCED = re.compile(r"(?<![A-Za-z])in\s|(?<![0-9])[,:;]\s*|\s[-–]\s", re.IGNORECASE)
_EXCEPTION = re.compile(r",?\s(?:except|unless)\b.*", re.IGNORECASE | re.DOTALL)
_PARTS = re.compile(r"[;、]|,(?!000)|・")
_GAP = re.compile(r"[\s.:]*(?:(?:19|20)[0-9]{2}\s)?")
_TOKEN = re.compile(r"[^\s_]+")
_SHARE_MARK = re.compile(r"(?<![0-9])(?<![0-9] )(?:%|\b(?:percent(?:age)?|per cent|pct)\b)", re.IGNORECASE)
# "Deaths per 1,000" and "Loans over $1 million" do not give the unit of their figures.
_IN_A_PHRASE = re.compile(r"^(?:per|a|one) |[1-9](?![0-9]{3} )(?<![a-z][23])", re.IGNORECASE)
_LONGEST_LINE = 400


def read_unit_line(text: str) -> UnitLine:
    """Scale 1 and no unit where the text says nothing, or names several units without saying which goes where."""
    text = plain(text[:_LONGEST_LINE]).strip()
    scale, unit = ONE, None
    for stretch in _stretches(text):
        line = _statement(stretch)
        scale, unit = scale if scale != 1 else line.scale, unit or line.unit
    if unit is None and scale == 1 and (mark := _SHARE_MARK.search(text.replace("_", " "))):
        found = unit_starting(text.replace("_", " "), mark.start())
        unit = found[0] if found else unit_named("%")
    return UnitLine(scale, unit)


def _stretches(text: str) -> Iterator[str]:
    """The places where a header states its unit, the plainest first."""
    if declared := _DECLARED.search(text):
        yield declared[1]
        return
    yield from (
        found[1] for found in _BRACKETED.finditer(text) if found[1] not in ("s", "S") or text[found.start() - 1] == " "
    )
    bare = _BRACKETED.sub(" ", text).strip(" .:")
    if _is_telling(bare):
        yield bare
    for introduced in _INTRODUCED.finditer(bare):
        if introduced[0].lower().startswith("in") or _is_telling(bare[introduced.end() :]):
            yield bare[introduced.end() :]
    tokens = _TOKEN.findall(bare)
    for count in (3, 2, 1):
        ending = " ".join(tokens[-count:])
        is_suffix = count == 1 and "_" in bare and (len(ending) > 1 or ending in ("g", "m", "s", "h"))
        if (
            len(tokens) > count
            and not _IN_A_PHRASE.search(f"{tokens[-count - 1]} {ending}")
            and (is_suffix or _is_telling(ending))
        ):
            yield ending.upper() if is_suffix and currency_starting(ending.upper(), 0) else ending


def _is_telling(words: str) -> bool:
    """Outside brackets "Year", "Minutes", "Second", "F" and 日 are headings, while "kg" and 千人 are units."""
    line = _only_units(words)
    if line is None or line.unit is None or line.scale != 1:
        return line is not None and len(words) > 1
    if len(words) == 1 and words.isalpha():
        return words == "円"
    return not line.unit.dimension.startswith(("time", "count", "multiple", "ambiguous")) or words in ("ms", "μs")


def _statement(stretch: str) -> UnitLine:
    lines = [line for part in _PARTS.split(_EXCEPTION.sub("", stretch)) if (line := _only_units(part.strip()))]
    scales, units = {line.scale for line in lines} - {ONE}, {line.unit for line in lines} - {None}
    if len(units) > 1:
        # In "単位:百万円、%" the share marks its own columns.
        lines = [line for line in lines if line.unit is None or not line.unit.dimension.startswith("share")]
        units = {line.unit for line in lines} - {None}
    if len(units) > 1 or len(scales) > 1:
        return UnitLine()
    return UnitLine(next(iter(scales), ONE), next(iter(units), None))


def _only_units(words: str) -> UnitLine | None:
    """The scale and unit, if the words hold nothing else but what is counted: "thousands of persons"."""
    scale, unit, at = ONE, None, 0
    while (at := _past_gap(words, at)) < len(words):
        size = english.SCALES.starting(words, at) or _SCALES.starting(words, at)
        if size is None and (is_money(unit) or _currency_follows(words, at + 1)):
            size = english.MONEY_SCALE_LETTERS.starting(words, at)
        found = _unit(words, at) if unit is None else None
        if size and scale == 1 and not (found and found[1] > size[1]):
            scale, at = size
        elif found:
            unit, at = found
        elif filler := _FILLERS.starting(words, at):
            at = filler[1]
        else:
            goes_on = words[:at].rstrip().lower().endswith(" of") or words.startswith(("per ", "/"), at)
            counts = (
                scale != 1 and unit is None and words[at:].isascii() and words[at:].isalpha() and words[at:].islower()
            )
            if not (goes_on or counts):
                return None
            break
    return UnitLine(scale, unit) if unit or scale != 1 else None


def _past_gap(words: str, at: int) -> int:
    gap = _GAP.match(words, at)
    assert gap
    return gap.end()


def _currency_follows(words: str, at: int) -> bool:
    return currency_starting(words, _past_gap(words, at)) is not None


def _unit(words: str, at: int) -> tuple[Unit, int] | None:
    found = unit_starting(words, at)
    if found is None and (share := _SHARES.starting(words, at)):
        return unit_named("%"), share[1]
    if (
        found is None
        and words[at:].endswith(("m", "k", "bn", "mn"))
        and (code := currency_starting(words[: at + 3], at))
    ):
        return code  # EURm
    return found

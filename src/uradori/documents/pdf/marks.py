"""Where the bare text misleads: raised digits, signs without Unicode, digits that only seem joined or apart."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from uradori.documents.model import Markup
from uradori.documents.pdf.characters import UNKNOWN
from uradori.documents.pdf.engine import Sheet
from uradori.documents.pdf.glyphs import Glyph

_RAISED = str.maketrans("0123456789０１２３４５６７８９+-−–()）,.", "⁰¹²³⁴⁵⁶⁷⁸⁹" * 2 + "⁺⁻⁻⁻⁽⁾⁾˒˙")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MATHS_FONT = re.compile(r"CMB?SY|CMEX|MS[AB]M|MTSY|[tp]xsy|Math|Symbol|Pi\b", re.IGNORECASE)


def raised(glyphs: Sequence[Glyph]) -> set[int]:
    """The starts of the glyphs that are small and stand above the line of the text that they touch."""
    found: set[int] = set()
    for order in (glyphs, glyphs[::-1]):  # a mark follows a word; a note's own number leads one
        base = last = None
        for glyph in order:
            if base and last and _is_beside(last, glyph) and _is_shifted(glyph, base, 0.18, 0.8):
                found.add(glyph.start)
            else:
                base = glyph
            last = glyph
    return found


def markup_of(sheet: Sheet, glyphs: Sequence[Glyph], lifted: set[int]) -> tuple[Markup, ...]:
    changes = {
        glyph.start: Markup(glyph.start, glyph.end, shown)
        for glyph in glyphs
        if glyph.start in lifted and (shown := glyph.text.translate(_RAISED)) != glyph.text
    }
    for change in (*_unnamed_signs(sheet, glyphs), *_subscripts(glyphs), *_spacing(sheet, glyphs, lifted)):
        changes.setdefault(change.start, change)
    return tuple(sorted(changes.values()))


def _is_beside(one: Glyph, other: Glyph) -> bool:
    return one.upright and other.upright and one.box.shared_width(other.box) > -0.6 * max(one.size, other.size)


def _is_shifted(glyph: Glyph, base: Glyph, least: float, most: float) -> bool:
    return glyph.size < 0.9 * base.size and least < (base.baseline - glyph.baseline) / base.size < most


def _subscripts(glyphs: Sequence[Glyph]) -> Iterator[Markup]:
    """Only after a digit: "CO2" and "PM2.5" are written so."""
    base = None
    for before, glyph in pairwise(glyphs):
        base = base or (before if before.text.isdecimal() else None)
        if base and glyph.text.isdecimal() and _is_beside(before, glyph) and _is_shifted(glyph, base, -0.5, -0.08):
            yield Markup(glyph.start, glyph.end, glyph.text.translate(_LOWERED))
        else:
            base = None


def _unnamed_signs(sheet: Sheet, glyphs: Sequence[Glyph]) -> Iterator[Markup]:
    """For a glyph without Unicode, PDFium gives its code: a minus may come out as "2", and a prime as "0"."""
    for before, after in pairwise(glyphs):
        if before.drawn_by == after.drawn_by:
            continue
        for sign, digit in ((before, after), (after, before)):
            is_candidate = digit.text.isdecimal() and len(sign.text) == 1 and sign.text not in "−±×·≤≥∼≈"
            if is_candidate and _is_beside(sign, digit) and sheet.is_unmapped(sign.on_sheet):
                in_maths_font = _MATHS_FONT.search(sheet.font(sign.on_sheet))
                if in_maths_font or (sign is before and not sheet.is_unmapped(digit.on_sheet)):
                    yield Markup(sign.start, sign.end, UNKNOWN)


def _spacing(sheet: Sheet, glyphs: Sequence[Glyph], lifted: set[int]) -> Iterator[Markup]:
    for before, after in pairwise(glyphs):
        if not (before.upright and after.upright) or before.start in lifted:
            continue
        gap = (after.box.left - before.box.right) / before.size if before.size else 0
        spaces = after.start - before.end
        if after.start in lifted:
            if spaces == 1 and -0.3 < gap < 0.15:
                yield Markup(before.end, after.start)
        elif _in_a_number(before.text + after.text) and before.box.is_level_with(after.box):
            if spaces == 0 and gap > 0.7:
                yield Markup(before.start, before.end, before.text + " ")
            elif spaces == 1 and -0.3 < gap < 0.12 and sheet.is_inferred(before.on_sheet + 1):
                yield Markup(before.end, after.start)


def _in_a_number(pair: str) -> bool:
    return bool(re.fullmatch(r"\d[\d.,，．]|[.,，．−△▲-]\d", pair))

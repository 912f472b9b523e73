"""From a page to its paragraphs, and the text that they make."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from uradori.documents.pdf.characters import CJK, characters_of, is_garbage
from uradori.documents.pdf.columns import in_reading_order
from uradori.documents.pdf.engine import Sheet
from uradori.documents.pdf.hyphens import DIVIDED
from uradori.documents.pdf.lines import ADDED, Line, lines_of
from uradori.documents.pdf.vertical import is_vertical, vertical_lines

BETWEEN = "\n\n"
CAPTION = re.compile(
    r"(?i:table|tab\.|figure|fig\.|exhibit|chart|schedule)\s*[A-Z]{0,2}[-.]?(?:\d[\w.\-–]*|[IVX]+\b)(?:[.:：]|\s*$|\s+[^a-z\s])"
    r"|[【（(〔]?(?:図表|[別付]?表|図)\s*[\dⅠ-Ⅹ]|第\s*[\d\-－]+\s*[表図]"
)
ITEM = re.compile(
    r"[•▪■□●○◦‣◆◇・※①-⑳]|[-–*]\s+[^\W\d]|\[\d{1,3}\]\s+[A-Z]|[（(][\d一-十]{1,2}[)）]|第[\d一-十百]+[条章節]\s"
)
_NUMBERED = re.compile(r"\(?(?:\d{1,3}|[a-z]|[ivx]+)[.)]\s|[０-９]{1,2}[\s．]")
_STOPPED = re.compile(r"(?:[.!?:。．！？][\"”’)）」]*\d{0,2})$")
_NUMBERS_AT_END = re.compile(r"(?:\s+(?:[$€£¥]\s*)?[-−–△▲(]?\d[\d,.]*[%)*]*|\s+[-–—―])+$")
_JAPANESE = re.compile(f"[{CJK}]")
_HANGING_DASH = re.compile(r"\w[-‐–]$")


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str  # with its hyphens not yet settled
    size: float = 0  # the height of its lines
    place: float = 0.5  # of its first line, from 0 at the top of the page to 1 at the bottom
    lines: int = 1
    is_row: bool = False  # it looks like one row of a table


def read_page(sheet: Sheet) -> list[Paragraph]:
    return [_paragraph(sheet, lines) for lines in _grouped(_ordered_lines(sheet))]


def indexed_text(sheet: Sheet) -> tuple[str, list[int]]:
    """The page's text, and each of its characters' index on the sheet."""
    pieces: list[str] = []
    indices: list[int] = []
    for lines in _grouped(_ordered_lines(sheet)):
        for joint, line in zip([BETWEEN if pieces else "", *_joints(lines)], lines, strict=True):
            pieces += joint, line.text
            indices += *[ADDED] * len(joint), *line.indices
    return "".join(pieces), indices


def _ordered_lines(sheet: Sheet) -> list[Line]:
    characters = characters_of(sheet)
    if not characters.strip() or is_garbage(sheet, characters):
        return []
    lines = lines_of(sheet, characters)
    return vertical_lines(sheet, lines) if is_vertical(lines) else in_reading_order(sheet, lines)


def _paragraph(sheet: Sheet, lines: Sequence[Line]) -> Paragraph:
    text = lines[0].text
    for joint, line in zip(_joints(lines), lines[1:], strict=True):
        text = (text[:-1] + DIVIDED if not joint and text[-1] in "-‐" else text + joint) + line.text
    first, page = lines[0], sheet.bounds
    place = 0.5 if first.vertical or not page.height else (first.box.y - page.top) / page.height
    return Paragraph(text, lines[len(lines) // 2].box.height, place, len(lines), _is_row(first))


def _joints(lines: Sequence[Line]) -> Iterator[str]:
    """What stands between each line and the next: nothing, where a line break would split a word or a number."""
    for before, after in pairwise(lines):
        last, first = before.text[-1], after.text[0]
        split_number = first in "０１２３４５６７８９，．" and last in "０１２３４５６７８９，．"
        yield "" if before.vertical or split_number or _HANGING_DASH.search(before.text[-2:]) else "\n"


def _grouped(lines: Sequence[Line]) -> list[list[Line]]:
    steps = Counter(round(after.box.bottom - before.box.bottom) for before, after in pairwise(lines))
    pitch = next((step for step, count in steps.most_common() if step > 3 and count > 1), 0)
    groups: list[list[Line]] = []
    for line in lines:
        if groups and _continues(groups[-1], line, pitch):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _continues(group: Sequence[Line], line: Line, pitch: float) -> bool:
    last = group[-1]
    size = max(last.box.height, line.box.height)
    step = line.box.bottom - last.box.bottom
    mid_sentence = line.text[0].islower() and not _STOPPED.search(last.text[-6:])
    if last.vertical != line.vertical or _is_row(last) or _is_row(line) or ITEM.match(line.text):
        return False
    if abs(last.box.height - line.box.height) > (0.4 if mid_sentence else 0.14) * size:
        return False
    if step < 0.4 * size or last.box.shared_width(line.box) < 0:
        return step < -size and len(group) > 1 and (mid_sentence or _breaks_off_in_japanese(group))
    breaks_off = mid_sentence or (len(last.text) > 12 and _JAPANESE.match(last.text[-1]) and last.text[-1] != "。")
    if step > max(1.45 * size, min(1.2 * pitch, 2.6 * size)) and not (breaks_off and step < 2.6 * size):
        return False
    return mid_sentence or _wraps(group, line, size)


def _breaks_off_in_japanese(group: Sequence[Line]) -> bool:
    last = group[-1]
    is_full = last.box.right > group[-2].box.right - last.box.height
    return is_full and len(last.text) > 10 and bool(_JAPANESE.match(last.text[-1])) and last.text[-1] != "。"


def _wraps(group: Sequence[Line], line: Line, size: float) -> bool:
    """Whether the last line ended for lack of room, and not because its paragraph did."""
    last = group[-1]
    margin = max(line.box.right, last.box.right, group[-2].box.right if len(group) > 1 else last.box.right)
    japanese = bool(_JAPANESE.search(last.text[-3:]))
    first_word = 1 if japanese else len(line.text.split(maxsplit=1)[0])
    room = margin - last.box.right - first_word * line.box.width / len(line.text)
    if _STOPPED.search(last.text[-6:]):
        # An indent opens a paragraph, and a line that stands out opens an entry of a list.
        shifted = abs(line.box.left - last.box.left) > 0.6 * size and (len(group) > 1 or japanese)
        return room < 1.5 * size and not (shifted or CAPTION.match(line.text) or _NUMBERED.match(line.text))
    return room < max(2 * size, 0 if japanese else 0.2 * (margin - last.box.left))


def _is_row(line: Line) -> bool:
    """Whether a line ends in numbers that stand apart."""
    text = line.text
    if text[-1] not in "0123456789%)*-–—―" or not (numbers := _NUMBERS_AT_END.search(text[-60:])):
        return False
    count, is_list = len(numbers[0].split()), ", " in numbers[0] or ". " in numbers[0]
    if "...." in text or (not is_list and count >= (2 if len(text) < 45 else 3)):
        return True
    width = len(text) + len(_JAPANESE.findall(text))
    return text.count(" ") < 9 and line.box.width > 0.62 * line.box.height * width

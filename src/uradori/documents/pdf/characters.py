"""A page's characters as one string, in which a position is PDFium's index of the character."""

import re

import pypdfium2.raw as raw

from uradori.documents.pdf.engine import Sheet

UNKNOWN = "\ufffd"
LINE_END_HYPHEN = "\ufffe"  # PDFium's sign for it; no line break follows
NOTHING = "\0"  # holds the place of a false space, or of the second half of a surrogate pair
CJK = "\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff"

_DOUBTFUL = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\ud800-\uf8ff\uffff]")
_SPACED_OUT = re.compile(r"\s\S \S \S(?: \S)+(?!\S)")
_ONE_WORD = re.compile(r"\w\w|\d[,.，．%％]|[,.，．△▲]\d")
_TEX_SYMBOL_FONT = re.compile(r"CMB?SY|MTSY|[tp]xsy|MathSymbols", re.IGNORECASE)
_TEX_SYMBOLS = {0: "−", 1: "·", 2: "×", 3: "∗", 6: "±", 14: "◦", 15: "•", 20: "≤", 21: "≥", 24: "∼", 25: "≈"}
# Word writes the Symbol font's characters into the private use area, at U+F000 plus their code.
_SYMBOLS = {ord(same): same for same in " %()+,./0123456789:;<=>[]"} | dict(
    zip(b"-\xa3\xb0\xb1\xb3\xb4\xb7\xb9\xbbabcdmps", "−≤°±≥×•≠≈αβχδμπσ", strict=True)
)


def characters_of(sheet: Sheet) -> str:
    text: str = sheet.textpage.get_text_range(errors="surrogatepass") if sheet.count else ""
    if len(text) != sheet.count:
        text = _one_by_one(sheet)
    named = _DOUBTFUL.sub(lambda found: _meant(sheet, text, found.start()), text)
    return _SPACED_OUT.sub(lambda found: _closed_up(sheet, found), f" {named}")[1:]


def _closed_up(sheet: Sheet, run: re.Match[str]) -> str:
    """Letter-spacing makes PDFium put a space after every character: "１ 億 ２ ， ４ ３ ５ 万"."""
    text, offset = list(run[0]), run.start() - 1
    if re.fullmatch(r"[\s0-9]+", run[0]):  # may as well be separate numbers
        return run[0]
    gaps = {
        at: sheet.box(offset + at + 1).left - sheet.box(offset + at - 1).right
        for at in range(2, len(text), 2)
        if _ONE_WORD.fullmatch(text[at - 1] + text[at + 1]) and sheet.is_inferred(offset + at)
    }
    widest = min(1.3 * min(gaps.values(), default=0) + 0.1, 0.7 * sheet.size(offset + 1))
    closed = [at for at, gap in gaps.items() if gap <= widest]
    for at in closed if len(closed) > 2 else ():
        text[at] = NOTHING
    return "".join(text)


def _one_by_one(sheet: Sheet) -> str:
    """PDFium's own string leaves out some glyphs that have no Unicode, and such a glyph may be a minus sign."""
    characters = []
    for index in range(sheet.count):
        code = raw.FPDFText_GetUnicode(sheet.handle, index)
        if code == 2 and raw.FPDFText_IsHyphen(sheet.handle, index):
            characters.append(LINE_END_HYPHEN)
        else:
            characters.append(chr(code) if 0 < code <= 0x10FFFF else _by_font(sheet, index, code))
    return re.sub("[\ud800-\udbff][\udc00-\udfff]", _paired, "".join(characters))


def _paired(halves: re.Match[str]) -> str:
    return halves[0].encode("utf-16", "surrogatepass").decode("utf-16") + NOTHING


def _meant(sheet: Sheet, text: str, index: int) -> str:
    if text[index] == "\xad":  # some writers give every hyphen and minus this code
        return "-" if text[index + 1 : index + 2].isdigit() else "\xad"
    return _by_font(sheet, index, ord(text[index]))


def _by_font(sheet: Sheet, index: int, code: int) -> str:
    font = sheet.font(index)
    if _TEX_SYMBOL_FONT.search(font):
        return _TEX_SYMBOLS.get(code, UNKNOWN)
    if "symbol" in font.lower():
        return _SYMBOLS.get(code - 0xF000, UNKNOWN)
    return "•" if "dings" in font.lower() else UNKNOWN


def is_garbage(sheet: Sheet, text: str) -> bool:
    """Whether the page's fonts give only glyph numbers. Old TeX fonts name no characters either, but use ASCII."""
    sample = sheet.sample()
    if text.count(UNKNOWN) > 0.4 * len(text):
        return True
    if sum(map(sheet.is_unmapped, sample)) <= 0.7 * len(sample):
        return False
    words = re.findall(r"[^\s\d.,%()-]{3,}", text)
    spoken = [word for word in words if re.fullmatch(r"\W?[A-Z]?[a-z]*[aeiouy][a-z]*\W?", word)]
    return len(spoken) <= 0.5 * len(words)

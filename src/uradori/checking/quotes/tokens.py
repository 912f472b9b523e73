"""Text as the words, numbers and marks that a quotation must repeat."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from uradori.checking.cues import any_cue, cues
from uradori.checking.reading import CJK

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_NUMERALS = "〇一二三四五六七八九十百千万億兆"
_LETTER = rf"[^\W\d_{CJK}{RAISED}¼-¾⅐-⅞]"
_TOKEN = re.compile(
    rf"""(?P<number>(?:(?<![\w)\]%.,–—−-])[-−–+](?=\.?\d))?(?:(?<![\w.)\]"”%])\.)?
        \d+(?:[.,·]\d+)*[{RAISED}⁻¼-¾⅐-⅞]*
        |[{_NUMERALS}]+|[¼-¾⅐-⅞])
    |(?P<word>{_LETTER}+(?:'(?![sS]\b){_LETTER}+)*|(?<=\w)'[sS]\b|[ァ-ヺー]+|[{CJK}](?<!・))
    |(?P<mark>[{RAISED}]+|-{{2,3}}|―+|(?<=\d)["'](?=\s?\d|\ ?(?:tall|long|wide|high|deep|thick)\b)
        |[^\s"'“”„«»「」『』〝〟])""",
    re.VERBOSE,
)
_ALIKE = str.maketrans(f"–—―‒−、。{RAISED}", "-----,.0123456789")
_NOT_NEGATIONS = re.compile(any_cue("not_negations"))
_UNSPACED_NEGATION = re.compile("|".join(sorted(word for word in cues("negations") if not word.isascii())))
_IS_CJK = re.compile(f"[{CJK}]")


class Token(NamedTuple):
    key: str  # equal keys are the same word
    text: str
    start: int
    end: int
    kind: str  # "word", "number" or "mark"


def tokens_of(text: str) -> list[Token]:
    """Quotation marks give no token: a quotation within a quotation changes them."""
    return [Token(_key(m[0], m.lastgroup), m[0], m.start(), m.end(), m.lastgroup or "") for m in _TOKEN.finditer(text)]


def _key(text: str, kind: str | None) -> str:
    if kind == "word":
        return text.casefold()
    if kind == "number":  # a raised digit stays raised: 10² is not 102
        return "-" + text[1:] if text[0] in "−–" else text
    return "-" if text[0] in "-―" else text.translate(_ALIKE)


def keys_of(tokens: Sequence[Token]) -> list[str]:
    return [token.key for token in tokens]


def words_of(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if token.kind != "mark"]


def spelled(tokens: Sequence[Token]) -> str:
    """The tokens as running text."""
    return "".join(
        " " * (index > 0 and token.start > tokens[index - 1].end) + token.text for index, token in enumerate(tokens)
    )


def is_unspaced(token: Token) -> bool:
    return _IS_CJK.match(token.text) is not None


def is_number(token: Token) -> bool:
    return token.kind == "number" or token.key in cues("number_words")


def negations_in(tokens: Sequence[Token]) -> int:
    keys = ["", *keys_of(tokens), ""]
    spaced = sum(
        key.isascii() and (key in cues("negations") or key.endswith("n't"))
        for before, key, after in zip(keys, keys[1:], keys[2:], strict=False)
        if after not in cues("harmless_after_negation") and (before, key) != ("a", "few")
    )
    return spaced + len(_UNSPACED_NEGATION.findall(_NOT_NEGATIONS.sub(" ", "".join(keys_of(tokens)))))


def rejoined(tokens: Sequence[Token], broken: Container[str]) -> list[Token]:
    """`tokens` with "eco- nomic" made one word where it is in `broken`. A soft hyphen is a token with no width."""
    result: list[Token] = []
    for token in tokens:
        if len(result) > 1 and result[-1].text == "-" and token.kind == result[-2].kind == "word":
            first, hyphen = result[-2:]
            ends_a_line = first.end == hyphen.start and (hyphen.end < token.start or hyphen.start == hyphen.end)
            if ends_a_line and (whole := first.key + token.key) in broken:
                result[-2:] = [Token(whole, first.text + token.text, first.start, token.end, "word")]
                continue
        result.append(token)
    return result

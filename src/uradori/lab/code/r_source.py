"""R code as statements of tokens, which is as much of its grammar as is needed here."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

Tokens = Sequence[str]

_TOKEN = re.compile(
    r"""#[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|%[^%\n]*%|\d*\.?\d+(?:[eE][-+]?\d+)?L?|[\w.]+"""
    r"|<<-|->>|<-|->|\|>|:::?|:=|[<>=!]=|&&|\|\||\n|\S",
    re.DOTALL,
)
_GOES_ON = re.compile(r"%.*%|<<?-|->>?|\|>|[-+*/^~=,&|<>$]|[<>=!]=|&&|\|\||else")


def tokens_of(code: str) -> list[str]:
    return [token.strip("`") for token in _TOKEN.findall(code) if not token.startswith("#")]


def is_name(token: str) -> bool:
    return re.match(r"[^\W\d]|\.[^\d]", token) is not None


def is_string(token: str) -> bool:
    return token[:1] in ("'", '"')


def depths(tokens: Tokens) -> Iterator[int]:
    """How many brackets stand around each token. A bracket is outside its own pair."""
    depth = 0
    for token in tokens:
        depth -= token in (")", "]", "}")
        yield depth
        depth += token in ("(", "[", "{")


def split(tokens: Tokens, at: tuple[str, ...]) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    for token, depth in zip(tokens, depths(tokens), strict=True):
        is_open = token == "\n" and parts[-1] and (_GOES_ON.fullmatch(parts[-1][-1]) or _awaits_body(parts[-1]))
        if token in at and depth == 0 and not is_open:
            parts.append([])
        elif token != "\n" or depth:
            parts[-1].append(token)
    return [part for part in parts if part]


def statements(tokens: Tokens) -> list[list[str]]:
    return split(tokens, ("\n", ";"))


def assignment(statement: Tokens) -> tuple[Tokens, Tokens]:
    """Its target and its value. The target of any other statement is empty."""
    if statement[0] not in ("for", "while", "if"):
        for at, (token, depth) in enumerate(zip(statement, depths(statement), strict=True)):
            if depth == 0 and token in ("<-", "=", "<<-"):
                return statement[:at], statement[at + 1 :]
            if depth == 0 and token == "%<>%":
                return statement[:at], statement
            if depth == 0 and token in ("->", "->>"):
                return statement[at + 1 :], statement[:at]
    return (), statement


def assigned(target: Tokens) -> str:
    """The df of `df`, `df$a`, `df[1, ]` and `names(df)`."""
    named = (token for token, after in zip(target, [*target[1:], ""], strict=False) if is_name(token) and after != "(")
    return next(named, "")


def called(tokens: Tokens) -> set[str]:
    return {token for token, after in pairwise(tokens) if after == "(" and is_name(token)}


def inner_statements(statement: Tokens) -> list[list[str]]:
    """Those in its braces, or the one that follows the head of a loop or a condition."""
    levels, found, start = list(depths(statement)), [], 0
    for at, token in enumerate(statement):
        if token == "{" and levels[at] == 0:
            start = at + 1
        elif token == "}" and levels[at] == 0:
            found += statements(statement[start:at])
    if not found and statement and statement[0] in ("for", "while", "if"):
        close = next((at for at, token in enumerate(statement) if token == ")" and levels[at] == 0), len(statement))
        return split(statement[close + 1 :], ("else",))
    return found


def _awaits_body(tokens: Tokens) -> bool:
    top = [token for token, depth in zip(tokens, depths(tokens), strict=True) if depth == 0]
    return top[-3:] in (["if", "(", ")"], ["for", "(", ")"], ["while", "(", ")"], ["function", "(", ")"])

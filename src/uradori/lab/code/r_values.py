"""Follows values through R code without running it, to tell what each statement printed or wrote."""

import re
from dataclasses import dataclass, replace

from uradori.lab.code import names
from uradori.lab.code.holdings import Holdings
from uradori.lab.code.r_source import (
    Tokens,
    assigned,
    assignment,
    called,
    depths,
    inner_statements,
    is_name,
    is_string,
    split,
    statements,
    tokens_of,
)
from uradori.lab.code.values import (
    GROUNDED,
    SUBSET,
    UNKNOWN,
    Value,
    computed,
    either,
    literal,
    numbers_in,
    side_by_side,
    transformed,
)


@dataclass(frozen=True, slots=True)
class Printer:
    """A statement that may print."""

    code: str
    value: Value
    labels: tuple[str, ...] = ()  # typed words that its output holds
    is_once: bool = True


class RValues:
    def __init__(self) -> None:
        self._values: dict[str, Value] = {}
        self._holdings = Holdings({})
        self.printers: list[Printer] = []

    def follow(self, code: str, holdings: Holdings) -> None:
        self._holdings, self.printers = holdings, []
        for statement in statements(tokens_of(code)):
            self._statement(statement, is_top=True)

    def forget(self, code: str) -> None:
        self._values |= {assigned(assignment(each)[0]): UNKNOWN for each in statements(tokens_of(code))}

    def _statement(self, statement: Tokens, is_top: bool) -> None:
        target, source = assignment(statement)
        name, inner = assigned(target), inner_statements(source) if source else []
        if statement[0] == "for":
            head = next(at for at, depth in enumerate(depths(statement)) if at > 1 and depth == 0)
            self._values[statement[2]] = self._value(statement[4:head])
        outside = dict(self._values)
        for each in inner:
            self._statement(each, False)
        value = self._value(source)
        if list(source[:1]) == ["function"]:
            self._values = outside
        if name:
            old = self._values.get(name)
            merged = value if old is None or (is_top and len(target) == 1) else either(old, value)
            is_part = old is not None and len(target) > 1
            self._values[name] = replace(side_by_side([old, value]), words=old.words) if old and is_part else merged
        elif (
            any(call.startswith(tuple(names("r", "writing"))) and call != "writeLines" for call in called(source))
            or "file" in source
        ):
            self._holdings.written.append((frozenset(each[1:-1] for each in source if is_string(each)), value))
        elif (
            not inner
            and source[0] not in names("r", "silent")
            and (is_top or source[0] in ("print", "cat", "writeLines"))
        ):
            self._holdings.written += [(frozenset(each[1:-1] for each in source if is_string(each)), value)] * (
                source[0] == "writeLines"
            )
            words = (re.split(r"%[-\d.]*[a-z]|\\[nt]", each[1:-1]) for each in source if is_string(each))
            is_worded = bool(called(source) & {"cat", "paste", "paste0", "sprintf"})
            labels = tuple(
                part.strip() for parts in words for part in parts if is_worded and re.search(r"[^\W\d]{2}", part)
            )
            self.printers.append(Printer(_spelled(statement), value, labels, is_top))

    def _value(self, tokens: Tokens) -> Value:
        tokens = [token for token in tokens if token != "\n"]
        if len(tokens) > 2 and tokens[1] == "=":
            tokens = tokens[2:]
        if not tokens:
            return Value()
        if len(tokens) == 1 and not is_name(tokens[0]):
            return (
                literal(re.sub(r"%[-\d.]*[a-z]", " ", tokens[0][1:-1]))
                if is_string(tokens[0])
                else Value(typed=numbers_in(tokens[0].rstrip("L")))
            )
        is_one_call = tokens[1:2] == ["("] and list(depths(tokens)).count(0) == 3 and tokens[-1] == ")"
        if is_one_call and tokens[0] in names("r", "arranging"):
            parts = split(tokens[2:-1], (",",))
            return side_by_side(map(self._value, parts[:1] if tokens[0] in ("round", "signif", "format") else parts))
        return self._computed(tokens)

    def _computed(self, tokens: Tokens) -> Value:
        calls, strings = called(tokens), [each[1:-1] for each in tokens if is_string(each)]
        parts, words = [], []
        for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
            if token in self._values and before != "$" and after != "=":
                parts.append(self._values[token])
            elif token in names("r", "datasets") and before != "$":
                parts.append(GROUNDED)
            elif not is_name(token):
                parts.append(Value(typed=numbers_in(token.rstrip("L")) if not is_string(token) else frozenset()))
            words += [token[1:-1] if is_string(token) else token] * (
                (is_name(token) or is_string(token)) and after != "="
            )
        if calls & {"subset", "filter", "head", "tail"} or not {"==", "!=", "<", ">", "<=", ">=", "%in%"}.isdisjoint(
            tokens
        ):
            is_one = [token for token in tokens if token in ("==", "!=", "<", ">", "<=", ">=", "%in%")] == [
                "=="
            ] and len(strings) == 1
            words = [word for word in words if word not in strings] + [f"among {strings[0]}" if is_one else SUBSET]
        is_reader = any(call.startswith("read") or call in names("r", "readers") for call in calls)
        if is_reader and "text" not in tokens and "textConnection" not in calls:
            return replace(computed([*parts, self._holdings.read(strings)]), words=())
        if calls & names("r", "random") or calls & {"Sys.time", "system.time", "ode"}:
            parts.append(GROUNDED)
        if len(tokens) == 1 and tokens[0] in self._values:
            return replace(parts[0], words=(*parts[0].words, tokens[0]))
        if set(tokens) <= {"TRUE", "FALSE", "NA", "NULL"}:
            return Value()
        is_transformed = not {"+", "-", "*", "/", "^", "log", "log10", "exp", "sqrt", "scale"}.isdisjoint(tokens)
        return transformed(computed(parts, words)) if is_transformed else computed(parts, words)


def _spelled(tokens: Tokens) -> str:
    text = " ".join(token for token in tokens if token != "\n")
    return re.sub(r" (?=[(\[\]),$])|(?<=[(\[$]) ", "", text)

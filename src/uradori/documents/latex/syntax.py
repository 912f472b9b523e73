"""Braces, arguments and environments."""

import re

from uradori.documents import limits
from uradori.documents.model import Span

COMMENT = r"%[^\r\n]*"

_BRACE = re.compile(rf"\\(?:url|href)\{{[^{{}}]*\}}|\\verb(\W).*?\1|\\.|{COMMENT}|[{{}}]")
_SPACE = re.compile(rf"[ \t]*(?:(?:{COMMENT})?(?:\r\n|\r|\n)[ \t]*)?")
_OPTION = re.compile(r"\[(?:[^\[\]{}]|\{[^{}]*\}){0,500}+\]|\([lr]{1,2}\)")
_SINGLE = re.compile(r"\\[a-zA-Z@]+|\\.|[^\s{}]")
_CONDITIONAL = re.compile(rf"\\(if(?!f\b|thenelse)[a-zA-Z]*|else|fi)(?![a-zA-Z])|\\.|{COMMENT}")


class Syntax:
    def __init__(self, text: str, name: str) -> None:
        self.text = text
        self.closers: dict[int, int] = {}
        opened = []
        for token in _BRACE.finditer(text):
            if token[0] == "{":
                opened.append(token.start())
            elif token[0] == "}" and opened:
                self.closers[opened.pop()] = token.start()
            if len(opened) > limits.NESTING:
                raise limits.too_deep(name)

    def after_options(self, at: int, end: int) -> int:
        while option := _OPTION.match(self.text, at, end):
            at = option.end()
        return at

    def arguments(self, at: int, end: int, count: int) -> tuple[list[Span], int]:
        """The insides of `count` arguments, and where the last ends. Those that are missing are empty."""
        found = []
        for _ in range(count):
            space = _SPACE.match(self.text, self.after_options(at, end), end)
            start = self.after_options(space.end() if space else at, end)
            if self.closers.get(start, end) < end:
                found.append(Span(start + 1, self.closers[start]))
                at = self.closers[start] + 1
            elif single := _SINGLE.match(self.text, start, end):
                found.append(Span(*single.span()))
                at = single.end()
            else:
                found.append(Span(at, at))
        return found, at

    def ending(self, environment: str, at: int, end: int) -> Span:
        """The `\\end` that closes an environment; empty, at `end`, if none does."""
        depth = 0
        for tag in re.compile(rf"\\(begin|end)\s*\{{{re.escape(environment)}\}}|\\.|{COMMENT}").finditer(
            self.text, at, end
        ):
            depth += {"begin": 1, "end": -1}.get(tag[1], 0)
            if depth < 0:
                return Span(*tag.span())
        return Span(end, end)

    def end_of_false_branch(self, at: int, end: int) -> int:
        depth = 0
        for token in _CONDITIONAL.finditer(self.text, at, end):
            if token[1] in ("else", "fi") and not depth:
                return token.end()
            depth += (token[1] or "").startswith("if") - (token[1] == "fi")
        return end

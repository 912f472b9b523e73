"""The markup of running LaTeX text: commands, comments, mathematics, links and citations."""

import re
from collections.abc import Callable
from itertools import pairwise

from uradori.documents.latex.commands import Macro, built_in, listed, symbol
from uradori.documents.latex.syntax import COMMENT, Syntax
from uradori.documents.model import Bar, Barred, Link, Markup, Span
from uradori.documents.parts import Parts, shown
from uradori.documents.scripts import lowered, raised

Handler = Callable[[str, int, int, int], int]  # a command's name, start and end, and the limit; gives where it ends

_TOKEN = re.compile(rf"\\([a-zA-Z@]+)\*?|\\(.)|{COMMENT}|\$\$?|``?|''|---?|[{{}}~^_&]|(\r\n|\r(?!\n)|\n)[ \t]*\3", re.S)
_TYPED = {"``": "“", "''": "”", "`": "‘", "--": "–", "---": "—", "~": " ", "&": " ", "{": "", "}": ""}
_ACCENTS = "'`\"^~=."
_ADDRESS = re.compile(r"\s*\{([^{}]*)\}")
_DEFINITION = re.compile(r"\s*\{?\s*\\([a-zA-Z@]+)\s*\}?\s*(?:\[(\d)\](\[[^\]]*\])?|((?:#\d)*))")


class Inline:
    """Reads no structure. `Scanner` adds that."""

    def __init__(self, text: str, name: str, outer: "Inline | None" = None) -> None:
        self.text, self.name = text, name
        self.syntax = Syntax(text, name)
        self.parts = Parts()
        self.macros: dict[str, Macro] = outer.macros if outer else dict(built_in())
        self.as_source: bool = outer.as_source if outer else False
        self.in_math = False
        self.handlers: dict[str, Handler] = {
            **dict.fromkeys(("url", "href"), self._link),
            **dict.fromkeys(("newcommand", "renewcommand", "providecommand", "def"), self._define),
            **dict.fromkeys(("textsuperscript", "textsubscript", "tnote"), self._script),
            **dict.fromkeys("()[]", self._math),
            **dict.fromkeys(("begin", "end"), self._environment),
            "iffalse": self._false_branch,
            "verb": self._verbatim,
        }

    def scan(self, at: int, end: int) -> None:
        while token := _TOKEN.search(self.text, at, end):
            start, at = token.span()
            if name := token[1] or token[2]:
                at = self._handler(name)(name, start, at, end)
            elif token[3]:
                self.in_math = False
                self.end_paragraph(start)
            elif token[0][0] == "%":
                self.hide(start, at)
            elif token[0][0] == "$":
                at = self._math(token[0], start, at, end)
            elif token[0] in "^_":
                at = self._script(token[0], start, at, end) if self.in_math else at
            else:
                self.show(start, at, _TYPED[token[0]])

    def end_paragraph(self, at: int) -> None:
        """Running text has no blocks to end."""

    def show(self, start: int, end: int, shown: str = "") -> int:
        self.parts.markup.append(Markup(start, end, shown))
        return end

    def hide(self, start: int, end: int) -> int:
        self.parts.barred.append(Barred(start, end, Bar.HIDDEN))
        return self.show(start, end)

    def rendered(self, typed: str, in_math: bool = False) -> str:
        """Another piece of LaTeX as a reader sees it."""
        inner = Inline(typed, self.name, self)
        inner.in_math = in_math
        inner.scan(0, len(typed))
        return " ".join(shown(typed, tuple(sorted(inner.parts.markup)), 0, len(typed)).split())

    def show_only(self, start: int, end: int, kept: list[Span], between: list[str]) -> int:
        """Scans the `kept` stretches of a command, and shows `between` in place of the rest."""
        edges = [start, *(edge for span in kept for edge in span), end]
        for index, (first, last) in enumerate(pairwise(edges)):
            if index % 2:
                self.scan(first, last)
            else:
                self.show(first, last, between[index // 2])
        return end

    def _handler(self, name: str) -> Handler:
        if name in self.handlers:
            return self.handlers[name]
        if name in self.macros:
            return self._macro
        return self._cite if re.fullmatch(listed()["citations"], name) else self._symbol

    def _macro(self, name: str, start: int, at: int, end: int) -> int:
        count, template = self.macros[name]
        arguments, at = self.syntax.arguments(at, end, count)
        at = self.syntax.after_options(at, end) if name in ("\\", "addlinespace", "footnotemark") else at
        pieces = re.split(r"#([1-9])", template) if count else [template]
        kept = [arguments[int(number) - 1] for number in pieces[1::2] if int(number) <= count]
        if kept == sorted(set(kept)) and len(kept) == len(pieces) // 2:
            return self.show_only(start, at, kept, pieces[::2])
        return self.show_only(start, at, arguments, [" "] * (count + 1))

    def _symbol(self, name: str, start: int, at: int, end: int) -> int:
        if name in _ACCENTS or (name in "cvuHk" and self.text.startswith("{", at)):
            _, at = self.syntax.arguments(at, end, 1)
        elif self.text.startswith(("{", "["), at) and not self.text.startswith("{}", at):
            with_options = self.syntax.after_options(at, end)
            if self.text.startswith("{", with_options):
                return self.show(start, with_options, symbol(self.text[start:at]))
        return self.show(start, at, symbol(self.text[start:at]))

    def _define(self, name: str, start: int, at: int, end: int) -> int:
        """A definition is rendered once, where it stands, so one that names itself cannot loop."""
        if not (head := _DEFINITION.match(self.text, at, end)):
            return self.show(start, at)
        [body], at = self.syntax.arguments(head.end(), end, 1)
        count, typed = int(head[2] or 0) or len(head[4] or "") // 2, self.text[body.start : body.end]
        if head[3]:  # its first argument is optional, and is passed over like any option
            count, typed = count - 1, re.sub(r"#(\d)", lambda n: f"#{int(n[1]) - 1}" if n[1] > "1" else "", typed)
        typed = re.sub(r"#\d", r"{\g<0>}", typed)
        if cites := re.search(r"\\[a-z]*cite", typed):
            self.handlers[head[1]] = self._cite if count else self._macro
        if not cites or not count:
            self.macros[head[1]] = Macro(max(0, count), self.rendered(typed, in_math="ensuremath" in typed)[:1000])
        return self.show(start, at)

    def _cite(self, name: str, start: int, at: int, end: int) -> int:
        [keys], at = self.syntax.arguments(at, end, 1)
        found = list(re.compile(rf"{COMMENT}|([^\s,%]+)").finditer(self.text, *keys))
        self.parts.links += [Link(*key.span(), f"cite:{key[1]}") for key in found if key[1]]
        return self.show(start, at, f"[{', '.join(key[1] for key in found if key[1])}]" if self.as_source else "")

    def _link(self, name: str, start: int, at: int, end: int) -> int:
        if not (address := _ADDRESS.match(self.text, at, end)):
            return self.show(start, at)
        target = re.sub(r"\\(?=[%#&_~])", "", address[1].strip())
        if name == "url":
            self.parts.links.append(Link(*address.span(1), target))
            self.show(start, address.start(1))
            self.show(*address.span(1), target)
            return self.show(address.end(1), address.end())
        [label], at = self.syntax.arguments(address.end(), end, 1)
        self.parts.links.append(Link(*label, target))
        return self.show_only(start, at, [label], ["", ""])

    def _script(self, name: str, start: int, at: int, end: int) -> int:
        [argument], at = self.syntax.arguments(at, end, 1)
        typed = self.text[argument.start : argument.end]
        if "\\cite" in typed:
            return self.show_only(start, at, [argument], ["", ""])
        script = lowered if name in ("_", "textsubscript") else raised
        return self.show(start, at, "°" if typed == "\\circ" else script(self.rendered(typed, self.in_math)))

    def _math(self, name: str, start: int, at: int, end: int) -> int:
        self.in_math = name in "([" or (name[0] == "$" and not self.in_math)
        return self.show(start, at)

    def _environment(self, name: str, start: int, at: int, end: int) -> int:
        [inside], at = self.syntax.arguments(at, end, 1)
        if name == "begin":
            count = listed()["environment_arguments"].get(self.text[inside.start : inside.end], 0)
            _, at = self.syntax.arguments(self.syntax.after_options(at, end), end, count)
        return self.show(start, at)

    def _false_branch(self, name: str, start: int, at: int, end: int) -> int:
        return self.hide(start, self.syntax.end_of_false_branch(at, end))

    def _verbatim(self, name: str, start: int, at: int, end: int) -> int:
        close = self.text.find(self.text[at : at + 1], at + 1, end)
        if close < 0:
            return self.show(start, at)
        self.show(start, at + 1)
        return self.show(close, close + 1)

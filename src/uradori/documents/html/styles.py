"""An element's style, from its own attribute and the simple rules of the page's `<style>`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from uradori.documents.css import Style, declarations
from uradori.documents.trees import Element

_TOKEN = re.compile(r"([^{}]*+)([{}])")
_SIMPLE = re.compile(r"[.#]?(?:[\w-]|\\.)+")
_COMPOUND = re.compile(rf"(?:{_SIMPLE.pattern}+)++")
# The reader is taken to have a wide screen.
_ON_SCREEN = re.compile(r"@layer|@supports|(?:@media)?(?:\s|only|screen|all|and|\(\s*min-width[^)]*\)|,|print(?=,))*$")

Names = frozenset[str]  # "p", ".note", "#top"


class _Rule(NamedTuple):
    rank: tuple[bool, int, int, int]
    names: Names
    ancestors: tuple[Names, ...]  # nearest first
    style: Style


class Styles:
    def __init__(self, root: Element) -> None:
        self._rules: dict[str, list[_Rule]] = defaultdict(list)
        sheets = [
            sheet.text or ""
            for sheet in root.iter("style")
            if _ON_SCREEN.match(sheet.get("media", "")) and next(sheet.iterancestors("noscript"), None) is None
        ]
        for order, (selectors, body) in enumerate(_rules("\n".join(sheets))):
            for selector in selectors.split(","):
                self._add(selector, body, order)

    def of(self, element: Element) -> Style:
        names = _names(element) if self._rules else frozenset()
        rules = [rule for name in names for rule in self._rules.get(name, ()) if _applies(rule, element, names)]
        style: Style = {}
        inline = element.get("style")
        for is_important in (False, True) if rules or inline else ():
            for rule in sorted(rules, key=lambda rule: rule.rank):
                style |= rule.style if rule.rank[0] is is_important else {}
            if inline and (not is_important or "!important" in inline):
                style |= declarations(inline)
        return style

    def _add(self, selector: str, body: str, order: int) -> None:
        compounds = selector.replace(">", " ").split()
        if not compounds or not all(map(_COMPOUND.fullmatch, compounds)):
            return
        own, *ancestors = (frozenset(map(_name, _SIMPLE.findall(compound))) for compound in reversed(compounds))
        for is_important in (False, True):
            if chosen := [part for part in body.split(";") if part and ("!important" in part) is is_important]:
                rank = (is_important, selector.count("#"), selector.count("."), order)
                self._rules[min(own)].append(_Rule(rank, own, tuple(ancestors), declarations(";".join(chosen))))


def _rules(sheet: str) -> Iterator[tuple[str, str]]:
    preludes: list[str] = []
    sheet = re.sub(r"(?s)/\*.*?(?:\*/|\Z)|<!--|-->", "", sheet)
    for token in _TOKEN.finditer(sheet, 0, sheet.rfind("}") + 1):
        if token[2] == "{":
            preludes.append(token[1].rpartition(";")[2].strip())
        elif preludes:
            selectors = preludes.pop()
            if all(prelude.startswith("@") and _ON_SCREEN.match(prelude) for prelude in preludes):
                yield selectors, token[1]


def _name(simple: str) -> str:
    return simple.replace("\\", "") if simple[0] in ".#" else simple.lower()


def _names(element: Element) -> Names:
    return frozenset([str(element.tag), f"#{element.get('id')}", *(f".{n}" for n in element.get("class", "").split())])


def _applies(rule: _Rule, element: Element, names: Names) -> bool:
    ancestors = map(_names, element.iterancestors())
    return rule.names <= names and all(any(wanted <= found for found in ancestors) for wanted in rule.ancestors)

"""What a paragraph or a run is, by its own properties and the styles that it inherits."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from uradori.documents.model import Role
from uradori.documents.office import attribute
from uradori.documents.scripts import lowered, raised
from uradori.documents.trees import Element, tag_of

# Word stores its built-in styles under their English names in every language.
_ROLES = {
    Role.QUOTE: r".*quot(?:e|ation)s?|block text|引用.*",
    Role.CAPTION: r"(?:table |image )?caption",
    Role.REFERENCE: r".*bibliography|references?",
    Role.CODE: r"source code|code|html preformatted",
    Role.FURNITURE: r"toc .*|table of figures",
    Role.ITEM: r"list.*",
}
_SCRIPTS = {"superscript": raised, "subscript": lowered}
_OFF = ("0", "false", "off")

Properties = dict[str, Element]


class Styles:
    def __init__(self, styles: Element, numbering: Element) -> None:
        self._styles = {attribute(style, "styleId"): style for style in styles.iterfind("{*}style")}
        abstract = {attribute(each, "abstractNumId"): each for each in numbering.iterfind("{*}abstractNum")}
        self._lists = {
            attribute(each, "numId"): abstract.get(attribute(each.find("{*}abstractNumId")))
            for each in numbering.iterfind("{*}num")
        }
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._inherited: dict[tuple[str, str], Properties] = {}

    def role(self, paragraph: Element) -> tuple[Role | None, int]:
        """With a heading's level."""
        properties = self._of_paragraph(paragraph)
        for style in self._chain(_style_id(paragraph)):
            name = attribute(style.find("{*}name")).lower()
            if heading := re.fullmatch(r"heading (\d)|title", name):
                return Role.HEADING, int(heading[1] or 1)
            if role := next((role for role, names in _ROLES.items() if re.fullmatch(names, name)), None):
                return role, 0
        if re.fullmatch("[0-8]", level := attribute(properties.get("outlineLvl"))):
            return Role.HEADING, int(level) + 1
        return Role.ITEM if self._list_level(paragraph) else None, 0

    def next_number(self, paragraph: Element) -> str:
        """The number that Word puts before a paragraph, such as "[3]". Bullets and letters give none."""
        if (found := self._list_level(paragraph)) is None:
            return ""
        list_id, level = found
        depth, counts = int(attribute(level, "ilvl")), self._counts[list_id]
        counts[depth] = counts[depth] + 1 if depth in counts else int(attribute(level.find("{*}start")) or 1)
        self._counts[list_id] = {at: count for at, count in counts.items() if at <= depth}
        if not attribute(level.find("{*}numFmt")).startswith("decimal"):
            return ""
        return re.sub(r"%(\d)", lambda at: str(counts.get(int(at[1]) - 1, 1)), attribute(level.find("{*}lvlText")))

    def of_run(self, run: Element, paragraph: Element | None) -> Properties:
        own = _properties(run.find("{*}rPr"))
        from_paragraph = self._inherit(_style_id(paragraph), "rPr") if paragraph is not None else {}
        return from_paragraph | self._inherit(attribute(own.get("rStyle")), "rPr") | own

    def _of_paragraph(self, paragraph: Element) -> Properties:
        return self._inherit(_style_id(paragraph), "pPr") | _properties(paragraph.find("{*}pPr"))

    def _list_level(self, paragraph: Element) -> tuple[str, Element] | None:
        numbering = _properties(self._of_paragraph(paragraph).get("numPr"))
        list_id, depth = attribute(numbering.get("numId")), attribute(numbering.get("ilvl")) or "0"
        definition = self._lists.get(list_id)
        levels = () if definition is None else definition.iterfind("{*}lvl")
        return next(((list_id, level) for level in levels if attribute(level, "ilvl") == depth), None)

    def _chain(self, style_id: str) -> Iterator[Element]:
        seen = set()
        while style_id in self._styles and style_id not in seen:
            seen.add(style_id)
            yield self._styles[style_id]
            style_id = attribute(self._styles[style_id].find("{*}basedOn"))

    def _inherit(self, style_id: str, kind: str) -> Properties:
        if (style_id, kind) not in self._inherited:
            layers = [_properties(style.find(f"{{*}}{kind}")) for style in self._chain(style_id)]
            self._inherited[style_id, kind] = {key: value for layer in reversed(layers) for key, value in layer.items()}
        return self._inherited[style_id, kind]


def is_unseen(run: Properties) -> bool:
    """Hidden, struck out, or one point high."""
    is_off = any(key in run and attribute(run[key]) not in _OFF for key in ("vanish", "strike", "dstrike"))
    return is_off or attribute(run.get("sz")) in ("1", "2")


def script_of(run: Properties) -> Callable[[str], str] | None:
    return _SCRIPTS.get(attribute(run.get("vertAlign")))


def _style_id(paragraph: Element) -> str:
    return attribute(paragraph.find("{*}pPr/{*}pStyle"))


def _properties(element: Element | None) -> Properties:
    return {} if element is None else {tag_of(child): child for child in element}

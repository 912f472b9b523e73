"""What HTML, JATS and DOCX share: a tree of elements, written out as text."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from lxml import etree

from uradori.documents import limits
from uradori.documents.builder import Builder
from uradori.documents.scripts import lowered, raised

Element = etree._Element
# Visiting an element yields the elements to visit in its midst. So depth costs no Python stack.
Visit = Iterator[Element]

_MATH_SCRIPTS: dict[str, tuple[Callable[[str], str] | None, ...]] = {
    "msup": (None, raised),
    "msub": (None, lowered),
    "msubsup": (None, lowered, raised),
}
MATH = {*_MATH_SCRIPTS, "mfrac"}


def parse_xml(data: bytes, encoding: str | None = None, recover: bool = False) -> Element:
    """No entity is resolved and nothing is fetched."""
    parser = etree.XMLParser(encoding=encoding, recover=recover, resolve_entities=False, no_network=True)
    return etree.fromstring(data, parser)


def tag_of(element: Element) -> str:
    """Without its namespace. A comment's is empty."""
    tag = element.tag
    return _local_name(tag) if isinstance(tag, str) else ""


@lru_cache(maxsize=1000)
def _local_name(tag: str) -> str:
    return tag.rpartition("}")[2].rpartition(":")[2]


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    return " ".join(("".join(element.itertext()) if len(element) else element.text or "").split())


def walk(root: Element, visit: Callable[[Element], Visit], name: str) -> None:
    stack = [visit(root)]
    while stack:
        if (element := next(stack[-1], None)) is None:
            stack.pop()
        elif len(stack) == limits.ELEMENT_NESTING:
            raise limits.too_deep(name, limits.ELEMENT_NESTING)
        else:
            stack.append(visit(element))


def content(builder: Builder, element: Element) -> Visit:
    builder.write(element.text)
    for child in element:
        yield child
        builder.write(child.tail)


def scripted(builder: Builder, element: Element, script: Callable[[str], str] | None, inside: Visit) -> Visit:
    """A bracketed marker such as [12] stays as it is."""
    outer = builder.script
    builder.script = None if text_of(element).startswith("[") else script or outer
    yield from inside
    builder.script = outer


def math(builder: Builder, element: Element) -> Visit:
    """MathML's powers, indices and fractions."""
    if tag_of(element) == "mfrac":
        for index, child in enumerate(element):
            builder.write("/" if index else " ")
            yield child
        return
    for child, script in zip(element, _MATH_SCRIPTS[tag_of(element)], strict=False):
        yield from scripted(builder, child, script, iter([child]))

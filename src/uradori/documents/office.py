"""The parts of a DOCX or XLSX file."""

import posixpath

from uradori.documents import limits
from uradori.documents.archives import open_zip
from uradori.documents.trees import Element, parse_xml, text_of


class Package:
    def __init__(self, data: bytes, name: str) -> None:
        self._archive = open_zip(data, name)
        self._entries = {entry.filename.lower(): entry for entry in self._archive.infolist()}
        size = sum(entry.file_size for path, entry in self._entries.items() if path.endswith((".xml", ".rels")))
        limits.check_size(name, size, limits.OFFICE_XML_BYTES, "is, once unpacked,")
        self._name = name

    def read(self, path: str) -> bytes:
        """Empty if there is no such part."""
        if (entry := self._entries.get(path.lower())) is None:
            return b""
        limits.check_size(self._name, entry.file_size, limits.OFFICE_XML_BYTES, "is, once unpacked,")
        with self._archive.open(entry) as part:
            return part.read(entry.file_size + 1)

    def xml(self, path: str) -> Element:
        return parse_xml(self.read(path) or b"<absent/>")

    def targets(self, path: str, kind: str = "") -> dict[str, str]:
        """What a part refers to, by id: the paths of other parts, and outside addresses."""
        folder, file = posixpath.split(path)
        targets = {}
        for relation in self.xml(posixpath.join(folder, "_rels", f"{file}.rels")):
            target = relation.get("Target", "")
            if relation.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
            if relation.get("Type", "").endswith(kind):
                targets[relation.get("Id", "")] = target
        return targets

    def related(self, path: str, kind: str) -> str:
        """The path of the one part of a kind, such as "styles"; empty if there is none."""
        return next(iter(self.targets(path, f"/{kind}").values()), "")

    def title(self) -> str:
        return text_of(self.xml("docProps/core.xml").find("{*}title"))


def attribute(element: Element | None, name: str = "val") -> str:
    """In any namespace, since strict and transitional files use different ones."""
    items = () if element is None else element.attrib.items()
    return next((value for key, value in items if key.rpartition("}")[2] == name), "")

"""Words, looked for in all that a project holds."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from uradori.record.project import Project

_MOST = 30  # of each kind
_MOST_READ, _LARGEST = 300, 300_000  # files, the newest, and bytes of each
_TEXT = (".md", ".txt", ".tex", ".py", ".r", ".csv", ".html")


class Hit(NamedTuple):
    kind: str  # "session", "file", "message", "comment", "dig" or "source"
    project: str
    session: str | None
    id: str
    title: str
    text: str = ""


def hits_in(project: Project, words: str) -> Iterator[Hit]:
    name, wanted = project.name, words.casefold()
    yield from (Hit("session", name, e.name, e.id, e.name) for e in project.sessions() if wanted in e.name.casefold())
    yield from islice(_files(project, words), _MOST)
    said = [each for each in project.entries_having("message", words) if each.data["role"] in ("user", "assistant")]
    yield from (
        Hit("message", name, e.session, e.about, e.session or "", _around(e.data["text"], words))
        for e in said[: -_MOST - 1 : -1]
    )
    pinned = {each.data["id"]: each for each in project.entries_having("comment", words)}.values()
    yield from (
        Hit("comment", name, e.session, e.about, e.data["ref"], e.data["text"])
        for e in pinned
        if not e.data["withdrawn"]
    )
    yield from (
        Hit("dig", name, j.session, j.id, j.request["question"])
        for j in project.jobs("dig")
        if wanted in j.request["question"].casefold()
    )
    yield from islice(
        (Hit("source", name, None, e.sha256, e.source) for e in project.sources() if wanted in e.source.casefold()),
        _MOST,
    )


def _files(project: Project, words: str) -> Iterator[Hit]:
    for rank, version in enumerate(reversed(project.artifacts())):
        is_read = (
            rank < _MOST_READ and version.name.lower().endswith(_TEXT) and project.size_of(version.sha256) <= _LARGEST
        )
        text = _around(project.read(version.sha256).decode(errors="replace"), words) if is_read else ""
        if text or words.casefold() in version.name.casefold():
            yield Hit("file", project.name, version.session, version.id, version.name, text)


def _around(text: str, words: str) -> str:
    at = text.lower().find(words.lower())
    return " ".join(text[max(0, at - 60) : at + len(words) + 120].split()) if at >= 0 else ""

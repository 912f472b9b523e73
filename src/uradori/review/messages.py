"""What was said in a session, by the person, the assistant, its helpers and their tools."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from uradori.core import shapes
from uradori.core.clock import now
from uradori.core.ids import new_id
from uradori.evidence.dossiers import Usage
from uradori.evidence.kept_sources import Source
from uradori.llm.talk import Call
from uradori.record.artifacts import Version
from uradori.record.project import Project

_MOST_IN_PROVENANCE = 200
_LONGEST_RESULT = 2000


@dataclass(frozen=True, slots=True)
class Link:
    name: str
    version: int
    id: str

    @classmethod
    def to(cls, version: Version) -> "Link":
        return cls(version.name, version.version, version.id)


@dataclass(frozen=True, slots=True, kw_only=True)
class Message:
    # "user", "assistant", "tool"; from the program "findings", "dig", "summary", and "notice" for the person alone
    role: str
    text: str
    id: str = field(default_factory=new_id)
    at: str = field(default_factory=now)
    thread: str = ""  # a helper's own context
    calls: tuple[Call, ...] = ()  # that it makes, or the one whose result it is
    links: tuple[Link, ...] = ()
    refers_to: tuple[str, ...] = ()  # the comments, findings or Dig that it carries; for a summary, its last message
    attached: str = ""  # the comments in words, for the model alone
    sources: tuple[Source, ...] = ()  # that a tool read
    trace: str = ""  # the words of an original or a search in a result, from which a number may come
    cell: str = ""  # the execution that a tool made
    failed: bool = False
    interrupted: bool = False
    model: str = ""
    usage: Usage | None = None
    wire: str = ""


def add(project: Project, message: Message) -> Message:
    project.add_entry("message", asdict(message), about=message.id)
    return message


def messages_of(project: Project) -> list[Message]:
    return shapes.load(list[Message], [entry.data for entry in project.entries("message")])


def linked(project: Project, message: Message) -> Message:
    """With the very versions that its text names, so that a later save does not change what it meant."""
    return replace(message, links=tuple(map(Link.to, named_in(project, message.text))))


def named_in(project: Project, text: str) -> list[Version]:
    session = project.session().name
    found: dict[tuple[str, str], Version] = {}
    for newest in sorted(project.artifacts(), key=lambda each: each.session == session):
        if newest.name in text:
            pattern = rf"(?<![A-Za-z0-9_./-])(?:\./)?{re.escape(newest.name)}(?:@([0-9]+))?(?![A-Za-z0-9_]|\.[a-z])"
            versions = project.in_session(newest.session).versions(newest.name)
            for number in re.findall(pattern, text):
                wanted = int(number or newest.version)
                found |= {(each.name, number): each for each in versions if each.version == wanted}
    return list(dict.fromkeys(found.values()))


def usage_of(spent: Iterable[Usage | None]) -> Usage:
    return sum(filter(None, spent), Usage())


def message_json(message: Message) -> dict[str, Any]:
    return {
        name: value
        for name, value in asdict(replace(message, sources=())).items()
        if name not in ("wire", "sources", "trace")
    }


def for_provenance(messages: Sequence[Message]) -> list[dict[str, object]]:
    """The talk that led to a version. Long results are in the execution log or the sources."""
    told = [each for each in messages if each.role not in ("summary", "notice") and (each.text or each.calls)]
    return [
        {"role": each.role, "content": each.text[: _LONGEST_RESULT if each.role == "tool" else None], "at": each.at}
        | ({"tools": [call.name for call in each.calls]} if each.calls else {})
        | ({"model": each.model} if each.model else {})
        for each in told[-_MOST_IN_PROVENANCE:]
    ]

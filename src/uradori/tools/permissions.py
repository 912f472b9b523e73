"""What a model may reach. Only the person's own answer grants anything: no text that a tool returns is looked at."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import NamedTuple

from uradori.core.errors import UradoriError
from uradori.core.ids import new_id
from uradori.record.project import Project


class Need(StrEnum):
    FOLDER = "folder"  # to read
    NETWORK = "network"
    INSTALL = "install"
    UNSANDBOXED = "unsandboxed"


class Grant(NamedTuple):
    need: Need
    folder: str = ""


@dataclass(frozen=True, slots=True)
class Question:
    kind: str  # a `Need`, "plan", "dig", or "source": whether a new file is the person's
    detail: str
    id: str = field(default_factory=new_id)


@dataclass(frozen=True, slots=True)
class Answer:
    choice: str  # "once", "project" or "no"
    note: str = ""


Asker = Callable[[Question], Answer]


class RefusedError(UradoriError):
    """The person said no."""


class Permissions:
    """ "Once" holds until the person's next message."""

    def __init__(self, project: Project, ask: Asker, given: Iterable[Grant] = ()) -> None:
        self._project, self._ask, self._given = project, ask, set(given)
        self._once: set[Grant] = set()

    def held(self) -> set[Grant]:
        return {*self._given, *self._once, *granted(self._project)}

    def end_response(self) -> None:
        self._once.clear()

    def require(self, grant: Grant, detail: str) -> None:
        if grant in self.held():
            return
        answer = self.approved(grant.need, detail)
        if answer.choice == "project":
            keep(self._project, grant, True)
        elif grant.need is not Need.INSTALL:  # which is asked for each time, as the packages differ
            self._once.add(grant)

    def approved(self, kind: str, detail: str) -> Answer:
        question = Question(kind, detail)
        answer = self._ask(question)
        self._project.add_entry("decision", asdict(question) | asdict(answer))
        if answer.choice not in ("once", "project"):
            raise RefusedError(f"The person did not allow this ({kind}). {answer.note}".strip())
        return answer


def granted(project: Project) -> list[Grant]:
    newest = {
        Grant(Need(each.data["need"]), each.data["folder"]): each.data["on"]
        for each in project.project_entries("grant")
    }
    return [grant for grant, is_on in newest.items() if is_on]


def keep(project: Project, grant: Grant, on: bool) -> None:
    project.add_project_entry("grant", grant._asdict() | {"on": on})

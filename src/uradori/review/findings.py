"""What the reviewer says is wrong, what became of it, and each review's account of itself."""

from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any

from uradori.core import shapes
from uradori.core.clock import now
from uradori.core.errors import UradoriError
from uradori.core.ids import new_id
from uradori.evidence.dossiers import Usage
from uradori.record.project import Project

PROGRAM = "program"
LIMIT = "A review does not judge whether the method suits the question."


class Kind(StrEnum):
    NOT_EXECUTED = "not-executed"
    VALUE_MISMATCH = "value-mismatch"
    UNTRACEABLE_NUMBER = "untraceable-number"
    UNSUPPORTED_CITATION = "unsupported-citation"
    WRONG_DOI = "wrong-doi"
    UNFINISHED_STEP = "unfinished-step"
    FIGURE_MISMATCH = "figure-mismatch"
    STALE_INPUT = "stale-input"
    UNSUPPORTED_CONCLUSION = "unsupported-conclusion"
    CUSTOM = "custom"


class Standing(StrEnum):
    OPEN = "open"
    DISPUTED = "disputed"  # the assistant says that it does not apply, which closes nothing
    FIXED = "fixed"
    DISMISSED = "dismissed"  # by the person


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    kind: Kind
    message: str
    reasoning: str
    status: Standing = Standing.OPEN
    id: str = field(default_factory=new_id)
    by: str = PROGRAM  # or the model
    quote: str = ""  # the record's own words
    about: str = ""  # the number, name or step in them that is at fault
    expected: str = ""  # the value that the record has instead
    subject: str = ""  # a message's id, an artifact's name, or the plan's id
    version: str = ""  # the id of the version, if it is about one
    ref: str = ""  # and its NAME@N
    under: str = ""  # the message below which it is shown
    response: str = ""  # why it was disputed or dismissed
    at: str = field(default_factory=now)

    @property
    def stands(self) -> bool:
        return self.status in (Standing.OPEN, Standing.DISPUTED)

    @property
    def key(self) -> tuple[object, ...]:
        return self.kind, self.subject, self.by == PROGRAM, self.about or self.quote


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    by: str  # "program" or "model"
    outcome: str = "ran"  # "not-run" or "failed"
    note: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Review:
    outcome: str  # "no-findings", "findings" or "failed"
    findings: tuple[Finding, ...] = ()  # those that stand, and those that it found gone
    checks: tuple[Check, ...] = ()
    reviewed: tuple[str, ...] = ()  # the versions that it read
    messages: int = 0  # how many it read
    limit: str = LIMIT
    model: str | None = None
    usage: Usage = field(default_factory=Usage)
    error: str | None = None
    id: str = field(default_factory=new_id)
    at: str = field(default_factory=now)  # when it began to read
    under: str = ""
    imported: bool = False
    read_up_to: int = 0  # how many of the session's messages are covered by now; none by a failed review


def keep(project: Project, finding: Finding) -> Finding:
    project.add_entry("finding", asdict(finding), about=finding.id)
    return finding


def findings_of(project: Project) -> list[Finding]:
    """Each as it stands now."""
    return shapes.load(list[Finding], list({each.about: each.data for each in project.entries("finding")}.values()))


def reviews_of(project: Project) -> list[Review]:
    return shapes.load(list[Review], [each.data for each in project.entries("review")])


def respond(project: Project, prefix: str, status: Standing, reason: str) -> Finding:
    everywhere = {each.about: each for each in project.project_entries("finding")}
    found = [each for name, each in everywhere.items() if len(prefix) >= 4 and name.startswith(prefix.lower())]
    if len(found) != 1:
        raise UradoriError(f"No single finding has the id {prefix}. See `uradori review`.")
    finding = shapes.load(Finding, found[0].data)
    if not finding.stands:
        raise UradoriError(f"The finding {prefix} is already {finding.status}.")
    if not reason.strip():
        raise UradoriError("Say why the finding does not apply. Give a reason.")
    return keep(
        project.in_session(found[0].session or ""), replace(finding, status=status, response=reason.strip()[:2000])
    )


def review_json(review: Review) -> dict[str, Any]:
    return {name: value for name, value in asdict(review).items() if name != "read_up_to"}

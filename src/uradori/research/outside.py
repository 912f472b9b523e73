"""A Dig whose writer is an outside agent: each request to a model is handed out, and its reply handed in."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from uradori.core import shapes
from uradori.core.errors import UradoriError
from uradori.core.progress import silent
from uradori.documents.model import Document
from uradori.llm.exchange import Model, Reply, Request
from uradori.record.jobs import Job
from uradori.record.project import Project
from uradori.research import dig
from uradori.research.digging import OUTSIDE, Order
from uradori.research.result import Result

_WINDOW = 16_000  # tokens: a request has to fit the agent's context beside its own work


class _AwaitedError(UradoriError):
    def __init__(self, request: Request) -> None:
        super().__init__("This Dig waits for a reply from the outside agent that writes it.")
        self.request = request


@dataclass(frozen=True, slots=True)
class OutsideWriter:
    name: str
    replies: list[tuple[Request, str]] = field(default_factory=list)

    def context_window(self) -> int:
        return _WINDOW

    def ask(self, request: Request) -> Reply:
        if self.replies and self.replies[0][0] == request:
            return Reply(self.replies.pop()[1])
        raise _AwaitedError(request)


def writer_named(agent: str) -> OutsideWriter:
    return OutsideWriter(f"{OUTSIDE}{agent}")


def advance(
    project: Project, job: Job, inspector: Model | None, reply: object = None, in_hand: Sequence[Document] = ()
) -> Result | Request:
    """To the end, or to the next request. With no `reply`, that is the request which still waits."""
    order = shapes.load(Order, job.request)
    if job.result is not None:
        return dig.outcome(project, job)
    if not (order.model or "").startswith(OUTSIDE):
        raise UradoriError(f"{job.id[:8]} has a writer of its own, and takes no reply.")
    writer = OutsideWriter(order.model or "")
    if reply is not None:
        asked = [
            step["value"]["request"] for name, step in project.steps(job.id).items() if name.startswith("request ")
        ]
        if not asked:
            raise UradoriError("This Dig has asked nothing yet. Call dig with its id alone.")
        request = shapes.load(Request, asked[-1])
        writer.replies.append((request, _fitting(reply, request)))
    try:
        return dig.carry_out(project, job, writer, inspector, silent, in_hand)
    except _AwaitedError as awaited:
        return awaited.request


def _fitting(reply: object, request: Request) -> str:
    """A reply in the wrong form goes back to the agent, and costs the Dig nothing."""
    from jsonschema import Draft202012Validator

    try:
        value = json.loads(reply) if isinstance(reply, str) else reply
    except ValueError:
        raise UradoriError("The reply is not JSON. Send one object that fits the schema.") from None
    if wrong := next(Draft202012Validator(request.schema).iter_errors(value), None):
        raise UradoriError(f"The reply does not fit the schema at {wrong.json_path}: {wrong.message[:300]}")
    return json.dumps(value, ensure_ascii=False)

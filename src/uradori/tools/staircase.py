"""Dig, Report and review as an outside agent calls them. It may write, but it can neither accept nor sign."""

from dataclasses import asdict
from typing import Any, Literal

from pydantic import Field

from uradori.core.errors import UradoriError
from uradori.llm.exchange import Request
from uradori.research import dig, outside
from uradori.research.report import report
from uradori.research.result import Result, result_json
from uradori.review import messages
from uradori.review.findings import review_json
from uradori.review.reviewer import review
from uradori.tools.calling import Outcome, Tool
from uradori.tools.desk import Desk
from uradori.tools.reading import briefly

_SHOWN = (
    "id level question answer unavailable not_read objections inspector "
    "disagreements notes stopped_because model agent artifact open error"
)


class Dig(Tool):
    """Answer a question from originals, with each number checked by program. You are the writer: while the result's
    state is "waiting", follow its request and call dig again with the id and your reply."""

    called = "dig"
    question: str = ""
    sources: list[str] = Field([], description="Files, folders or addresses. With none, the web is searched.")
    web: bool = False
    writer: Literal["agent", "configured"] = Field("agent", description="configured: uradori's own model writes.")
    id: str = ""
    reply: dict[str, Any] | str | None = None

    def use(self, desk: Desk) -> Outcome:
        project = desk.project
        if bool(self.id) == bool(self.question):
            raise UradoriError("Give a question to start a Dig, or an id to go on with one.")
        if self.id:
            job = dig.find(project, self.id)
            return _outcome(desk, job.id, outside.advance(project, job, desk.reviewer, self.reply))
        writer = outside.writer_named(desk.agent or "agent") if self.writer == "agent" else desk.model
        documents = desk.sources(self.sources, self.question).documents
        job, _ = dig.start(
            project,
            self.question,
            documents,
            writer,
            desk.reviewer,
            web=self.web,
            offline=desk.offline,
            agent=desk.agent,
        )
        if self.writer == "agent":
            return _outcome(desk, job.id, outside.advance(project, job, desk.reviewer, in_hand=documents))
        return _outcome(desk, job.id, dig.resume(project, job, model=writer))


class Report(Tool):
    """Take a Dig up to a Report: add the sources that it lacked, or hand in a better text. It is checked anew. Only
    the person can accept open items and sign off, with `uradori report ID` or in the browser."""

    called = "report"
    id: str
    add: list[str] = []
    text: str = Field("", description="The whole answer in Markdown, ending with its list of sources.")

    def use(self, desk: Desk) -> Outcome:
        added = desk.sources(self.add).documents
        made = report(
            desk.project,
            self.id,
            added,
            model="none",
            reviewer=desk.reviewer or "none",
            offline=desk.offline,
            by_agent=self.text,
        )
        return _outcome(desk, made.id, made)


class Review(Tool):
    """Have the reviewer hold a saved NAME@N, or else the session's work, against the record. Give as text what you
    are about to tell the person."""

    called = "review"
    ref: str = ""
    text: str = ""

    def use(self, desk: Desk) -> Outcome:
        project = desk.project
        if self.text:
            said = messages.Message(
                role="assistant", text=self.text, model=outside.writer_named(desk.agent or "agent").name
            )
            messages.add(project, messages.linked(project, said))
        done = review(project, desk.reviewer, project.resolve(self.ref) if self.ref else None, offline=desk.offline)
        return Outcome(review_json(done), failed=done.outcome == "failed")


def summary(result: Result) -> dict[str, Any]:
    shape = result_json(result)
    sources = [{"source": each.source, "sha256": each.sha256} for each in result.sources]
    return {name: shape[name] for name in _SHOWN.split()} | {"claims": briefly(result.claims), "sources": sources}


def trace_of(result: Result) -> str:
    """The originals' words behind it, and not the writer's."""
    return "\n".join(each.excerpt for claim in result.claims for each in claim.evidence)


def _outcome(desk: Desk, job: str, reached: Result | Request) -> Outcome:
    if isinstance(reached, Request):
        request = {
            name: value for name, value in asdict(reached).items() if name in ("instructions", "prompt", "schema")
        }
        return Outcome({"state": "waiting", "id": job, "request": request})
    version = desk.project.in_session(desk.project.job(job).session).resolve(
        f"{reached.artifact.name}@{reached.artifact.version}"
    )
    return Outcome(
        {"state": "failed" if reached.error else "finished"} | summary(reached),
        saved=(version,),
        trace=trace_of(reached),
    )

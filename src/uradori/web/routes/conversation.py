"""The assistant, its reviews, and comments."""

import asyncio
from contextlib import suppress
from dataclasses import asdict
from typing import Any, Literal

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from uradori.assistant.conversation import usage_of
from uradori.assistant.specialists import specialists_of
from uradori.core import settings
from uradori.core.errors import UradoriError
from uradori.record.project import Project
from uradori.research.dig import models
from uradori.review import auto, comments, findings, reviewer
from uradori.review.messages import Message, message_json, messages_of
from uradori.review.plans import plan_of
from uradori.tools.permissions import Answer
from uradori.web import markup, previews
from uradori.web.site import Here, Open, Site

router = APIRouter(tags=["conversation"])

_GLANCE_SECONDS, _GLANCES = 0.05, 40


class NewMessage(BaseModel):
    text: str = ""
    specialist: str = ""


class Decision(BaseModel):
    question: str
    choice: Literal["once", "project", "no"]
    note: str = ""


class Switch(BaseModel):
    on: bool


class Dismissal(BaseModel):
    reason: str


class NewComment(BaseModel):
    text: str
    version: str = ""
    message: str = ""
    pin: comments.Pin = comments.Pin()


@router.get("/conversation")
def get_conversation(site: Here, project: Open, last: int = 80, since: str = "") -> dict[str, Any]:
    """The `last` messages, or more if the message `since` lies further back."""
    said, plan = messages_of(project), plan_of(project)
    first = min([max(0, len(said) - max(1, last)), *(at for at, each in enumerate(said) if each.id == since)])
    reviews = findings.reviews_of(project)
    return {
        "messages": [_shown(site, project, each) for each in said[first:]],
        "earlier": first,
        "plan": asdict(plan) if plan else None,
        "findings": list(map(asdict, findings.findings_of(project))),
        "reviews": [findings.review_json(each) for each in {each.under: each for each in reviews[-last:]}.values()],
        "comments": list(map(asdict, comments.comments_of(project))),
        "unsent": [each.id for each in comments.unsent(project, said)],
        "auto_review": auto.is_on(project),
        "usage": asdict(usage_of(project, said)),
        "specialists": list(specialists_of(project)),
        "model": settings.model_name(),
    }


@router.get("/conversation/live")
async def get_live(site: Here, project: Open, session: str, tick: int | None = None) -> dict[str, Any]:
    """What is under way. Given the last `tick`, it waits up to two seconds for a change."""
    for _ in range(_GLANCES):
        sitting = site.sittings.find(project.name, session)
        if tick != (sitting.tick if sitting else 0):
            break
        await asyncio.sleep(_GLANCE_SECONDS)
    return await run_in_threadpool(_live, site, project, session)


@router.post("/conversation/messages")
def send_message(site: Here, project: Open, given: NewMessage) -> None:
    """The assistant answers in the background. With no text, it goes on from where it stopped."""
    with site.sittings.lock:
        site.sittings.of(project).send(given.text, given.specialist)


@router.post("/conversation/answer")
def answer_question(site: Here, project: Open, given: Decision) -> None:
    site.sittings.of(project).answer(given.question, Answer(given.choice, given.note))


@router.post("/conversation/stop")
def stop(site: Here, project: Open) -> None:
    if sitting := site.sittings.find(project.name, project.session().name):
        sitting.talk.stop()


@router.post("/conversation/end")
def end(site: Here, project: Open) -> None:
    """Stops the kernels, and frees the session for another process."""
    site.sittings.close(project.name, project.session().name)


@router.put("/conversation/auto-review")
def switch_auto_review(site: Here, project: Open, given: Switch) -> None:
    auto.switch(project, given.on)
    if given.on:
        (sitting := site.sittings.of(project)).choose_models()
        sitting.talk.reviews.request_if_on(project)
        sitting.tick += 1


@router.post("/reviews")
def request_review(site: Here, project: Open, ref: str = "") -> dict[str, Any]:
    """Of a version, at once. Of the session, in its queue: the result comes to the conversation."""
    if ref:
        return findings.review_json(
            reviewer.review(project, models(None, None, False)[1], project.resolve(ref), offline=settings.is_offline())
        )
    (sitting := site.sittings.of(project)).choose_models()
    sitting.talk.reviews.request()
    sitting.tick += 1
    return {"outcome": "queued"}


@router.post("/findings/{finding}/dismissal")
def dismiss_finding(project: Open, finding: str, given: Dismissal) -> dict[str, Any]:
    return asdict(findings.respond(project, finding, findings.Standing.DISMISSED, given.reason))


@router.post("/comments")
def add_comment(project: Open, given: NewComment) -> dict[str, Any]:
    version = project.resolve(given.version) if given.version else None
    return asdict(comments.add(project, given.text, given.pin, version, given.message, is_seen=True))


@router.delete("/comments/{comment}")
def withdraw_comment(project: Open, comment: str) -> None:
    comments.withdraw(project, comment)


def _live(site: Site, project: Project, session: str) -> dict[str, Any]:
    site.sittings.close_idle()
    site.sittings.take_in_digs(project, session)
    if (sitting := site.sittings.find(project.name, session)) is None:
        return {
            "tick": 0,
            "working": False,
            "reviewing": False,
            "text": "",
            "question": None,
            "entries": project.entry_count(),
        }
    return {
        "tick": sitting.tick,
        "working": sitting.is_working,
        "reviewing": sitting.talk.reviews.is_busy,
        "text": sitting.text,
        "question": asdict(question) if (question := sitting.question) else None,
        "entries": project.entry_count(),
    }


def _shown(site: Site, project: Project, message: Message) -> dict[str, Any]:
    shape = message_json(message)
    if message.role == "assistant" and message.text:
        find = previews.finder(site, project, linked=[(each.name, each.id) for each in message.links])
        shape["html"] = markup.markdown(message.text, find)
    if message.role == "dig" and not message.failed:
        with suppress(UradoriError):
            shape["question"] = project.job(message.refers_to[0]).request["question"]
    if cell := message.cell and project.execution(message.cell):
        shape["cell"] = {name: cell[name] for name in ("number", "code", "status", "outputs")}
    return shape

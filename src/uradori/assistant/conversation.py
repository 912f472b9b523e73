"""A session's conversation: the person's message, the assistant's work, the review, and the answer to its findings."""

import json
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Protocol, Self

from uradori.assistant import specialists
from uradori.assistant.working import Tally, Worker
from uradori.core import settings
from uradori.core.errors import UradoriError
from uradori.evidence.dossiers import Usage
from uradori.jobs.control import State, state_of
from uradori.llm.exchange import Model
from uradori.llm.talk import StoppedError, Talker
from uradori.record.project import Project
from uradori.research import dig
from uradori.research.result import newest
from uradori.review import auto, comments, messages
from uradori.review.findings import Finding, Review, Standing, findings_of, reviews_of
from uradori.review.messages import Link, Message
from uradori.tools.calling import pieces
from uradori.tools.desk import Desk
from uradori.tools.permissions import Answer, Permissions, Question
from uradori.tools.staircase import summary, trace_of

MOST_MENDINGS = 2  # for one message of the person
LONGEST_MESSAGE = 100_000


class Person(Protocol):
    """A door. `reviewed` is called from the reviewer's thread."""

    def ask(self, question: Question) -> Answer: ...

    def stream(self, text: str) -> None: ...

    def show(self, message: Message) -> None: ...

    def reviewed(self, review: Review) -> None: ...


class Conversation:
    """Only `stop` may be called from another thread. One process at a time holds a session's conversation."""

    def __init__(
        self,
        project: Project,
        folder: Path | None,
        person: Person,
        model: Talker | None,
        reviewer: Model | None,
        *,
        specialist: str = "",
        offline: bool = False,
    ) -> None:
        session, offline = project.session(), settings.is_offline(offline)
        self._project = project = project.in_session(session.name)
        self._person, self.model, self.specialist = person, model, specialist
        self._held = ExitStack()
        self._held.enter_context(
            project.owning(
                f"chat-{session.id}",
                f"Session {session.name} is open in another window. Close that, or give another --session.",
            )
        )
        self.desk = Desk(
            project=project,
            folder=folder,
            permissions=Permissions(project, person.ask),
            model=model,
            reviewer=reviewer,
            offline=offline,
        )
        self._held.callback(self.desk.close)
        self.reviews = auto.Reviews(project, reviewer, offline, person.reviewed)
        self._held.callback(self.reviews.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._held.close()

    def send(self, text: str = "") -> None:
        """With no text, goes on from where it stopped. The message is saved before anything can fail."""
        self.hear(text)
        self.respond()

    def use(self, model: Talker | None, reviewer: Model | None) -> None:
        self.model = self.desk.model = model
        self.desk.reviewer = self.reviews.model = reviewer

    def hear(self, text: str) -> None:
        if len(text) > LONGEST_MESSAGE:
            raise UradoriError(f"A message takes at most {LONGEST_MESSAGE:,} characters. Give longer text as a file.")
        self.desk.stop.clear()
        self.desk.permissions.end_response()
        if (unsent := comments.unsent(self._project)) or text.strip():
            attached = "\n".join(f"[Comment] {each}" for each in unsent)
            self.add(
                Message(role="user", text=text.strip(), refers_to=tuple(each.id for each in unsent), attached=attached)
            )

    def respond(self) -> None:
        try:
            self._respond()
        except (StoppedError, KeyboardInterrupt):
            self.add(Message(role="notice", text="Stopped.", interrupted=True))
            self.review_if_on()
        except UradoriError as error:
            self.add(Message(role="notice", text=str(error), failed=True))
            self.review_if_on()
            raise

    def stop(self) -> None:
        self.desk.interrupt()

    def switch_review(self, on: bool) -> None:
        auto.switch(self._project, on)
        self.review_if_on()

    def add(self, message: Message) -> Message:
        self._person.show(messages.add(self._project, message))
        return message

    def stream(self, text: str) -> None:
        self._person.stream(text)

    def review_if_on(self) -> None:
        self.reviews.request_if_on(self._project)

    def take_in_news(self) -> bool:
        """Whether there was any for the assistant: a Dig that has ended, or findings that it has not been given."""
        has_dig = self.take_in_digs()
        if new := self._untold():
            told = "\n".join(
                f"- {e.id[:8]} ({e.kind}{f', in {e.ref}' * bool(e.ref)}): {e.message} {e.reasoning}"
                + f" You wrote: {e.quote[:300]}" * bool(e.quote)
                for e in new
            )
            text = (
                f"{next(pieces(told, self.desk.page_tokens))}\nMend each "
                "and give the corrected statement, or dispute it."
            )
            self.add(Message(role="findings", text=text, refers_to=tuple(each.id for each in new)))
        return has_dig or bool(new)

    def take_in_digs(self) -> bool:
        news = returned_digs(self._project)
        for message in news:
            self.add(message)
        return bool(news)

    def _respond(self) -> None:
        specialist = specialists.named(self._project, self.specialist) if self.specialist else None
        if self.model is None and not (specialist and specialist.model):
            raise UradoriError(
                "The assistant needs a model. Choose one in the settings, or with --model or URADORI_MODEL."
            )
        if not any(each.role == "user" for each in messages.messages_of(self._project)):
            raise UradoriError("There is nothing to go on with. Write a message.")
        worker = Worker(self, self.model, specialist, Tally(reviewed_at=time.monotonic()))  # type: ignore[arg-type]
        for _ in range(1 + MOST_MENDINGS):
            worker.work()
            self.review_if_on()
            self.reviews.wait(self.desk.stop.is_set)
            if not self._untold():
                return

    def _untold(self) -> list[Finding]:
        told = _carried(self._project)
        return [each for each in findings_of(self._project) if each.status is Standing.OPEN and each.id not in told]


def returned_digs(project: Project) -> list[Message]:
    """A message for each proposed Dig that has ended and is not yet in the conversation."""
    proposed = [each.data["job"] for each in project.entries("dig")]
    told, news = _carried(project) if proposed else set(), []
    for job in (project.job(each) for each in proposed if each not in told):
        state = state_of(project, job)
        if state is State.RUNNING:
            continue
        if state is State.FINISHED and (found := newest(project, job.id, "result")):
            result = dig.outcome(project, job)
            text = next(pieces(json.dumps(summary(result), ensure_ascii=False), 4000))
            news.append(
                Message(
                    role="dig",
                    text=text,
                    refers_to=(job.id,),
                    links=(Link.to(found[0]),),
                    sources=result.checked_against,
                    trace=trace_of(result),
                    usage=result.usage,
                )
            )
        elif f"{job.id} {state}" not in told:
            text = f"The Dig is {state}. `uradori jobs resume {job.id[:8]}` takes it up."
            news.append(Message(role="dig", text=text, refers_to=(f"{job.id} {state}",), failed=True))
    return news


def usage_of(project: Project, said: Sequence[Message] | None = None) -> Usage:
    """Of the assistant, its helpers, its Digs and its reviews."""
    return messages.usage_of(
        [*(each.usage for each in said or messages.messages_of(project)), *(each.usage for each in reviews_of(project))]
    )


def _carried(project: Project) -> set[str]:
    return {name for each in project.entries("message") for name in each.data["refers_to"]}

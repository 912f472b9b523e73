"""One model at work in one context: it speaks, its tools run, and so on until it has no more calls."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

from uradori.assistant import context, own_tools, specialists
from uradori.assistant.skills import skills_in
from uradori.assistant.specialists import Specialist
from uradori.core.errors import UradoriError
from uradori.core.ids import new_id
from uradori.evidence.dossiers import Usage
from uradori.llm.exchange import ContextOverflowError, ModelError, tokens_in
from uradori.llm.prices import price
from uradori.llm.providers import configured_model
from uradori.llm.talk import Call, Said, StoppedError, Talk, Talker, Turn
from uradori.research.prompting import reply_room
from uradori.review.messages import Message, linked, messages_of
from uradori.review.plans import plan_of
from uradori.tools import calling, reading, working
from uradori.tools.calling import MalformedError, Outcome, Tool
from uradori.tools.desk import Desk

MOST_MALFORMED = 3  # in a row
MOST_TURNS = 100
UNPLANNED = 8  # calls that act, in one response
REVIEW_EVERY_CALLS, REVIEW_EVERY_SECONDS = 10, 180

_CHOSEN = (
    reading.Look,
    reading.Read,
    reading.Check,
    working.Run,
    working.Save,
    working.Environment,
    working.Provenance,
    working.Rerun,
    own_tools.ProposeDig,
    own_tools.Delegate,
    own_tools.LongReview,
    own_tools.Remember,
)
_ALWAYS = (own_tools.Plan, own_tools.Step, own_tools.Dispute, own_tools.Recall, own_tools.ReadSkill, calling.More)
_NOT_FOR_HELPERS = ("plan", "step", "dispute", "delegate", "propose_dig", "long_review", "remember")


class Host(Protocol):
    desk: Desk

    def add(self, message: Message) -> Message: ...

    def stream(self, text: str) -> None: ...

    def review_if_on(self) -> None: ...

    def take_in_news(self) -> bool: ...


@dataclass(slots=True)
class Tally:
    """Of one response, helpers included."""

    acted: int = 0
    unreviewed: int = 0
    reviewed_at: float = 0


class Worker:
    def __init__(
        self, host: Host, model: Talker, specialist: Specialist | None, tally: Tally, thread: str = ""
    ) -> None:
        self._host, self._desk, self._project = host, host.desk, host.desk.project
        own = (
            configured_model(specialist.model, offline=self._desk.offline) if specialist and specialist.model else None
        )
        self._model, self._specialist, self._tally, self._thread = own or model, specialist, tally, thread
        self._tools = self._allowed()
        self._specs = tuple(map(calling.spec_of, self._tools.values()))

    def work(self) -> Message:
        malformed = 0
        for _ in range(MOST_TURNS):
            if not self._thread:
                self._host.take_in_news()
            said = self._speak()
            if not said.calls:
                return said
            results = [self._carry_out(call) for call in said.calls]
            malformed = malformed + 1 if not any(results) else 0
            if malformed >= MOST_MALFORMED:
                raise ModelError(
                    f"{self._model.name} sent {malformed} malformed tool calls "
                    "in a row. Try again, or try another model."
                )
            self._review_if_due()
        raise ModelError(f"The assistant has taken {MOST_TURNS} turns without an answer. Tell it whether to go on.")

    def _allowed(self) -> dict[str, type[Tool]]:
        chosen = self._specialist.tools if self._specialist else specialists.TOOLS
        tools = {tool.called: tool for tool in (*(each for each in _CHOSEN if each.called in chosen), *_ALWAYS)}
        idle = [*_NOT_FOR_HELPERS * bool(self._thread), *["skill"] * (not skills_in(self._project.folder))]
        idle += ["long_review"] * (not any(each.critic for each in specialists.specialists_of(self._project).values()))
        return {name: tool for name, tool in tools.items() if name not in idle}

    def _speak(self) -> Message:
        window, heard = self._model.context_window(), []

        def on_text(text: str) -> None:
            heard.append(text)
            if not self._thread:
                self._host.stream(text)

        try:
            try:
                said = self._talk(window, on_text)
            except ContextOverflowError:
                # The window was a guess, and so was the count of tokens.
                said = self._talk(window // 2, on_text)
        except BaseException:
            if heard:
                self._host.add(
                    Message(
                        role="assistant",
                        text="".join(heard),
                        thread=self._thread,
                        model=self._model.name,
                        interrupted=True,
                    )
                )
            raise
        message = Message(
            role="assistant",
            text=said.turn.text,
            calls=said.turn.calls,
            wire=said.turn.wire,
            thread=self._thread,
            model=self._model.name,
            usage=self._usage(said),
            interrupted=said.cut_short,
        )
        return self._host.add(linked(self._project, message))

    def _talk(self, window: int, on_text: Callable[[str], None]) -> Said:
        self._heed_stop()
        told = context.instructions(self._project, self._specialist, bool(self._thread))
        fixed = tokens_in(told) + sum(tokens_in(f"{each.description}{each.schema}") // 2 for each in self._specs)
        room = max(window - reply_room(window) - fixed, window // 8)
        self._desk.page_tokens = min(room // 3, 8000)
        live = context.live(messages_of(self._project), self._thread)
        if sum(map(context.size_of, live)) > room and (cut := context.first_kept(live, room)) > (
            live[0].role == "summary"
        ):
            live = [self._summary(live[:cut], window, room), *live[cut:]]
        turns = tuple(context.turns_of(live, self._model.name))
        turns += (Turn("user", "Go on."),) * (turns[-1].role == "assistant")
        return self._model.talk(Talk(told, turns, self._specs, reply_room(window), on_text, self._desk.stop))

    def _summary(self, old: list[Message], window: int, room: int) -> Message:
        turn = Turn("user", context.transcript(old, window // 2))
        said = self._model.talk(Talk(context.SUMMARISE, (turn,), (), max(100, room // 6), stop=self._desk.stop))
        # The request in hand stays in the person's own words.
        asked = [
            each.text for each in messages_of(self._project) if each.role == "user" and each.thread == self._thread
        ]
        text = (
            f"{next(calling.pieces(said.turn.text or '-', room // 6 + 1))}\n\nThe last "
            f"request: {next(calling.pieces(asked[-1] or '-', room // 8 + 1))}"
        )
        return self._host.add(
            Message(
                role="summary",
                text=text,
                thread=self._thread,
                refers_to=(old[-1].id,),
                model=self._model.name,
                usage=self._usage(said),
            )
        )

    def _carry_out(self, call: Call) -> bool:
        """Whether it was well formed."""
        self._heed_stop()
        is_sound = True

        def work() -> Outcome:
            nonlocal is_sound
            try:
                tool = calling.parsed(call, self._tools)
            except MalformedError:
                is_sound = False
                raise
            self._require_plan(tool)
            return self._delegate(tool) if isinstance(tool, own_tools.Delegate) else tool.use(self._desk)

        self._host.add(replace(calling.result_of(call, self._desk, work), thread=self._thread))
        self._tally.unreviewed += 1
        return is_sound

    def _require_plan(self, tool: Tool) -> None:
        plan = plan_of(self._project)
        if tool.acts and not (plan and plan.is_open):
            self._tally.acted += 1
            if self._tally.acted > UNPLANNED:
                remedy = (
                    "Report back, so that the assistant can propose a plan."
                    if self._thread
                    else "Propose a plan first."
                )
                raise UradoriError(f"This has become larger work, which needs the person's approval. {remedy}")

    def _delegate(self, given: own_tools.Delegate) -> Outcome:
        specialist = specialists.named(self._project, given.specialist) if given.specialist else None
        helper = specialist or Specialist(name="helper", instructions="")
        # A helper has no tool that the one who sent it lacks.
        helper = replace(helper, tools=tuple(each for each in helper.tools if each in self._tools))
        thread = new_id()
        self._host.add(Message(role="user", text=given.task, thread=thread))
        report = Worker(self._host, self._model, helper, self._tally, thread).work()
        self._host.review_if_on()
        return Outcome({"report": report.text})

    def _review_if_due(self) -> None:
        tally = self._tally
        if tally.unreviewed >= REVIEW_EVERY_CALLS or time.monotonic() - tally.reviewed_at >= REVIEW_EVERY_SECONDS:
            tally.unreviewed, tally.reviewed_at = 0, time.monotonic()
            self._host.review_if_on()

    def _heed_stop(self) -> None:
        if self._desk.stop.is_set():
            raise StoppedError

    def _usage(self, said: Said) -> Usage:
        used = said.input_tokens, said.output_tokens
        return Usage(*used, price(self._model.name, *used), model_calls=1)

"""A job's exchanges with models: each is saved, none is repeated, and none begins that could pass a cap."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from uradori.evidence.dossiers import Usage
from uradori.jobs.running import Run
from uradori.llm.exchange import BrokenReplyError, ContextOverflowError, Model, ModelError, Reply, Request, tokens_in
from uradori.llm.prices import price
from uradori.research.caps import CapError, Caps
from uradori.research.prompting import NoRoomError, reply_room
from uradori.research.result import Stop

T = TypeVar("T")
# From a context window to a request that fits it, and the way to read that request's reply.
Asking = Callable[[int], tuple[Request, Callable[[Reply], T]]]

_SMALL_WINDOW = 3000  # tokens; kept back, so that some answer can always be written


@dataclass(frozen=True, slots=True)
class _Sent:
    purpose: str
    model: str
    request: Request


@dataclass(frozen=True, slots=True)
class _Received:
    purpose: str
    model: str
    window: int
    reply: Reply
    tokens: int  # as counted, or as estimated where the provider counts none
    usd: float | None
    sitting: int


@dataclass(frozen=True, slots=True)
class _Skipped:
    why: str


class Consultant:
    def __init__(self, run: Run, caps: Caps) -> None:
        self._run, self._caps = run, caps
        self._out_of_reach: dict[str, str] = {}

    def ask(self, purpose: str, model: Model, asking: Asking[T], kind: type[T], *, is_vital: bool = False) -> T:
        """Raises `ModelError` or `CapError`. Only a vital exchange that failed is tried again in a later sitting."""
        if (done := self._run.saved(f"exchange {purpose}", kind)) is not None:
            return done
        if skipped := self._run.saved(f"skipped {purpose}", _Skipped):
            raise ModelError(skipped.why)
        try:
            if not is_vital and model.name in self._out_of_reach:
                raise ModelError(self._out_of_reach[model.name])
            return self._run.once(f"exchange {purpose}", kind, lambda: self._exchange(purpose, model, asking, is_vital))
        except ModelError as error:
            if not isinstance(error, BrokenReplyError | ContextOverflowError | NoRoomError):
                self._out_of_reach[model.name] = str(error)
            if not is_vital:
                self._run.save(f"skipped {purpose}", _Skipped(str(error)))
            raise

    def require_room(self, model: Model) -> None:
        """For another round: enough to choose, to write anew, and to inspect."""
        tokens, cap = self._left(model)
        if tokens < 3 * _SMALL_WINDOW:
            raise CapError(cap)

    def usage(self) -> Usage:
        received = self._run.all("reply", _Received)
        prices = [each.usd for each in received]
        return Usage(
            input_tokens=sum(each.reply.input_tokens for each in received),
            output_tokens=sum(each.reply.output_tokens for each in received),
            usd=None if None in prices else round(sum(filter(None, prices)), 6),
            model_calls=len(received),
            seconds=round(self._run.seconds, 1),
        )

    def messages(self) -> list[dict[str, str]]:
        messages = []
        for number, sent in enumerate(self._run.all("request", _Sent), 1):
            messages.append({"role": "system", "content": sent.request.instructions})
            messages.append({"role": "user", "content": sent.request.prompt})
            if received := self._run.saved(f"reply {number}", _Received):
                messages.append({"role": "assistant", "model": received.model, "content": received.reply.text})
        return messages

    def _exchange(self, purpose: str, model: Model, asking: Asking[T], is_vital: bool) -> T:
        # The process may have died between saving a reply and saving what was read from it.
        for earlier in self._run.all("reply", _Received)[-1:]:
            if earlier.purpose == purpose and earlier.sitting < self._run.sitting:
                try:
                    return asking(earlier.window)[1](earlier.reply)
                except BrokenReplyError:
                    pass
        whole, (left, cap) = model.context_window(), self._left(model)
        # Half of what is left stays for the later steps, and the last of it for the answer.
        allowed = max(left // 2, min(left, _SMALL_WINDOW)) if is_vital else min(left // 2, left - _SMALL_WINDOW)
        window = min(whole, left if purpose == "inspect" else allowed)
        try:
            try:
                return self._send(purpose, model, asking, window)
            except ContextOverflowError:
                # The window was a guess, and so was the count of tokens.
                return self._send(purpose, model, asking, window // 2)
        except NoRoomError:
            if window < whole:
                raise CapError(cap) from None
            raise

    def _send(self, purpose: str, model: Model, asking: Asking[T], window: int) -> T:
        request, read = asking(window)
        if (seconds := self._caps.seconds - self._run.seconds) <= 0:
            raise CapError(Stop.TIME_CAP)
        sent, number = _Sent(purpose, model.name, request), self._run.count("request")
        last, answer = self._run.saved(f"request {number}", _Sent), self._run.saved(f"reply {number}", _Received)
        if last != sent or answer:
            number += 1  # unless it is the one that an earlier sitting left unanswered
        self._run.progress(f"Asking {model.name} to {purpose}", 0, 0)
        self._run.save(f"request {number}", sent)
        try:
            reply = self._run.wait_for(lambda: model.ask(request), seconds)
        except TimeoutError:
            raise CapError(Stop.TIME_CAP) from None
        used = (
            reply.input_tokens or tokens_in(request.instructions + request.prompt),
            reply.output_tokens or tokens_in(reply.text),
        )
        received = _Received(purpose, model.name, window, reply, sum(used), price(model.name, *used), self._run.sitting)
        self._run.save(f"reply {number}", received)
        return read(reply)

    def _left(self, model: Model) -> tuple[int, Stop]:
        """The tokens that may still be spent on this model, and the cap that says so."""
        received = self._run.all("reply", _Received)
        tokens = self._caps.tokens - sum(each.tokens for each in received)
        dearest = price(model.name, _SMALL_WINDOW - reply_room(_SMALL_WINDOW), reply_room(_SMALL_WINDOW))
        dollars = self._caps.usd - sum(each.usd or 0 for each in received)
        bought = int(dollars / dearest * _SMALL_WINDOW) if dearest else tokens
        return (max(0, bought), Stop.MONEY_CAP) if bought < tokens else (max(0, tokens), Stop.TOKEN_CAP)

"""The conversation in a terminal: its words on standard output, and all else on standard error."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress

import click

from uradori.assistant.conversation import usage_of
from uradori.cli.output import inert, styled
from uradori.cli.review import review_lines
from uradori.record.project import Project
from uradori.review.findings import Review
from uradori.review.messages import Message
from uradori.tools.permissions import Answer, Question

_QUESTIONS = {
    "plan": "Approve this plan?",
    "dig": "Start this Dig?",
    "source": "This file appeared while the assistant's code could write. Is it yours, and so a source?",
    "folder": "Let the assistant read this folder?",
    "network": "Let the assistant use the network for this?",
    "install": "Install these packages? Their set-up code runs outside the sandbox.",
    "unsandboxed": "There is no sandbox, so its code could read and change all that you can. Run it?",
}
_LINES_SHOWN = 12


class Terminal:
    def __init__(self, allowed: Sequence[str], is_quiet: bool) -> None:
        self._allowed, self._is_quiet = allowed, is_quiet
        self._is_mid_line = self.has_reviewed = False

    def read(self) -> str | None:
        """None at the end of the input."""
        lines: list[str] = []
        if sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401 - gives `input` its editing keys
        try:
            while not lines or lines[-1].endswith("\\"):
                lines.append(input(("… " if lines else "\n> ") if sys.stdin.isatty() and not self._is_quiet else ""))
        except EOFError:
            return "\n".join(lines) or None
        return "\n".join(line.removesuffix("\\") for line in lines).strip()

    def ask(self, question: Question) -> Answer:
        self.tell(f"{_QUESTIONS[question.kind]}\n{question.detail}")
        if question.kind in self._allowed:
            self.tell("Yes, by --allow.")
            return Answer("once")
        # A piped line is a message, and may be anybody's text.
        if not (sys.stdin and sys.stdin.isatty()):
            return Answer("no", f"Nobody is at the terminal to answer about this {question.kind}. See --allow.")
        can_last = question.kind not in ("plan", "dig", "source")
        click.echo(f"[y]es, {'for the [p]roject, ' * can_last}[n]o, or say what to change: ", err=True, nl=False)
        said = sys.stdin.readline().strip()
        choices = {"y": "once", "yes": "once", "n": "no", "no": "no"} | ({"p": "project"} if can_last else {})
        return Answer(choices[said.lower()]) if said.lower() in choices else Answer("no", said)

    def stream(self, text: str) -> None:
        click.echo(inert(text), nl=False, err=self._is_quiet)
        self._is_mid_line |= bool(text)

    def show(self, message: Message) -> None:
        if self._is_mid_line:
            click.echo(err=self._is_quiet)
            self._is_mid_line = False
        for line in _around(message):
            self.tell(("  helper " if message.thread else "  ") + line)

    def reviewed(self, review: Review) -> None:
        self.has_reviewed = True
        click.echo("\n".join(review_lines(review, is_brief=True)), err=True)

    def tell(self, text: str) -> None:
        click.echo("\n".join(styled(line, dim=True) for line in text.split("\n")), err=True)


def history_lines(messages: Sequence[Message]) -> Iterator[str]:
    for message in (each for each in messages if not each.thread):
        if message.role in ("user", "assistant", "findings") and message.text:
            yield f"{styled(f'{message.role} {message.id[:8]}', bold=True)}\n{inert(message.text)}"
        yield from (f"  {styled(line)}" for line in _around(message))


def usage_line(project: Project) -> str:
    usage = usage_of(project)
    cost = "price unknown" if usage.usd is None else f"${usage.usd:.4f} at list prices"
    return f"Session so far: {usage.input_tokens:,} tokens in, {usage.output_tokens:,} out, {cost}."


def _around(message: Message) -> Iterator[str]:
    """All of a message but its own words."""
    for call in message.calls if message.role == "assistant" else ():
        try:
            given = json.loads(call.arguments)
            words = str(given.get("code") or " ".join(str(value)[:80] for value in given.values()))
        except (ValueError, AttributeError):
            words = ""
        yield from f"▸ {call.name}  {words * (call.name != 'plan')}".split("\n")[:_LINES_SHOWN]
    if message.role == "tool" and (message.cell or message.failed):
        result = json.loads(message.text)
        yield from (
            f"│ {line}"
            for line in str(result.get("output") or result.get("error") or result.get("text") or "").splitlines()[
                :_LINES_SHOWN
            ]
        )
    if message.role == "dig":
        yield message.text if message.failed else f"The Dig has ended: uradori jobs follow {message.refers_to[0][:8]}"
    if message.role == "summary":
        yield "Earlier messages were summarised for the model. The record keeps them."
    if message.role == "notice" and not message.failed:
        yield message.text
    if message.links:
        yield "→ " + ", ".join(f"{each.name}@{each.version}" for each in message.links)

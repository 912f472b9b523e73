"""By model: what no rule can see. The model only points, and the program finds its quote in the record."""

import base64
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from uradori.evidence.dossiers import Usage
from uradori.lab.provenance import log_of
from uradori.llm.exchange import Model, Request, tokens_in
from uradori.llm.prices import price
from uradori.record.artifacts import Version
from uradori.research import prompting
from uradori.research.excerpts import excerpts
from uradori.research.reviewing import found_in
from uradori.research.search import search_widely
from uradori.review.findings import Finding, Kind
from uradori.review.reading import Record, Subject

_MOST = 8
_MOST_FIGURES = 6
_LONGEST_CELL = 3000
_SHORTEST_QUOTE = 8  # bytes
_SIDE = 1024  # pixels


@dataclass(frozen=True, slots=True)
class _Piece:
    label: str
    text: str
    subject: Subject | None = None


class Reader:
    """Each kind of check has a request of its own, so that the person's checks cannot talk a built-in one away."""

    def __init__(self, model: Model, record: Record, subjects: Sequence[Subject]) -> None:
        self._model, self._record, self._subjects = model, record, subjects
        self.usage, self.dropped = Usage(), 0

    def reasoning(self) -> list[Finding]:
        return self._of_all("review", (Kind.UNSUPPORTED_CITATION, Kind.UNSUPPORTED_CONCLUSION), [])

    def own_checks(self, checks: Sequence[str]) -> list[Finding]:
        return self._of_all("custom", (Kind.CUSTOM,), [prompting.tagged("check", each) for each in checks])

    @cached_property
    def figures(self) -> list[tuple[Subject, Version]]:
        shown = [(subject, each) for subject in self._subjects for each in subject.shows]
        return [pair for pair in shown if pair[1].name.lower().endswith((".png", ".jpg", ".jpeg", ".gif", ".webp"))]

    def captions(self) -> list[Finding]:
        found = []
        for subject, figure in self.figures[-_MOST_FIGURES:]:
            text = subject.document.text
            at = max(0, text.find(figure.name))
            own = [_Piece(f"the text that presents {figure.name}", text[max(0, at - 700) : at + 700], subject)]
            code = [_Piece("its code", cell.code[:_LONGEST_CELL]) for cell in log_of(self._record.project, figure)[-1:]]
            found += self._ask("figure", (Kind.FIGURE_MISMATCH,), own, code, [], (self._picture(figure),))
        return found

    @property
    def figures_left(self) -> int:
        return max(0, len(self.figures) - _MOST_FIGURES)

    def _of_all(self, prompt: str, kinds: Sequence[Kind], tail: list[str]) -> list[Finding]:
        """All that was said is read, in as many requests as that takes."""
        return [each for own in self._batches() for each in self._ask(prompt, kinds, own, self._background(own), tail)]

    def _batches(self) -> Iterator[list[_Piece]]:
        room = self._model.context_window() // 4
        batch: list[_Piece] = []
        for subject in self._subjects:
            label, text = (
                f"what it wrote in {subject.version.ref}" if subject.version else "what it said",
                subject.document.text,
            )
            size = max(1, len(text) * room // max(room, tokens_in(text)))
            for start in range(0, len(text), size):
                piece = _Piece(label, text[start : start + size], subject)
                if batch and sum(tokens_in(each.text) for each in (*batch, piece)) > room:
                    yield batch
                    batch = []
                batch.append(piece)
        if batch:
            yield batch

    def _background(self, own: Sequence[_Piece]) -> list[_Piece]:
        """The most needed first. Cells and passages take turns."""
        record = self._record
        asked = [
            _Piece("the person asked", m.text[:1000]) for m in record.messages if m.role == "user" and not m.thread
        ][-2:]
        plan = [_Piece("the approved plan", str(record.plan))] if record.plan else []
        cells = [
            _Piece(
                f"{cell.name}, which ended with {cell.status}",
                f"{cell.code[:_LONGEST_CELL]}\nOutput:\n" + "".join(each.text for each in cell.outputs)[:_LONGEST_CELL],
            )
            for cell in reversed(record.log[-30:])
        ]
        lines = [line[:300] for piece in own for line in piece.text.splitlines() if line.strip()][:16]
        found = search_widely(lines[0], lines[1:], record.sources).offered[:60] if lines and record.sources else ()
        passages = [
            _Piece(f"source {record.sources[each.source].name}", each.text) for each in excerpts(found, record.sources)
        ]
        ranked = sorted(
            [*enumerate(cells), *((rank // 3, each) for rank, each in enumerate(passages))], key=lambda each: each[0]
        )
        return [*asked, *plan, *(piece for _, piece in ranked)]

    def _ask(
        self,
        prompt: str,
        kinds: Sequence[Kind],
        own: list[_Piece],
        background: list[_Piece],
        tail: list[str],
        pictures: tuple[str, ...] = (),
    ) -> list[Finding]:
        told = "".join(
            (Path(__file__).with_name("prompts") / f"{name}.md").read_text("utf-8") for name in (prompt, "reply")
        )
        window = self._model.context_window()

        def prompt_with(count: int) -> str:
            pieces = [*background[: count - 1], *own]
            return "\n".join([*(prompting.tagged("piece", f"[{each.label}]\n{each.text}") for each in pieces), *tail])

        count = prompting.most_that_fit(len(background) + 1, prompt_with, told, window)
        text = prompting.TEXT
        finding = prompting.object_of(
            kind={"type": "string", "enum": list(map(str, kinds))}, message=text, reasoning=text, quote=text
        )
        schema = prompting.object_of(findings=prompting.list_of(finding, _MOST))
        reply = self._model.ask(Request(told, prompt_with(count), schema, prompting.reply_room(window), pictures))
        used = reply.input_tokens, reply.output_tokens
        self.usage += Usage(*used, price(self._model.name, *used), model_calls=1)
        with prompting.read_as_json(reply, self._model.name):
            given = prompting.items_of(reply.json()["findings"])[:_MOST]
            found = [self._confirmed(each, kinds, [*own, *background[: count - 1]]) for each in given]
        self.dropped += found.count(None)
        return list(filter(None, found))

    def _confirmed(self, said: dict[str, str], kinds: Sequence[Kind], pieces: Sequence[_Piece]) -> Finding | None:
        for piece in pieces if len(said["quote"].encode()) >= _SHORTEST_QUOTE else ():
            if place := found_in(said["quote"], piece.text):
                subject = piece.subject or next(each.subject for each in pieces if each.subject)
                return Finding(
                    kind=Kind(said["kind"]) if said["kind"] in kinds else kinds[-1],
                    message=prompting.one_line(said["message"], 600),
                    reasoning=prompting.one_line(said["reasoning"], 2000),
                    quote=place[0],
                    by=self._model.name,
                    subject=subject.key,
                )
        return None

    def _picture(self, figure: Version) -> str:
        from PIL import Image

        with Image.open(io.BytesIO(self._record.project.read(figure.sha256))) as picture:
            picture.thumbnail((_SIDE, _SIDE))
            picture.convert("RGBA").save(small := io.BytesIO(), "PNG")
        return base64.b64encode(small.getvalue()).decode()

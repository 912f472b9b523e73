"""A Dig as a saved state machine.

Its state is its saved steps: `gathered`, `found`, then `request N` and `reply N` for each exchange with a model,
and `written` or `failed`. It calls no model: whoever drives it carries a request away and brings the reply back.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any, Self

from uradori.checking.check import check_draft
from uradori.core.claims import Claim, Origin
from uradori.core.errors import UradoriError
from uradori.core.progress import Progress, silent
from uradori.documents import draft_from_text
from uradori.documents.exports import MARK
from uradori.evidence.gathering import Given, gather, nothing_read
from uradori.evidence.reading import Gathered
from uradori.llm.exchange import ModelError, Reply, Request
from uradori.record.artifacts import Author
from uradori.record.project import Project
from uradori.research import steps
from uradori.research.answers import Answer, as_text, quoted_answer
from uradori.research.excerpts import Excerpt, excerpts
from uradori.research.interpretation import interpreted_answer, without_stray_support
from uradori.research.languages import language_of, phrase
from uradori.research.result import Dig, NotRead, SavedAnswer, Source, Stop, Usage
from uradori.research.search import search
from uradori.research.writing import Statement, numbered, statements_in, writing_request

_LONGEST_QUESTION = 4000


class Digging:
    def __init__(self, project: Project, job: str, gathered: Gathered) -> None:
        self.id = job
        self._project = project
        self._documents, self._unavailable = gathered.documents, gathered.unavailable
        asked = project.job(job).request
        self._question: str = asked["question"]
        self._model: str | None = asked["model"]
        self._steps = project.steps(job)

    @classmethod
    def start(
        cls, project: Project, question: str, sources: Iterable[Given], model: str | None, progress: Progress = silent
    ) -> Self:
        """Gathers and searches. `model` names whoever will write the answer."""
        question = " ".join(question.encode(errors="replace").decode().split())
        if not 0 < len(question) <= _LONGEST_QUESTION:
            raise UradoriError(f"Dig needs a question of at most {_LONGEST_QUESTION:,} characters. Ask in a sentence.")
        gathered = gather(sources, project, progress)
        if not gathered.documents:
            raise nothing_read(gathered.unavailable)
        digging = cls(project, project.start_job("dig", {"question": question, "model": model}), gathered)
        digging._save("gathered", steps.dump_gathered(gathered))
        digging._search(progress)
        return digging

    @classmethod
    def resume(cls, project: Project, job: str) -> Self:
        """Takes a Dig up from the record alone, as another process must."""
        digging = cls(project, job, steps.load_gathered(project.steps(job)["gathered"], project))
        digging._search(silent)
        return digging

    @property
    def awaits_model(self) -> bool:
        return bool(self._steps["found"]["offered"]) and not self._steps.keys() & {"written", "failed"}

    def request(self, window: int) -> Request:
        """What to ask a model with a context of `window` tokens. A request that still waits is given again."""
        requests = self._all("request")
        if requests and requests[-1]["window"] == window and f"reply {len(requests)}" not in self._steps:
            return Request(**requests[-1]["request"])
        offered = steps.load_passages(self._steps["found"]["offered"], self._documents)
        request, shown, count = writing_request(self._question, offered, self._documents, window)
        step = {"window": window, "request": asdict(request), "shown": list(map(asdict, shown)), "passages": count}
        self._save(f"request {len(requests) + 1}", step)
        return request

    def accept(self, reply: Reply) -> None:
        """Takes the reply to the last request. One that is refused is kept too, and the Dig may ask again."""
        self._save(f"reply {len(self._all('request'))}", asdict(reply))
        self._save("written", {"statements": list(map(asdict, statements_in(reply, str(self._model))))})

    def give_up(self, error: ModelError) -> None:
        self._save("failed", {"error": str(error)})

    def finish(self, progress: Progress = silent) -> Dig:
        """Writes the answer from the steps so far, checks it and saves it."""
        answer, stop = self._answer()
        cited = [self._documents[source] for source in answer.cited]
        dig = Dig(
            id=self.id,
            question=self._question,
            answer=answer.text,
            claims=self._check(answer, progress) if stop is not Stop.NOTHING_FOUND else (),
            sources=tuple(Source(document.name, document.sha256) for document in cited),
            unavailable=self._unavailable,
            not_read=self._not_read(),
            stopped_because=stop,
            model=self._model,
            artifact=self._save_answer(answer),
            error=self._steps.get("failed", {}).get("error"),
            usage=self._usage(),
        )
        self._project.finish_job(self.id, asdict(dig))
        return dig

    def _search(self, progress: Progress) -> None:
        if "found" not in self._steps:
            findings = search(self._question, self._documents, for_model=bool(self._model), progress=progress)
            self._save("found", steps.dump_findings(findings, self._documents))

    def _answer(self) -> tuple[Answer, Stop]:
        language, names = language_of(self._question), [document.name for document in self._documents]
        best = excerpts(steps.load_passages(self._steps["found"]["best"], self._documents), self._documents)
        if not best:
            return Answer(phrase(language, "nothing") + "\n"), Stop.NOTHING_FOUND
        if self._model is None:
            return quoted_answer(phrase(language, "passages"), best, names, language), Stop.ANSWERED
        if "written" not in self._steps:
            return quoted_answer(phrase(language, "model_failed"), best, names, language), Stop.MODEL_FAILED
        if statements := [Statement(**each) for each in self._steps["written"]["statements"]]:
            return interpreted_answer(statements, self._shown(), names, language), Stop.ANSWERED
        return Answer(phrase(language, "model_found_nothing") + "\n"), Stop.NOTHING_FOUND

    def _check(self, answer: Answer, progress: Progress) -> tuple[Claim, ...]:
        evidence = [self._documents[source] for source in self._inputs(answer)]
        claims = check_draft(draft_from_text(answer.text), evidence, progress=progress)
        return without_stray_support(claims, answer, self._shown()) if answer.statements else claims

    def _inputs(self, answer: Answer) -> Sequence[int]:
        """The documents that the answer was written from: nothing else can support it."""
        return numbered(self._shown()) if "written" in self._steps else answer.cited

    def _shown(self) -> list[Excerpt]:
        return [Excerpt(**each) for each in self._all("request")[-1]["shown"]]

    def _not_read(self) -> tuple[NotRead, ...]:
        if "written" not in self._steps:
            return ()
        found = self._steps["found"]
        read = Counter(passage["source"] for passage in found["offered"][: self._all("request")[-1]["passages"]])
        not_read = []
        for source, (document, size) in enumerate(zip(self._documents, found["sizes"], strict=True)):
            if size > read[source]:
                not_read.append(NotRead(document.name, document.sha256, "context-window", size - read[source]))
            elif not size and document.origin is not Origin.GENERATED:
                not_read.append(NotRead(document.name, document.sha256, "no-match"))
        return tuple(not_read)

    def _usage(self) -> Usage:
        replies = [Reply(**each) for each in self._all("reply")]
        return Usage(sum(each.input_tokens for each in replies), sum(each.output_tokens for each in replies))

    def _save_answer(self, answer: Answer) -> SavedAnswer:
        if "saved" not in self._steps:
            title = "-".join(re.findall(r"\w+", self._question.lower()))[:60].rstrip("-")
            inputs = [self._documents[source] for source in self._inputs(answer)]
            version = self._project.save_artifact(
                f"dig-{title or 'answer'}.md",
                f"<!-- {MARK} -->\n\n# {as_text(self._question)}\n\n{answer.text}".encode(),
                author=Author.MODEL if "written" in self._steps else Author.PROGRAM,
                inputs=[(document.name, document.sha256) for document in inputs],
                messages=self._messages(),
            )
            self._save("saved", asdict(SavedAnswer(version.name, version.version, version.sha256)))
        return SavedAnswer(**self._steps["saved"])

    def _messages(self) -> list[dict[str, str]]:
        messages = []
        for name, step in self._steps.items():
            if name.startswith("request "):
                messages.append({"role": "system", "content": step["request"]["instructions"]})
                messages.append({"role": "user", "content": step["request"]["prompt"]})
            elif name.startswith("reply "):
                messages.append({"role": "assistant", "model": str(self._model), "content": step["text"]})
        return messages or [{"role": "user", "content": self._question}]

    def _all(self, kind: str) -> list[dict[str, Any]]:
        return [step for name, step in self._steps.items() if name.startswith(f"{kind} ")]

    def _save(self, name: str, step: dict[str, Any]) -> None:
        self._project.save_step(self.id, name, step)
        self._steps.setdefault(name, step)

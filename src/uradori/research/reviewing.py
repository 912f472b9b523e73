"""A second model's doubts about an answer, and about its sources. It can only point: the program finds the words."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from uradori.checking.sentences import sentences
from uradori.core.claims import Claim, Evidence
from uradori.documents.model import Document, Span
from uradori.documents.places import evidence_at
from uradori.evidence.dossiers import Disagreement, Objection
from uradori.llm.exchange import Reply, Request
from uradori.research.composing import flagged, rested_on
from uradori.research.excerpts import Excerpt, excerpts
from uradori.research.prompting import (
    TEXT,
    instructions,
    items_of,
    list_of,
    most_that_fit,
    number_to,
    object_of,
    one_line,
    read_as_json,
    reply_room,
    sources_block,
    tagged,
)
from uradori.research.search import search_widely

_MOST = 8
_LONGEST_MESSAGE = 600
_SHORTEST_QUOTE = 8  # bytes


@dataclass(frozen=True, slots=True)
class Objections:
    objections: tuple[Objection, ...]


@dataclass(frozen=True, slots=True)
class Disagreements:
    disagreements: tuple[Disagreement, ...]
    dropped: int  # those whose words are in no source


class Review:
    """`documents` begin with those that the answer cites, so that its [1] is the reviewer's source 1."""

    def __init__(self, question: str, answer: str, claims: Sequence[Claim], documents: Sequence[Document]) -> None:
        self._question, self._answer, self._claims, self._documents = question, answer, claims, documents
        said = [answer[start:end] for start, end in sentences(answer.rpartition("\n## ")[0] or answer)]
        self.passages = search_widely(question, [*rested_on(claims), *said[1:]][: 2 * _MOST], documents).offered

    def objections(self, role: str, model: str, window: int) -> tuple[Request, Callable[[Reply], Objections]]:
        tail = [tagged("answer", self._answer), *(tagged("flagged", flag) for flag in flagged(self._claims))]
        objection = object_of(message=TEXT, about=TEXT, source=number_to(len(self._documents), 0), quote=TEXT)
        schema = object_of(objections=list_of(objection, _MOST))
        request, shown = self._request(instructions(role, "object"), tail, schema, window)

        def read(reply: Reply) -> Objections:
            with read_as_json(reply, model):
                found = [
                    Objection(
                        message=one_line(each["message"], _LONGEST_MESSAGE),
                        about=about[0] if (about := found_in(each.get("about") or "", self._answer)) else "",
                        evidence=self._evidence(each, shown),
                        by=model,
                    )
                    for each in items_of(reply.json()["objections"])[:_MOST]
                ]
            return Objections(tuple(dict.fromkeys(each for each in found if each.message)))

        return request, read

    def disagreements(self, model: str, window: int) -> tuple[Request, Callable[[Reply], Disagreements]]:
        side = object_of(source=number_to(len(self._documents)), quote=TEXT)
        schema = object_of(disagreements=list_of(object_of(message=TEXT, first=side, second=side), _MOST))
        request, shown = self._request(instructions("compare"), [], schema, window)

        def read(reply: Reply) -> Disagreements:
            with read_as_json(reply, model):
                given = [
                    Disagreement(
                        message=one_line(each["message"], _LONGEST_MESSAGE),
                        evidence=self._evidence(each["first"], shown) + self._evidence(each["second"], shown),
                        by=model,
                    )
                    for each in items_of(reply.json()["disagreements"])[:_MOST]
                ]
            kept = [each for each in given if len({evidence.sha256 for evidence in each.evidence}) == 2]
            return Disagreements(tuple(dict.fromkeys(kept)), len(given) - len(kept))

        return request, read

    def _request(
        self, told: str, tail: list[str], schema: dict[str, Any], window: int
    ) -> tuple[Request, list[Excerpt]]:
        def prompt_with(count: int) -> str:
            shown = excerpts(self.passages[:count], self._documents)
            block = sources_block(shown, self._documents, range(len(self._documents)))
            return "\n".join([block, tagged("question", self._question), *tail])

        count = most_that_fit(max(1, len(self.passages)), prompt_with, told, window)
        return Request(told, prompt_with(count), schema, reply_room(window)), excerpts(
            self.passages[:count], self._documents
        )

    def _evidence(self, said: dict[str, Any], shown: Sequence[Excerpt]) -> tuple[Evidence, ...]:
        quote, source = said.get("quote") or "", int(str(said.get("source") or 0)) - 1
        for excerpt in shown:
            if excerpt.source == source and len(quote.encode()) >= _SHORTEST_QUOTE and found_in(quote, excerpt.text):
                document, around = self._documents[source], Span(excerpt.start, excerpt.end)
                place = found_in(quote, document.text, around)
                return (evidence_at(document, Span(*place.span()) if place else around, around),)
        return ()


def found_in(words: str, text: str, within: tuple[int, int] | None = None) -> re.Match[str] | None:
    """Whatever the spacing, and the escapes of Markdown."""
    letters = re.sub(r"[\s\\]", "", words.strip(' "“”「」'))[:500]
    pattern = re.compile(r"[\s\\]*".join(map(re.escape, letters)))
    return pattern.search(text, *(within or (0, len(text)))) if letters else None

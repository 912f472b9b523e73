"""What the model that writes the answer is shown, and what it must send back."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from uradori.documents.model import Document
from uradori.llm.exchange import Reply, Request
from uradori.research.excerpts import Excerpt, excerpts
from uradori.research.planning import queries_in
from uradori.research.prompting import (
    TEXT,
    instructions,
    items_of,
    list_of,
    most_that_fit,
    number_to,
    object_of,
    read_as_json,
    reply_room,
    sources_block,
    tagged,
)
from uradori.research.search import Findings

MOST_STATEMENTS = 8  # or a small model repeats itself until its reply is cut off


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    sources: tuple[int, ...]  # as the prompt numbers them
    reading: int = 0  # which reading of the question it answers, from 1


@dataclass(frozen=True, slots=True)
class Brief:
    """What the writer is asked."""

    question: str
    readings: tuple[str, ...] = ()  # when there are several
    searched: tuple[str, ...] | None = None  # the queries so far, if it may ask for more
    earlier: tuple[str, ...] = ()  # its first statements, and
    flagged: tuple[str, ...] = ()  # what the checker said of them


@dataclass(frozen=True, slots=True)
class Writing:
    statements: tuple[Statement, ...]
    searches: tuple[str, ...]  # for what it missed
    shown: tuple[Excerpt, ...]
    unread: tuple[int | None, ...]  # of each document, the passages that did not fit; None if it did not match


def writing_request(
    brief: Brief, findings: Findings, documents: Sequence[Document], model: str, window: int
) -> tuple[Request, Callable[[Reply], Writing]]:
    """With as many of the best passages as fit."""
    may_search, passages = brief.searched is not None, findings.offered
    told = instructions(
        "write", *["readings"] * bool(brief.readings), *["search"] * may_search, *["mend"] * bool(brief.flagged)
    )

    def prompt_with(count: int) -> str:
        shown = excerpts(passages[:count], documents)
        return "\n".join([sources_block(shown, documents, numbered(shown)), *_asked(brief)])

    count = most_that_fit(len(passages), prompt_with, told, window)
    shown, read = (
        tuple(sorted(excerpts(passages[:count], documents))),
        Counter(each.document for each in passages[:count]),
    )
    unread = tuple(findings.sizes[each] - read[each] if each in findings.sizes else None for each in documents)
    sources = len(numbered(shown))
    statement = object_of(
        text=TEXT,
        sources=list_of(number_to(sources), sources),
        **({"reading": number_to(len(brief.readings))} if brief.readings else {}),
    )
    schema = object_of(
        statements=list_of(statement, MOST_STATEMENTS), **({"searches": list_of(TEXT, 3)} if may_search else {})
    )

    def read_reply(reply: Reply) -> Writing:
        with read_as_json(reply, model):
            said = reply.json()
            searches = queries_in(said.get("searches") or [], 3) if may_search else ()
            return Writing(statements_in(said), searches, shown, unread)

    return Request(told, prompt_with(count), schema, reply_room(window)), read_reply


def numbered(shown: Sequence[Excerpt]) -> list[int]:
    """Which of the Dig's documents the prompt calls 1, 2, ..."""
    return sorted({excerpt.source for excerpt in shown})


def statements_in(said: dict[str, object]) -> tuple[Statement, ...]:
    return tuple(statement for each in items_of(said["statements"]) if (statement := _statement(each)).text)


def _statement(given: object) -> Statement:
    match given:
        case {"text": str(text), "sources": list(sources), **rest}:
            # A lone surrogate is valid in JSON, and cannot be saved.
            text = text.encode(errors="replace").decode().strip()
            return Statement(text, tuple(int(str(n)) for n in sources), int(str(rest.get("reading") or 0)))
    raise TypeError(given)


def _asked(brief: Brief) -> list[str]:
    return [
        tagged("question", brief.question),
        *(tagged("reading", reading, number) for number, reading in enumerate(brief.readings, 1)),
        *(tagged("searched", query) for query in brief.searched or ()),
        *([tagged("answer", "\n".join(brief.earlier))] if brief.earlier else []),
        *(tagged("flagged", flag) for flag in brief.flagged),
    ]

"""What the model that writes the answer is shown, and what it must send back."""

import json
import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from uradori.documents.model import Document
from uradori.llm.exchange import ModelError, Reply, Request, tokens_in
from uradori.research.excerpts import Excerpt, excerpts
from uradori.research.passages import Passage

_MOST_STATEMENTS = 8  # or a small model repeats itself until its reply is cut off
_REPLY_SHARE = 4  # a quarter of the window is kept for the reply
_LONGEST_REPLY = 8192  # tokens
_TEMPLATE_TOKENS = 200  # what a server adds: the chat template and the schema
_DELIMITER = re.compile(r"<(?=\s*/?\s*(?:source|title|question)\b|\|)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    sources: tuple[int, ...]  # as the prompt numbers them


def writing_request(
    question: str, passages: Sequence[Passage], documents: Sequence[Document], window: int
) -> tuple[Request, list[Excerpt], int]:
    """The request with as many of the first `passages` as fit, the excerpts that it shows, and how many those are."""
    instructions = (Path(__file__).with_name("prompts") / "write.md").read_text(encoding="utf-8")
    max_tokens = min(window // _REPLY_SHARE, _LONGEST_REPLY)
    room = window - max_tokens - _TEMPLATE_TOKENS - tokens_in(instructions)

    def overflows(last: int) -> bool:
        return tokens_in(_prompt(question, excerpts(passages[: last + 1], documents), documents)) > room

    count = bisect_left(range(len(passages)), True, key=overflows)
    if not count:
        raise ModelError(f"No passage fits beside the question in {window} tokens. Raise URADORI_CONTEXT_WINDOW.")
    shown = sorted(excerpts(passages[:count], documents))
    request = Request(instructions, _prompt(question, shown, documents), _schema(len(numbered(shown))), max_tokens)
    return request, shown, count


def numbered(shown: Sequence[Excerpt]) -> list[int]:
    """Which of the Dig's documents the prompt calls 1, 2, ..."""
    return sorted({excerpt.source for excerpt in shown})


def statements_in(reply: Reply, model: str) -> list[Statement]:
    try:
        listed = reply.json()["statements"]
        # Some models send a tool's nested argument as a string of JSON.
        statements = [_statement(each) for each in (json.loads(listed) if isinstance(listed, str) else listed)]
    except (ValueError, TypeError, KeyError, RecursionError):
        if reply.cut_short:
            raise ModelError(
                f"{model} ran out of room before its JSON ended. Raise URADORI_CONTEXT_WINDOW, or try another model."
            ) from None
        raise ModelError(
            f"{model} sent broken JSON, or not the form asked for. Try again, or try another model."
        ) from None
    return [statement for statement in statements if statement.text]


def _statement(given: object) -> Statement:
    match given:
        case {"text": str(text), "sources": list(sources)}:
            # A lone surrogate is valid in JSON, and cannot be saved.
            return Statement(text.encode(errors="replace").decode().strip(), tuple(int(str(n)) for n in sources))
    raise TypeError(given)


def _schema(sources: int) -> dict[str, Any]:
    def object_of(**fields: object) -> dict[str, Any]:
        return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}

    number = {"type": "integer", "minimum": 1, "maximum": sources}
    statement = object_of(text={"type": "string"}, sources={"type": "array", "items": number, "maxItems": sources})
    return object_of(statements={"type": "array", "items": statement, "maxItems": _MOST_STATEMENTS})


def _prompt(question: str, shown: Sequence[Excerpt], documents: Sequence[Document]) -> str:
    lines = []
    for number, (source, own) in enumerate(groupby(sorted(shown), key=lambda excerpt: excerpt.source), 1):
        lines.append(f'<source number="{number}">')
        if title := " ".join(documents[source].title.split())[:200]:
            lines.append(f"<title>{_as_data(title)}</title>")
        lines += [*(_as_data(excerpt.text) for excerpt in own), "</source>"]
    return "\n".join([*lines, f"<question>{_as_data(question)}</question>"])


def _as_data(text: str) -> str:
    """Text that can close no tag of the prompt, nor pass for a chat template's token."""
    return _DELIMITER.sub("&lt;", text)

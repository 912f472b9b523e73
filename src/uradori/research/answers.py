"""An answer as Markdown. Its markers and its list of sources are made here, never by a model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from uradori.documents import draft_from_text
from uradori.documents.model import Role, Span
from uradori.research.excerpts import Excerpt
from uradori.research.languages import phrase

# Only what could start markup is escaped, so that the words stay as near to the source's as they can.
_INLINE = re.compile(
    r"[\\`*]|(?<![^\W_])_|_(?![^\W_])|~(?=~)|&(?=#?\w+;)|<(?=[A-Za-z/!?])|\[(?![a-z ]{2,}\](?![(\[:]))"
)
# What needs no partner: a marker that could pass for the answer's own, and the start of a quote or of raw HTML.
_ALONE = re.compile(r"\[[\^@]|\[[^\]]*\d(?!\d|st|nd|rd|th)|\][(\[:]|^[<>]|<[!?]")
_OPENING = re.compile(r"^[#>]|^[-+](?=[-\s]|$)")
_ORDINAL = re.compile(r"^\d+(?=[.)](?:\s|$))")


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    cited: tuple[int, ...] = ()  # which of the Dig's documents are [1], [2], ...
    statements: tuple[Span, ...] = ()  # what a model wrote
    strays: tuple[Span, ...] = ()  # where it cites by something other than the number of a source that it was shown


def quoted_answer(lead: str, excerpts: Sequence[Excerpt], names: Sequence[str], language: str) -> Answer:
    cited = tuple(dict.fromkeys(excerpt.source for excerpt in excerpts))
    quotes = [f"> {as_quote(excerpt.text)} [{cited.index(excerpt.source) + 1}]" for excerpt in excerpts]
    return Answer("\n\n".join([lead, *quotes, *source_list(cited, names, language)]) + "\n", cited)


def source_list(cited: Sequence[int], names: Sequence[str], language: str) -> list[str]:
    """The blocks that end an answer."""
    entries = [f"[{number}] {as_text(' '.join(names[source].splitlines()))}" for number, source in enumerate(cited, 1)]
    return [f"## {phrase(language, 'sources')}", *entries] if entries else []


def as_text(words: str) -> str:
    """Markdown that shows as `words`, inside a line."""
    return _INLINE.sub(r"\\\g<0>", words)


def as_block(words: str) -> str:
    """Markdown that shows as `words`, at the start of a line."""
    return _ORDINAL.sub(r"\g<0>\\", _OPENING.sub(r"\\\g<0>", as_text(words)))


def as_quote(words: str) -> str:
    """Like `as_block`, for words that fill a paragraph: a sign with no partner in them starts nothing."""
    if (escaped := as_block(words)) == words or _ALONE.search(words):
        return escaped
    plain = draft_from_text(line := f"{words} [1]")
    is_paragraph = [(block.role, block.start, block.end) for block in plain.blocks] == [(Role.PARAGRAPH, 0, len(line))]
    return words if is_paragraph and not (plain.markup or plain.barred) else escaped

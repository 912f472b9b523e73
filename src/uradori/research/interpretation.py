"""A model's statements as an answer, and the rule that what it cites unseen verifies nothing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from uradori.checking.sentences import sentences
from uradori.core.claims import Claim, Kind, Reason, Status
from uradori.documents.model import Placed, Span
from uradori.evidence.dossiers import UNSUPPORTED
from uradori.research.answers import Answer, as_block, as_text, source_list
from uradori.research.excerpts import Excerpt
from uradori.research.languages import phrase, words
from uradori.research.writing import Statement, numbered

_STRAY = "The model wrote this citation itself. It is not one of the numbered sources that it was shown."

_MARKERS = re.compile(r"(?:\[\d+\])+")
_QUOTED = r'"[^"]*"|“[^”]*”|「[^」]*」'
# Not at the start, where it would make an entry of a reference list.
_MARKER = r"(?!^) ?\[(?:source )?(?P<numbers>\d{1,6}(?:, ?\d{1,6})*)\](?![(:])"
# What a model cites with, when it does not use the numbers that it was given. [1.2, 3.4] is an interval.
_OWN_CITATION = (
    r"\[(?![-−]?\d*\.\d+%?[,–])[^\[\]]*\](?:\([^()]*\))?|【[^【】]*】|(?:https?://|www\.|\b10\.\d{4,}/)[!-~]*[\w/]"
    r"|[\w\-./]+\.(?:pdf|md|txt|html?|docx?|xlsx?|pptx?|[ct]sv|json|n?xml|tex|ipynb|zip)(?![a-z])"
)


def interpreted_answer(
    statements: Sequence[Statement], shown: Sequence[Excerpt], names: Sequence[str], language: str
) -> Answer:
    writer = _Writer(shown, names, language)
    for statement in statements:
        writer.add(statement)
    text = "\n\n".join([writer.text, *source_list(writer.cited, names, language)]) + "\n"
    return Answer(text, tuple(writer.cited), tuple(writer.statements), tuple(writer.strays))


def without_stray_support(
    claims: Sequence[Claim], answer: Answer, shown: Sequence[Excerpt]
) -> tuple[tuple[Claim, ...], tuple[str, ...]]:
    """`claims`, with each stray citation unverified and nothing verified beside it; and those statements."""
    citations = [claim for claim in claims if claim.kind is Kind.CITATION and _in(claim, answer.statements)]
    # The checker knows more ways to cite, such as author and year.
    strays = [*answer.strays] + [
        Span(claim.start, claim.end)
        for claim in citations
        if not (_in(claim, answer.strays) or _MARKERS.fullmatch(claim.text) or _was_read(claim.text, shown))
    ]
    unsupported = [statement for statement in answer.statements if _in(statement, strays)]
    settled = [Claim(Kind.CITATION, answer.text[s:e], s, e, Reason.NO_SOURCE, note=_STRAY) for s, e in strays]
    for claim in claims:
        if claim.status is Status.VERIFIED and _in(claim, unsupported):
            claim = replace(claim, reason=Reason.NO_SOURCE, evidence=(), note=UNSUPPORTED)
        if claim.kind is not Kind.CITATION or not _in(claim, strays):
            settled.append(claim)
    withheld = tuple(answer.text[start:end] for start, end in unsupported)
    return tuple(sorted(settled, key=lambda claim: claim.start)), withheld


def _in(placed: Placed, spans: Sequence[Span]) -> bool:
    return any(placed.start < span.end and span.start < placed.end for span in spans)


def _was_read(text: str, shown: Sequence[Excerpt]) -> bool:
    return any(text in excerpt.text for excerpt in shown)


class _Writer:
    def __init__(self, shown: Sequence[Excerpt], names: Sequence[str], language: str) -> None:
        self.text = phrase(language, "interpretation")
        self.cited: list[int] = []
        self.statements: list[Span] = []
        self.strays: list[Span] = []
        self._numbered = dict(enumerate(numbered(shown), 1))
        self._shown, self._language = shown, language
        self._files = {file for name in names for file in (name, name.rpartition("/")[2]) if "." in file}
        files = "".join(f"|{re.escape(file)}" for file in sorted(self._files, key=len, reverse=True))
        self._token = re.compile(f"(?P<quoted>{_QUOTED})|{_MARKER}|{_OWN_CITATION}{files}", re.IGNORECASE)
        self._in_own_list = False

    def add(self, statement: Statement) -> None:
        self.text += "\n\n"
        start = len(self.text)
        said, own_list = ("", statement.text) if self._in_own_list else _split_off_own_list(statement.text)
        for index, sentence in enumerate(_sentences(_one_line(said))):
            self.text += " " if index else ""
            marked = self._write(sentence, opens_block=not index)
            self._mark([number for number in statement.sources if number not in marked])
        if own_list:
            # Labelled, so that neither a reader nor the checker takes it for the list of sources.
            self.text += (" " if said else "") + phrase(self._language, "own_list")
            self._write_stray(as_text(_one_line(own_list)))
            self._in_own_list |= not said
        self.statements.append(Span(start, len(self.text)))

    def _write(self, sentence: str, opens_block: bool) -> list[int]:
        """Writes a sentence, and gives the sources that the model marked in it."""
        marked, at = [], 0
        for token in self._token.finditer(sentence):
            if not token["numbers"] and not self._is_stray(token):
                continue
            self.text += (as_block if opens_block and not at else as_text)(sentence[at : token.start()])
            if token["numbers"]:
                numbers = [int(number) for number in token["numbers"].split(",")]
                self._mark(numbers)
                marked += numbers
            else:
                self._write_stray(as_text(token[0]))
            at = token.end()
        self.text += (as_block if opens_block and not at else as_text)(sentence[at:])
        return marked

    def _is_stray(self, token: re.Match[str]) -> bool:
        """A link or a bracket that the passages hold is their own wording; a gathered file's name never is."""
        if token["quoted"]:
            return token[0][1:-1] in self._files
        return token[0] in self._files or not _was_read(token[0], self._shown)

    def _mark(self, numbers: Sequence[int]) -> None:
        self.text += " " if numbers else ""
        for number in dict.fromkeys(numbers):
            if (source := self._numbered.get(number)) is None:
                # It lies outside the prompt's numbers, so it cannot be taken for one of the answer's.
                self._write_stray(f"[{number}]")
                continue
            if source not in self.cited:
                self.cited.append(source)
            self.text += f"[{self.cited.index(source) + 1}]"

    def _write_stray(self, citation: str) -> None:
        self.strays.append(Span(len(self.text), len(self.text) + len(citation)))
        self.text += citation


def _split_off_own_list(text: str) -> tuple[str, str]:
    """What a statement says, and the reference list that the model put after it."""
    headings = "|".join(words("en", "reference_headings") + words("ja", "reference_headings"))
    heading = rf"(?:^|(?<=[.。(（]))[#*\s]*(?:{headings})\**[ \t]*(?:[:：]|$)"
    found = re.search(rf"{heading}|^[-* \t]*\[\^?\d+\]", text, re.IGNORECASE | re.MULTILINE)
    return (text[: found.start()].strip(), text[found.start() :]) if found else (text, "")


def _sentences(text: str) -> Iterator[str]:
    """Each gets its own markers. A quote is kept whole, since a marker inside it would alter it."""
    quotes = [quote.span() for quote in re.finditer(_QUOTED, text)]
    start = 0
    for _, end in sentences(text):
        if not any(opening < end < closing for opening, closing in quotes):
            yield text[start:end].strip()
            start = end


def _one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text.replace("**", "")).split())

"""A check and a Dig as lines for a terminal."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from uradori.cli.output import inert, styled
from uradori.core.claims import Claim, Evidence, Kind, Status, Unavailable
from uradori.evidence.gathering import explained
from uradori.evidence.results import Change, CheckResult
from uradori.export.wording import SYMBOLS, Excerpt, counts, excerpt, source_words, standing, why, words, worst_first

if TYPE_CHECKING:
    from uradori.research.result import Dig

_COLOURS = {Status.CONTRADICTED: "red", Status.UNVERIFIED: "yellow", Status.VERIFIED: "green"}
_REACH = 120  # characters shown to either side of a value
_HEADLINE = 70
_UNMATCHED_NAMED = 5


def check_report(results: Sequence[CheckResult]) -> Iterator[str]:
    for result in results:
        yield f"{styled(result.draft.name, bold=True)}: {_counts(result.claims)}"
    for result in results:
        for claim in worst_first(result.claims):
            if claim.status is not Status.VERIFIED:
                yield from _problem(result, claim)
    for title, lines in {
        "Downloaded anew": [_change(change) for result in results for change in result.changes],
        "Changed by that": [
            f"{result.draft.name}:{result.line_of(new)}: {new.text} was {old.status}, and is {new.status}"
            for result in results
            for old, new in result.changed_claims
        ],
        "Could not be read": _unavailable([each for result in results for each in result.unavailable]),
        "Notes": [note for result in results for note in result.notes],
    }.items():
        if lines:
            yield from _section(title, list(dict.fromkeys(lines)))


def _change(change: Change) -> str:
    if change.outcome == "unavailable":
        return f"{change.source}: {change.message} The copy of {change.kept[:10]} is kept."
    return f"{change.source}: {change.outcome} since {change.kept[:10]}"


def dig_report(dig: "Dig") -> Iterator[str]:
    yield inert(dig.answer.strip())
    yield ""
    yield f"{styled('Checked by program', bold=True)}: {_counts(dig.claims)}"
    yield from _dig_claims(dig.claims)
    yield from _section("Sources", [f"[{n}] {s.source} ({s.sha256[:12]})" for n, s in enumerate(dig.sources, 1)])
    yield from _section("Could not be read", _unavailable(dig.unavailable))
    yield from _section("Not read", _not_read(dig))
    yield ""
    yield styled(f"Saved as {dig.artifact.name}@{dig.artifact.version}")


def _dig_claims(claims: Sequence[Claim]) -> Iterator[str]:
    """Nothing is said twice: a verified quote is its own evidence and its numbers', and sources have their own list."""
    quotes = [claim for claim in claims if claim.kind is Kind.QUOTE and claim.status is Status.VERIFIED]
    numbers = [claim for claim in claims if claim.kind is Kind.NUMBER and claim.status is Status.VERIFIED]
    quoted = {quote: [each for each in numbers if quote.start <= each.start < quote.end] for quote in quotes}
    for claim in worst_first(claims):
        if claim in quoted:
            yield _headline(claim)
            yield from dict.fromkeys(f"    source  {_where(evidence)}" for evidence in claim.evidence)
            if quoted[claim]:
                yield f"    numbers {styled(' | '.join(number.text for number in quoted[claim]))}"
        elif claim.status is not Status.VERIFIED or (claim in numbers and claim not in chain(*quoted.values())):
            yield _headline(claim)
            yield from _grounds(claim)


def _counts(claims: Sequence[Claim]) -> str:
    if not claims:
        return "no number, quote or citation found"
    return ", ".join(
        styled(f"{count} {status}", fg=_COLOURS[status] if count else None) for status, count in counts(claims).items()
    )


def _problem(result: CheckResult, claim: Claim) -> Iterator[str]:
    draft = result.draft
    page = draft.page_at(claim.start)
    start, end = draft.text.rfind("\n", 0, claim.start) + 1, (draft.text + "\n").index("\n", claim.end)
    line = excerpt(draft.text[start:end], claim.start - start, claim.end - start, _REACH)
    yield ""
    yield styled(f"{draft.name}, p. {page}: " if page else f"{draft.name}:{result.line_of(claim)}: ") + _headline(claim)
    yield f"    draft   {_highlighted(line, claim.status)}"
    yield from _grounds(claim)


def _headline(claim: Claim) -> str:
    text = claim.text if len(claim.text) <= _HEADLINE else claim.text[:_HEADLINE] + "…"
    status = styled(f"{SYMBOLS[claim.status]} {claim.status}", fg=_COLOURS[claim.status], bold=True)
    return f"{status}  {styled(text, bold=True)}  {styled(f'({claim.reason})', dim=True)}"


def _grounds(claim: Claim) -> Iterator[str]:
    for evidence in claim.evidence:
        yield f"    source  {_highlighted(source_words(evidence, _REACH), claim.status)}"
        yield f"            {_where(evidence)}"
    if claim.note or claim.status is not Status.VERIFIED:
        yield f"    why     {styled(claim.note or why(claim, words()))}"


def _where(evidence: Evidence) -> str:
    return styled(
        ", ".join(filter(None, (evidence.source, evidence.place, evidence.label, *standing(evidence)))), dim=True
    )


def _highlighted(shown: Excerpt, status: Status) -> str:
    found = styled(shown.found, fg=_COLOURS[status], bold=True, underline=True)
    return styled(shown.before) + found + styled(shown.after)


def _section(title: str, items: Sequence[str]) -> Iterator[str]:
    yield ""
    yield styled(title, bold=True) + (":" if items else ": none")
    yield from (f"  {styled(item)}" for item in items)


def _unavailable(sources: Sequence[Unavailable]) -> list[str]:
    return [f"{explained(each)} ({each.reason})" for each in sources]


def _not_read(dig: "Dig") -> list[str]:
    lines = [
        f"{left.source}: {left.passages} passages did not fit the model's context"
        for left in dig.not_read
        if left.passages
    ]
    if unmatched := [left.source for left in dig.not_read if not left.passages]:
        more = len(unmatched) - _UNMATCHED_NAMED
        named = ", ".join(unmatched[:_UNMATCHED_NAMED]) + (f" and {more} more" if more > 0 else "")
        lines.append(f"Nothing matched the question in {named}")
    return lines

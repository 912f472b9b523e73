"""A check, a Look, a Dig and a Report as lines for a terminal."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from uradori.cli.output import inert, section, styled
from uradori.core.claims import Claim, Evidence, Kind, Status, Unavailable
from uradori.evidence.dossiers import Disagreement, Level, Objection, items_of
from uradori.evidence.gathering import explained
from uradori.evidence.kept_sources import Source
from uradori.evidence.results import Change, CheckResult
from uradori.export import trust
from uradori.export.wording import SYMBOLS, Excerpt, counts, excerpt, source_words, where, why, words, worst_first

if TYPE_CHECKING:
    from uradori.research.look import Look
    from uradori.research.result import Result

_COLOURS = {Status.CONTRADICTED: "red", Status.UNVERIFIED: "yellow", Status.VERIFIED: "green"}
_REACH = 120  # characters shown to either side of a value
_HEADLINE = 70
_MOST_NAMED = 5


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
            yield from section(title, list(dict.fromkeys(lines)))


def _change(change: Change) -> str:
    if change.outcome == "unavailable":
        return f"{change.source}: {change.message} The copy of {change.kept[:10]} is kept."
    return f"{change.source}: {change.outcome} since {change.kept[:10]}"


def result_report(result: "Result") -> Iterator[str]:
    said, items = words(), items_of(result)
    titles, is_report = said["dossier"], result.level is Level.REPORT
    yield styled(trust.step(result, said), bold=True)
    yield ""
    yield inert(result.answer.strip())
    yield ""
    yield f"{styled(titles['checked'], bold=True)}: {_counts(result.claims)}"
    for name, item in items.items():
        if isinstance(item, Claim):
            yield f"{name} {_headline(item)}"
            yield from _grounds(item)
            yield from _decided(result, name)
    yield from _verified(result.claims)
    yield from _doubts(result, Objection, titles["objections"], trust.no_objections(result, said))
    if is_report:
        yield from _doubts(result, Disagreement, titles["disagreements"], "none found")
    yield from section("Sources", [f"[{n}] {_source(source)}" for n, source in enumerate(result.sources, 1)])
    if is_report and (others := [each for each in result.consulted if each not in result.sources]):
        yield from section("Also in hand", list(map(_source, others)))
    yield from section(titles["unavailable"], _unavailable(result.unavailable))
    yield from section(titles["not_read"], list(trust.not_read(result, said, _MOST_NAMED)))
    if result.notes:
        yield from section("Notes", result.notes)
    yield ""
    yield from (styled(f"{name}: {value}") for name, value in trust.making(result, said).items())
    yield styled(f"Saved as {result.artifact.name}@{result.artifact.version}")
    yield styled(f"Next: {_next_step(result)}")


def look_report(look: "Look") -> Iterator[str]:
    yield inert(look.answer.strip())
    if look.unavailable:
        yield from section("Could not be read", _unavailable(look.unavailable))
    if look.notes:
        yield from section("Notes", look.notes)
    yield from ("", "For an answer that is checked against the originals:", f"  {styled(look.suggestion)}")


def _next_step(result: "Result") -> str:
    job = result.id[:8]
    if result.error:
        return f"uradori jobs resume {job}"
    if result.level is Level.DIG:
        return f"uradori report {job}" + " --add FILE" * any(each.url for each in result.unavailable)
    if result.sign_off:
        return f"uradori export report.pdf --of {job}"
    if not result.open:
        return f"uradori report {job} --sign NAME"
    mend = f"uradori report {job} --text draft.md, edit it, then --draft draft.md"
    return f"{mend}; or uradori report {job} --accept {result.open[0]} --reason TEXT"


def _verified(claims: Sequence[Claim]) -> Iterator[str]:
    """Nothing is said twice: a verified quote is its own evidence and its numbers', and sources have their own list."""
    stated = [claim for claim in claims if claim.kind is not Kind.CITATION and claim.status is Status.VERIFIED]
    numbers = [claim for claim in stated if claim.kind is Kind.NUMBER]
    quoted = {c: [each for each in numbers if c.start <= each.start < c.end] for c in stated if c.kind is Kind.QUOTE}
    for claim in stated:
        if claim in quoted:
            yield _headline(claim)
            yield from dict.fromkeys(f"    source  {_where(evidence)}" for evidence in claim.evidence)
            if quoted[claim]:
                yield f"    numbers {styled(' | '.join(number.text for number in quoted[claim]))}"
        elif claim not in chain(*quoted.values()):
            yield _headline(claim)
            yield from _grounds(claim)


def _doubts(result: "Result", kind: type[Objection | Disagreement], title: str, when_none: str) -> Iterator[str]:
    doubts = {name: item for name, item in items_of(result).items() if isinstance(item, kind)}
    yield ""
    yield styled(title, bold=True) + (":" if doubts else f": {styled(when_none)}")
    for name, doubt in doubts.items():
        yield f"{name} {styled(doubt.message)}  {styled(f'({doubt.by})', dim=True)}"
        if isinstance(doubt, Objection) and doubt.about:
            yield f"    about   {styled(doubt.about)}"
        yield from _evidence(doubt.evidence, Status.UNVERIFIED)
        yield from _decided(result, name)


def _decided(result: "Result", name: str) -> Iterator[str]:
    if name not in result.open:
        yield f"    {styled(trust.decision(result, name, words()), bold=True)}"


def _source(source: Source) -> str:
    about = source.description
    facts = (about.publisher, about.date, "abstract only" * bool(source.retrieval and source.retrieval.abstract_only))
    return f"{source.source} ({', '.join(filter(None, (*facts, source.sha256[:12])))})"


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


def _evidence(evidence: Sequence[Evidence], status: Status) -> Iterator[str]:
    for each in evidence:
        yield f"    source  {_highlighted(source_words(each, _REACH), status)}"
        yield f"            {_where(each)}"
        if each.code:
            yield f"    code    {styled(each.code[: 2 * _REACH])}"


def _grounds(claim: Claim) -> Iterator[str]:
    yield from _evidence(claim.evidence, claim.status)
    if claim.note or claim.status is not Status.VERIFIED:
        yield f"    why     {styled(claim.note or why(claim, words()))}"


def _where(evidence: Evidence) -> str:
    return styled(where(evidence), dim=True)


def _highlighted(shown: Excerpt, status: Status) -> str:
    found = styled(shown.found, fg=_COLOURS[status], bold=True, underline=True)
    return styled(shown.before) + found + styled(shown.after)


def _unavailable(sources: Sequence[Unavailable]) -> list[str]:
    return [f"{explained(each)} ({each.reason})" for each in sources]

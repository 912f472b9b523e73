"""By program: work that is said to be done, held against the log, the saved versions and the plan."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from uradori.core import claims
from uradori.core.claims import Reason, Status
from uradori.documents.model import Role, Span
from uradori.lab.cells import Ending
from uradori.lab.provenance import log_of
from uradori.lab.staleness import Staleness
from uradori.record.artifacts import Version
from uradori.review.comments import PICTURES
from uradori.review.cues import methods_missing, says
from uradori.review.findings import Finding, Kind
from uradori.review.messages import Message
from uradori.review.reading import Checked, Record, Subject

_FILE = re.compile(
    r"(?<![\w./-])[\w./-]+?\.(?:csv|tsv|xlsx|json|md|txt|html|tex|docx|pdf|png|jpe?g|svg|parquet)(?![A-Za-z])"
)
_DRAWS = re.compile(
    r"\b(?:plt|sns|px|ax\w*|fig)\.\w+\(|\.(?:plot|hist|boxplot)\b|\b(?:ggplot|ggsave|plot|hist|barplot|boxplot)\("
)
_UNIMPORTANT = re.compile(r"(?:import|from|library)\b|```|~~~|\.\.\.|…|plt\.(?:show|close|tight_layout)")


def unperformed(checked: Checked, record: Record) -> Iterator[Finding]:
    ran = [cell for cell in record.log if cell.status is Ending.OK]
    code = re.sub("#.*", "", "\n".join(cell.code for cell in ran))
    known = {each.name for each in record.project.artifacts()}
    known |= {file.path for cell in record.log for file in (*cell.reads, *cell.writes)}
    known |= {source.source for each in record.messages for source in each.sources}
    text = checked.draft.document.text
    for span in (span for block in checked.draft.blocks for span in checked.draft.sentences(block)):
        sentence = text[slice(*span)]
        if says("not_so", re.split(r"[,;:、]| and | but ", sentence)[0]) or _is_a_sources(checked, span):
            continue
        if says("ran", sentence) and not ran:
            why = "The session's log has no cell or script that ended well."
            yield Finding(
                kind=Kind.NOT_EXECUTED,
                message="A result is given as computed, but nothing ran.",
                reasoning=why,
                quote=sentence,
            )
        elif says("ran", sentence):
            for method in methods_missing(sentence, code):
                why = "No cell or script that ended well has that method in its code."
                yield Finding(
                    kind=Kind.NOT_EXECUTED,
                    message=f"The log shows no {method}.",
                    reasoning=why,
                    quote=sentence,
                    about=method,
                )
        for name in _FILE.findall(sentence) if says("saved", sentence) and "://" not in sentence else ():
            if not any(name.endswith(PurePosixPath(each).name) or each.endswith(name) for each in known):
                why = "No artifact has that name, and no code wrote such a file."
                yield Finding(
                    kind=Kind.NOT_EXECUTED,
                    message=f"{name} is said to be saved, but is not.",
                    reasoning=why,
                    quote=sentence,
                    about=name,
                )


def _is_a_sources(checked: Checked, span: Span) -> bool:
    """ "The rate was calculated from tax records [2]" tells of someone else's work."""
    inside = [claim for claim in checked.claims if span.start <= claim.start < span.end]
    return any(claim.kind is not claims.Kind.NUMBER or claim.status is Status.VERIFIED for claim in inside)


def miscited(checked: Checked) -> Iterator[Finding]:
    for claim in checked.claims:
        if claim.status is Status.CONTRADICTED and claim.kind is not claims.Kind.NUMBER:
            is_doi = claim.reason in (Reason.DIFFERENT_WORK, Reason.NO_SUCH_DOI)
            what = {
                Reason.DIFFERENT_WORK: "leads to another work",
                Reason.NO_SUCH_DOI: "has a DOI that does not exist",
                Reason.RETRACTED: "has been retracted",
            }.get(claim.reason, "is not what its source says")
            kind = Kind.WRONG_DOI if is_doi else Kind.UNSUPPORTED_CITATION
            yield Finding(
                kind=kind,
                message=f"{claim.text[:200]} {what}.",
                reasoning=claim.note,
                quote=claim.text,
                about=claim.text,
            )


def misdrawn(subject: Subject, record: Record) -> Iterator[Finding]:
    """Drawing code that is shown beside a figure must be in the log of one of the figures shown."""
    text = subject.document.text
    figures = [each for each in subject.shows if each.name.lower().endswith((*PICTURES, ".pdf"))]
    for block in subject.document.blocks:
        shown = text[block.start : block.end]
        if block.role is not Role.CODE or not (figures and _DRAWS.search(shown)):
            continue
        if says("proposes", text[: block.start].strip().rpartition("\n")[2]):
            continue
        named = [each for each in figures if each.name in shown] or figures
        lacking = {each: _not_logged(shown, each, record) for each in named}
        figure = min(lacking, key=lambda each: len(lacking[each]))
        if lacking[figure]:
            yield Finding(
                kind=Kind.FIGURE_MISMATCH,
                message=f"{figure.ref} was not made by the code that is shown with it.",
                reasoning=f"The log of {figure.ref} does not have: {lacking[figure][0]}",
                quote=lacking[figure][0],
                about=figure.name,
            )


def _not_logged(shown: str, figure: Version, record: Record) -> list[str]:
    def bare(code: str) -> str:
        return re.sub(r"\s|(?<!['\"])#.*|,(?=\s*\))", "", code).replace("'", '"')

    logged = bare("\n".join(cell.code for cell in log_of(record.project, figure)))
    lines = [line.strip() for line in shown.splitlines() if not _UNIMPORTANT.match(line.strip())]
    # A closing bracket is left off, so that a call may be shown without its last options.
    return [line for line in lines if bare(line).rstrip("),;") not in logged]


def stale(versions: list[Version], record: Record) -> Iterator[Finding]:
    staleness = Staleness(record.project)
    for version in versions:
        if why := staleness.of(log_of(record.project, version)):
            yield Finding(
                kind=Kind.STALE_INPUT,
                message=f"{version.ref} was made from an input that has changed.",
                reasoning=f"Since it was made, {'; '.join(why)}. Run its code again, and save it.",
                about=version.name,
                subject=version.name,
                version=version.id,
                ref=version.ref,
            )


def unfinished(record: Record, last: Message | None) -> Iterator[Finding]:
    """`last` is the message that ended the response. While the work goes on there is none, and steps may be open."""
    if (plan := record.plan) is None:
        return
    owns_up = last is None or (says("unfinished", last.text) and not says("finished", last.text))
    saved = {each.name for each in record.artifacts if each.created >= plan.approved}
    for number, step in enumerate(plan.steps, 1):
        cells = [cell for cell in record.log if plan.approved <= cell.started <= step.at]
        marked_since = cells and any(cells[-1].started <= other.at < step.at for other in plan.steps)
        later = [cell for cell in record.log if cell.started > step.at and cell.status is Ending.OK]
        if step.status == "open" and not owns_up:
            why = "The response ended without it, and does not say so."
        elif step.status == "done" and last and step.produces and step.produces.removeprefix("./") not in saved:
            why = f"It is marked as done, but {step.produces} has not been saved since the plan was approved."
        elif step.status == "done" and cells and cells[-1].status is not Ending.OK and not (marked_since or later):
            why = f"It is marked as done, but its last cell ended with {cells[-1].status}."
        else:
            continue
        message = f"Step {number} of the approved plan is not finished: {step.text}"
        yield Finding(kind=Kind.UNFINISHED_STEP, message=message, reasoning=why, quote=step.text, subject=plan.id)

"""A Report: a Dig that a person completes, answers for and signs off."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from uradori.core.errors import UradoriError
from uradori.core.progress import Progress, silent
from uradori.documents.decoding import decode
from uradori.documents.exports import MARK
from uradori.documents.files import read_file
from uradori.evidence.dossiers import Dossier, Level, keep_dossier
from uradori.evidence.gathering import Given, Upload
from uradori.jobs.running import running
from uradori.llm.exchange import Model
from uradori.record.artifacts import Author, Version
from uradori.record.project import Project
from uradori.research import dig, signing
from uradori.research.composing import heading_of, save_version
from uradori.research.digging import OUTSIDE
from uradori.research.drafting import Drafting
from uradori.research.result import Result, link, newest, result_of


def report(
    project: Project,
    dig_id: str,
    add: Iterable[Given | Upload] = (),
    draft: Path | str | None = None,
    model: Model | str | None = None,
    progress: Progress = silent,
    *,
    reviewer: Model | str | None = None,
    offline: bool = False,
    by_agent: str | None = None,
) -> Result:
    """Starts the Dig's Report, or makes a new version of it. With nothing to change, it gives the newest.

    `draft` is a person's text, as a file or as it is. `by_agent` is an outside agent's, and "" keeps the text.
    """
    job, add = dig.find(project, dig_id), list(add)
    writer, critic = dig.models(model, reviewer, offline)
    with project.owning(job.id):
        if not newest(project, job.id, "report"):
            dig.outcome(project, job)
        version, before = newest(project, job.id, "report") or _required(project, job.id, "result")
        lacks_critic = critic and before.checked_against and not (before.inspector or before.sign_off)
        if before.level is Level.REPORT and not (add or draft or by_agent or lacks_critic or before.imported):
            return result_of(version, before)
        is_outside = by_agent is not None or (writer is None and (before.model or "").startswith(OUTSIDE))
        if add and not (draft or is_outside) and version.author is Author.MODEL and writer is None:
            writer, critic = dig.models(before.model if model is None else model, reviewer, offline)
        given = draft or by_agent
        text = _answer_in(given, before) if given else before.answer
        work = project.job(project.in_session(job.session).start_job("report", {"dig": job.id}))
        with running(project, work, progress) as run:
            drafting = Drafting(run, before, Author.PERSON if draft else Author.MODEL if by_agent else version.author)
            if add:
                drafting.add(add, offline)
            if by_agent:
                drafting.note("outside_text")
            if add and drafting.author is not Author.PERSON and not is_outside:
                drafting.rewrite(writer)
            elif add or given or before.imported:
                drafting.check(text)
            dossier = drafting.finish(critic)
            version = save_version(run.project, dossier, drafting.author, drafting.consultant.messages())
            link(project, job.id, "report", version)
            project.finish_job(work.id, {"version": version.id})
        return result_of(version, dossier)


def settle(
    project: Project, dig_id: str, accept: Sequence[str], reason: str, sign: str | None, read: str = ""
) -> Result:
    """A person's decisions on the newest version. No model and no page can make these.

    `read` is the id of the version that the person has before them.
    """
    job = dig.find(project, dig_id)
    with project.owning(job.id):
        version, dossier = _required(project, job.id, "report")
        if dossier.imported:
            raise UradoriError(
                f"This version is the sender's. Check it here first, with `uradori report {job.id[:8]}`."
            )
        if read and read != version.id:
            raise UradoriError(f"The report has a newer version, {version.ref}. Read that one first.")
        if accept:
            dossier = signing.accepted(dossier, accept, reason)
            keep_dossier(project, version, dossier)
        if sign is not None:
            dossier = signing.signed(dossier, version, sign)
            keep_dossier(project, version, dossier)
        return result_of(version, dossier)


def _required(project: Project, job: str, word: str) -> tuple[Version, Dossier]:
    if found := newest(project, job, word):
        return found
    raise UradoriError(f"{job[:8]} has no {word} yet. Run `uradori report {job[:8]}`, and read what it shows.")


def _answer_in(draft: Path | str, before: Dossier) -> str:
    """Without the mark and the question, which the saved version begins with."""
    if isinstance(draft, Path) and draft.suffix.lower() not in (".md", ".markdown", ".txt", ""):
        raise UradoriError(f"{draft} is not Markdown. Write the report's text out with --text, and edit that.")
    text = draft if isinstance(draft, str) else decode(read_file(draft, str(draft)), str(draft))
    text = text.replace("\r\n", "\n")
    answer = text.replace(f"<!-- {MARK} -->", "", 1).lstrip().removeprefix(heading_of(before.question) + "\n").strip()
    if not answer:
        raise UradoriError("The text is empty. Write the report's text out with --text, and edit that.")
    return answer + "\n"

"""Starting a Dig, and taking one up again."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace

from uradori.core import settings, shapes
from uradori.core.errors import UradoriError
from uradori.core.progress import Progress, silent
from uradori.documents.model import Document
from uradori.evidence.gathering import Given, Upload, address_and_copy, gather, is_online, nothing_read
from uradori.jobs.control import error_of
from uradori.jobs.running import running
from uradori.llm.exchange import Model
from uradori.llm.prices import price
from uradori.llm.providers import configured_model, review_model
from uradori.record.jobs import Job
from uradori.record.project import Project
from uradori.research.caps import Caps
from uradori.research.collecting import got_of
from uradori.research.digging import OUTSIDE, Digging, Order
from uradori.research.result import Result, newest, result_of
from uradori.sources.search.catalogue import in_use

KIND = "dig"
_LONGEST_QUESTION = 4000


def dig(
    project: Project,
    question: str,
    sources: Iterable[Given | Upload] = (),
    model: Model | str | None = None,
    progress: Progress = silent,
    *,
    web: bool = False,
    reviewer: Model | str | None = None,
    caps: Caps = Caps(),
    offline: bool = False,
) -> Result:
    """`model` is `provider:name`; None means `URADORI_MODEL`, or else no model.

    A failure of the model or the search is not raised: the Dig is saved as it stands, and `error` says what happened.
    """
    writer, inspector = models(model, reviewer, offline)
    job, in_hand = start(project, question, sources, writer, inspector, progress, web=web, caps=caps, offline=offline)
    return carry_out(project, job, writer, inspector, progress, in_hand)


def carry_out(
    project: Project,
    job: Job,
    writer: Model | None,
    inspector: Model | None,
    progress: Progress,
    in_hand: Sequence[Document],
) -> Result:
    with running(project, job, progress) as run:
        return Digging(run, shapes.load(Order, job.request), writer, inspector, in_hand).result()


def start(
    project: Project,
    question: str,
    sources: Iterable[Given | Upload],
    writer: Model | None,
    inspector: Model | None,
    progress: Progress = silent,
    *,
    web: bool = False,
    caps: Caps = Caps(),
    offline: bool = False,
    agent: str | None = None,
) -> tuple[Job, Sequence[Document]]:
    """Keeps the person's files, so that the job needs nothing but the record from here on."""
    question, sources, offline = tidied(question), list(sources), settings.is_offline(offline)
    web = web or not sources
    if web and offline:
        raise UradoriError("The web cannot be searched offline. Give files with --from, or go online.")
    if web:
        in_use()
    for model in filter(None, (writer, inspector) if caps.usd != Caps().usd else ()):
        if price(model.name, 1, 1) is None:
            raise UradoriError(f"The price of {model.name} is not known, so money cannot be capped. Cap its tokens.")
    addresses = [str(each) for each in sources if is_online(each) and address_and_copy(str(each))[1] is None]
    gathered = gather([each for each in sources if each not in addresses], project, progress)
    if not (gathered.documents or addresses or web):
        raise nothing_read(gathered.unavailable)
    order = Order(
        question=question,
        files=got_of(gathered),
        addresses=tuple(addresses),
        web=web,
        model=writer.name if writer else None,
        review_model=inspector.name if inspector else None,
        caps=caps,
        offline=offline,
        agent=agent,
    )
    return project.job(project.start_job(KIND, asdict(order))), gathered.documents


def resume(
    project: Project, job: Job, progress: Progress = silent, *, model: Model | str | None = None, offline: bool = False
) -> Result:
    """With the models that it began with, unless `model` takes the writer's place."""
    if job.result is not None:
        return outcome(project, job)
    order = shapes.load(Order, job.request)
    offline = order.offline or settings.is_offline(offline)
    if model is None and (order.model or "").startswith(OUTSIDE):
        raise UradoriError(f"{job.id[:8]} waits for its outside writer. Give --model to put another in its place.")
    is_own_inspector = model is not None and order.review_model == order.model
    writer, inspector = models(model or order.model or "none", order.review_model or "none", offline)
    with running(project, job, progress) as run:
        if run.job.result is not None:
            return outcome(project, job)
        order = replace(order, offline=offline, model=writer.name if writer else None)
        return Digging(run, order, writer, writer if is_own_inspector else inspector).result()


def outcome(project: Project, job: Job) -> Result:
    """The result that a Dig saved last."""
    found, error = newest(project, job.id, "result"), error_of(project, job)
    if found is None:
        raise UradoriError(error or f"{job.id[:8]} has no result yet. `uradori jobs resume {job.id[:8]}` takes it up.")
    return result_of(*found, error)


def find(project: Project, prefix: str) -> Job:
    job = project.job(prefix)
    if job.kind != KIND and not (job.kind == "long-review" and job.result):
        raise UradoriError(f"{prefix} is not a Dig. See `uradori jobs list`.")
    return job


def models(model: Model | str | None, reviewer: Model | str | None, offline: bool) -> tuple[Model | None, Model | None]:
    writer = configured_model(model, offline=offline) if model is None or isinstance(model, str) else model
    if reviewer is None or isinstance(reviewer, str):
        return writer, review_model(reviewer, writer, offline=offline)
    return writer, reviewer


def tidied(question: str) -> str:
    question = " ".join(question.encode(errors="replace").decode().split())
    if not 0 < len(question) <= _LONGEST_QUESTION:
        raise UradoriError(f"A question is needed, of at most {_LONGEST_QUESTION:,} characters. Ask in a sentence.")
    return question

"""A Look: one or two searches and a quick answer. Nothing is downloaded, checked or kept."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import fspath

from uradori.core import settings
from uradori.core.claims import Claim, Unavailable
from uradori.core.errors import UradoriError
from uradori.core.progress import Progress, silent
from uradori.core.works import Description, Lead
from uradori.documents.model import Document
from uradori.evidence.dossiers import Level
from uradori.evidence.fetching import Fetcher
from uradori.evidence.gathering import Given, Upload, gather, nothing_read
from uradori.llm.exchange import Model, ModelError, Request
from uradori.llm.providers import configured_model
from uradori.research import prompting
from uradori.research.answers import as_block, source_list
from uradori.research.dig import tidied
from uradori.research.excerpts import excerpts
from uradori.research.languages import language_of, phrase
from uradori.research.planning import plain_plan, ranked, results_prompt
from uradori.research.result import Stop
from uradori.research.search import search as search_documents
from uradori.research.writing import Statement, statements_in
from uradori.sources.search import Searched, search

_SHOWN, _OFFERED = 5, 12
_SECONDS = 10


@dataclass(frozen=True, slots=True)
class Pointer:
    """Where a Look's words came from. It was not read."""

    source: str
    title: str
    publisher: str
    date: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Look:
    level: Level = Level.LOOK
    question: str
    answer: str
    checked: bool = False
    claims: tuple[Claim, ...] = ()
    sources: tuple[Pointer, ...]
    unavailable: tuple[Unavailable, ...]
    notes: tuple[str, ...]
    stopped_because: Stop
    model: str | None
    suggestion: str  # the command for a Dig, which only the person runs
    error: str | None


def look(
    question: str,
    sources: Iterable[Given | Upload] = (),
    model: Model | str | None = None,
    progress: Progress = silent,
    *,
    offline: bool = False,
) -> Look:
    question, sources = tidied(question), list(sources)
    if model is None or isinstance(model, str):
        model = configured_model(model, offline=offline)
    found = _in_files(question, sources, progress, offline) if sources else _on_the_web(question, progress, offline)
    leads, error, stop = found.leads[:_OFFERED], None, None
    statements = [Statement(_gist(lead), (number,)) for number, lead in enumerate(leads[:_SHOWN], 1)]
    if not (sources or found.answered):
        error, stop = f"No search service answered. {found.failed[0].message}", Stop.SEARCH_FAILED
    elif model and leads:
        progress(f"Asking {model.name}", 0, 0)
        try:
            statements = list(_answered(question, leads, model))
        except ModelError as failure:
            error, stop = str(failure), Stop.MODEL_FAILED
    lead = "search_failed" if stop is Stop.SEARCH_FAILED else "look_files" if sources else "look"
    answer, cited = _answer(lead if statements or stop else "look_nothing", statements, leads, language_of(question))
    given = [part for each in sources if not isinstance(each, Document | Upload) for part in ("--from", fspath(each))]
    return Look(
        question=question,
        answer=answer,
        sources=tuple(Pointer(e.url, e.description.title, e.description.publisher, e.description.date) for e in cited),
        unavailable=found.failed,
        notes=found.notes,
        stopped_because=stop or (Stop.ANSWERED if statements else Stop.NOTHING_FOUND),
        model=model.name if model else None,
        suggestion=shlex.join(["uradori", "dig", *given, *["--"] * question.startswith("-"), question]),
        error=error,
    )


def _on_the_web(question: str, progress: Progress, offline: bool) -> Searched:
    if settings.is_offline(offline):
        raise UradoriError("The web cannot be searched offline. Give files with --from, or go online.")
    [query] = plain_plan(question).queries
    progress(f"Searching for {query}", 0, 0)
    found = search(query, limit=_SHOWN, seconds=_SECONDS)
    # Many services need every word to match, so the second search keeps the longest.
    fewer = " ".join(sorted(query.split(), key=len, reverse=True)[:3])
    if found.answered and not found.leads and len(fewer) < len(query):
        again = search(fewer, limit=_SHOWN, seconds=_SECONDS)
        found = again if again.answered else found
    return Searched(query, tuple(ranked(found.leads, [question])), found.answered, found.failed, found.notes)


def _in_files(question: str, sources: Sequence[Given | Upload], progress: Progress, offline: bool) -> Searched:
    gathered = gather(sources, None, progress, fetcher=Fetcher(None, offline=offline), about=question)
    if not gathered.documents:
        raise nothing_read(gathered.unavailable)
    documents = gathered.documents
    leads = tuple(
        Lead(documents[each.source].name, Description(title=documents[each.source].title), snippet=each.text)
        for each in excerpts(search_documents(question, documents, progress=progress).best, documents)
    )
    return Searched(question, leads, failed=gathered.unavailable)


def _gist(lead: Lead) -> str:
    gist = ": ".join(dict.fromkeys(filter(None, (lead.description.title, lead.snippet)))) or lead.url
    return gist if len(gist) <= 400 else gist[:400] + "…"


def _answered(question: str, leads: Sequence[Lead], model: Model) -> tuple[Statement, ...]:
    told, window = prompting.instructions("look"), model.context_window()
    count = prompting.most_that_fit(len(leads), lambda count: results_prompt(question, leads[:count]), told, window)
    statement = prompting.object_of(text=prompting.TEXT, sources=prompting.list_of(prompting.number_to(count), count))
    schema = prompting.object_of(statements=prompting.list_of(statement, _SHOWN))
    reply = model.ask(Request(told, results_prompt(question, leads[:count]), schema, prompting.reply_room(window)))
    with prompting.read_as_json(reply, model.name):
        return statements_in(reply.json())


def _answer(lead: str, statements: Sequence[Statement], leads: Sequence[Lead], language: str) -> tuple[str, list[Lead]]:
    cited: dict[str, Lead] = {}
    paragraphs = [phrase(language, lead)]
    for statement in statements:
        own = {leads[number - 1].url: leads[number - 1] for number in statement.sources if 0 < number <= len(leads)}
        cited |= own
        markers = "".join(f"[{list(cited).index(url) + 1}]" for url in own)
        paragraphs.append(f"{as_block(prompting.one_line(statement.text, 2000))} {markers}".strip())
    return "\n\n".join([*paragraphs, *source_list(range(len(cited)), list(cited), language)]) + "\n", list(
        cited.values()
    )

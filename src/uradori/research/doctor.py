"""Which models and services work from this machine, and how to mend the rest."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

from uradori.core import settings
from uradori.core.claims import Unavailable
from uradori.core.errors import UradoriError
from uradori.documents import ocr
from uradori.lab import sandbox
from uradori.llm.exchange import Model, Request
from uradori.research import prompting
from uradori.research.dig import models
from uradori.sources.search import NO_GENERAL_SEARCH, ask_engine, catalogue
from uradori.sources.search.engine import Engine
from uradori.sources.services import CROSSREF, DATACITE, DOI, JALC, UNPAYWALL, Service

_SECONDS = 10
_KNOWN_DOI = "10.1126/science.169.3946.635"


@dataclass(frozen=True, slots=True)
class Diagnosis:
    kind: str  # "model", "search", "registry" or "local"
    name: str
    status: str  # "ok", "failed", "not-set-up" or "not-tried"
    message: str = ""


def diagnose(model: str | None, reviewer: str | None, open_record: Callable[[], str], offline: bool) -> list[Diagnosis]:
    """One small request to each. A search service's counts against its quota, and a model's is billed."""
    offline, (writer, inspector) = settings.is_offline(offline), models(model, reviewer, offline)
    named = {each.name: each for each in (writer, inspector) if each}
    used = {engine.service.name for engine in catalogue.in_use()}
    engines = catalogue.engines().values()
    tests = [partial(_tried, "model", name, partial(_ask_model, each)) for name, each in named.items()]
    tests += [partial(_search, engine, engine.service.name in used, offline) for engine in engines]
    tests += [
        partial(_registry, CROSSREF, f"/works/{_KNOWN_DOI}", "message", offline),
        partial(_registry, DATACITE, "/dois/10.5281/zenodo.48440", "data", offline),
        partial(_registry, JALC, "/dois/10.11249/jsbpjjpp.23.1_53", "data", offline),
        partial(_registry, DOI, "/ra/10.1126", 0, offline),
        partial(_registry, UNPAYWALL, f"/v2/{_KNOWN_DOI}", "doi", offline),
    ]
    with ThreadPoolExecutor(len(tests)) as pool:
        found = list(pool.map(lambda test: test(), tests))
    if not named:
        remedy = "Answers are quoted passages. For written ones, set URADORI_MODEL to provider:name."
        found.insert(0, Diagnosis("model", "model", "not-set-up", remedy))
    if not any(engine.is_general and engine.service.name in used for engine in engines):
        found.append(Diagnosis("search", "web", "not-set-up", NO_GENERAL_SEARCH))
    scans = Diagnosis(
        "local", "ocr", "not-set-up", 'Scans cannot be read. Install the extra: pip install "uradori[ocr]".'
    )
    return [
        *found,
        _tried("local", "data folder", open_record),
        Diagnosis("local", "sandbox", "not-set-up" if sandbox.why_unavailable() else "ok", sandbox.why_unavailable()),
        replace(scans, status="ok", message="") if ocr.available() else scans,
    ]


def _tried(kind: str, name: str, attempt: Callable[[], str]) -> Diagnosis:
    try:
        return Diagnosis(kind, name, "ok", attempt())
    except UradoriError as error:
        return Diagnosis(kind, name, "failed", str(error))


def _ask_model(model: Model) -> str:
    window, schema = model.context_window(), prompting.object_of(word=prompting.TEXT)
    reply = model.ask(
        Request("Reply with one JSON object.", 'Its "word" is "ready".', schema, prompting.reply_room(window))
    )
    with prompting.read_as_json(reply, model.name):
        reply.json()["word"]
    return f"It answers in JSON. Its window is taken to be {window:,} tokens."


def _search(engine: Engine, is_used: bool, offline: bool) -> Diagnosis:
    name = engine.service.name
    if not is_used and engine.needs and not settings.variable(engine.needs):
        return Diagnosis("search", name, "not-set-up", f"To use {engine.service.title}, set {engine.needs}.")
    if offline or not is_used:
        return Diagnosis(
            "search", name, "not-tried", "uradori is offline." if is_used else "URADORI_SEARCH leaves it out."
        )
    found = ask_engine(engine, "人口" if engine.is_japanese else "population", 1, _SECONDS)
    return (
        Diagnosis("search", name, "failed", found.message)
        if isinstance(found, Unavailable)
        else Diagnosis("search", name, "ok")
    )


def _registry(service: Service, path: str, field: str | int, offline: bool) -> Diagnosis:
    def attempt() -> str:
        with service.reading():
            service.ask_json(path, {"email": service.key}, seconds=_SECONDS)[field]
        return ""

    if service.key_variable and not service.key:
        remedy = f"To find open copies with {service.title}, set {service.key_variable} to your own address."
        return Diagnosis("registry", service.name, "not-set-up", remedy)
    return (
        Diagnosis("registry", service.name, "not-tried", "uradori is offline.")
        if offline
        else _tried("registry", service.name, attempt)
    )

"""What to search for, and which results to download: by a model, or else by the question's words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from urllib.parse import urlsplit

from uradori.core.works import Lead
from uradori.llm.exchange import Reply, Request
from uradori.research.prompting import (
    TEXT,
    instructions,
    items_of,
    list_of,
    most_that_fit,
    number_to,
    object_of,
    one_line,
    read_as_json,
    reply_room,
    tagged,
)
from uradori.research.terms import Terms, keywords

MOST_CHOSEN = 8
_MOST_READINGS, _MOST_QUERIES = 3, 4
_LONGEST_QUERY = 120  # characters; a query is all that a model can send out of this machine
_SNIPPET = 300


@dataclass(frozen=True, slots=True)
class Plan:
    queries: tuple[str, ...]
    readings: tuple[str, ...] = ()  # only when there are several


@dataclass(frozen=True, slots=True)
class Choice:
    leads: tuple[Lead, ...]


def plain_plan(question: str) -> Plan:
    return Plan((keywords(question)[:_LONGEST_QUERY],))


def plan_request(
    question: str, searched: Sequence[str], model: str, window: int
) -> tuple[Request, Callable[[Reply], Plan]]:
    told = instructions("plan") + "- The searches that are listed found nothing. Try other words.\n" * bool(searched)
    prompt = "\n".join([tagged("question", question), *(tagged("searched", query) for query in searched)])
    most_that_fit(1, lambda _: prompt, told, window)
    schema = object_of(readings=list_of(object_of(meaning=TEXT, queries=list_of(TEXT, 3)), _MOST_READINGS))

    def read(reply: Reply) -> Plan:
        with read_as_json(reply, model):
            given = items_of(reply.json()["readings"])[:_MOST_READINGS]
            readings = {one_line(each["meaning"], 200): queries_in(each["queries"], 3) for each in given}
        # Each reading has its first query before any has a second.
        queries = dict.fromkeys(query for rank in zip_longest(*readings.values()) for query in rank if query)
        meanings = tuple(filter(None, readings))
        return Plan(tuple(queries)[:_MOST_QUERIES], meanings if len(meanings) > 1 else ())

    return Request(told, prompt, schema, reply_room(window)), read


def choice_request(
    question: str, leads: Sequence[Lead], model: str, window: int
) -> tuple[Request, Callable[[Reply], Choice]]:
    told = instructions("choose")
    count = most_that_fit(len(leads), lambda count: results_prompt(question, leads[:count]), told, window)

    def read(reply: Reply) -> Choice:
        with read_as_json(reply, model):
            numbers = dict.fromkeys(int(str(each)) for each in items_of(reply.json()["chosen"]))
        # It can only point at a result. An address of its own is never fetched.
        return Choice(tuple(leads[number - 1] for number in numbers if 0 < number <= count)[:MOST_CHOSEN])

    schema = object_of(chosen=list_of(number_to(count), MOST_CHOSEN))
    return Request(told, results_prompt(question, leads[:count]), schema, reply_room(window)), read


def results_prompt(question: str, leads: Sequence[Lead]) -> str:
    results = [tagged("result", _described(lead), number) for number, lead in enumerate(leads, 1)]
    return "\n".join([*results, tagged("question", question)])


def ranked(leads: Sequence[Lead], queries: Sequence[str]) -> list[Lead]:
    """Those first whose title and snippet hold most of some query. The services' own order settles the rest."""
    asked = [terms for terms in map(Terms, queries) if terms.weights]

    def fit(lead: Lead) -> float:
        text = f"{lead.description.title} {lead.snippet}"
        shares = (
            sum(map(terms.weights.__getitem__, terms.in_text(text))) / sum(terms.weights.values()) for terms in asked
        )
        return round(max(shares, default=0), 1)

    return sorted(leads, key=fit, reverse=True)


def queries_in(given: object, most: int) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (one_line(each, _LONGEST_QUERY) for each in items_of(given)))))[:most]


def _described(lead: Lead) -> str:
    about = lead.description
    facts = ", ".join(filter(None, (about.container or about.publisher or urlsplit(lead.url).hostname, about.date)))
    return f"{one_line(about.title, 200)} ({one_line(facts, 120)})\n{one_line(lead.snippet, _SNIPPET)}"

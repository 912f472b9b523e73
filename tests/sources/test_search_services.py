"""Each service on found, empty and failed replies.

Those named by a file are recorded from the real service. All others are written from its documented format.
"""

import logging
import sys
from importlib.metadata import EntryPoint

import pytest
from loopback_site import Answer
from web_pages import crossref_work

from uradori import UradoriError
from uradori.core.works import Description, Lead, Name
from uradori.sources.search import NO_GENERAL_SEARCH, catalogue, merged, search

KEYS = [
    "BRAVE_API_KEY",
    "TAVILY_API_KEY",
    "CINII_APP_ID",
    "ESTAT_APP_ID",
    "OPENALEX_API_KEY",
    "SEMANTIC_SCHOLAR_API_KEY",
]
KEY = "secret-key-123456"


def jstage(status):
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><result><status>{status}</status></result><entry/></feed>'


def estat(status, **rest):
    return {"GET_DATA_CATALOG": {"RESULT": {"STATUS": status}} | rest}


EMPTY = {
    "arxiv": '<feed xmlns="http://www.w3.org/2005/Atom"/>',
    "brave": {"query": {"original": "x"}},
    "cinii": {"opensearch:totalResults": 0},
    "crossref": {"message": {"total-results": 0, "items": []}},
    "estat": estat(1),
    "europepmc": {"hitCount": 0, "resultList": {"result": []}},
    "jstage": jstage("ERR_001"),
    "openalex": {"results": []},
    "searxng": {"results": [], "unresponsive_engines": []},
    "semanticscholar": {"total": 0, "offset": 0},
    "tavily": {"results": []},
    "wikipedia": {"query": {"search": []}},
}


@pytest.fixture
def ask(site, monkeypatch):
    for name in KEYS:
        monkeypatch.setenv(name, KEY)

    def ask(service, reply, query="ferry delays"):
        monkeypatch.setenv("URADORI_SEARCH", service)
        site.routes[f"/{service}/*"] = reply
        return search(query)

    return ask


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("service", "file", "url", "title", "author"),
    [
        ("arxiv", "arxiv/search_page1.xml", "https://arxiv.org/abs/2202.12139v1", "Testing Deep", "Ahuja"),
        ("brave", "brave/web_search_trimmed.json", "https://en.wikipedia.org/wiki/Blu_Tack", "Blu Tack", None),
        ("cinii", "cinii/article_search.json", "https://cir.nii.ac.jp/crid/", "", "夏目漱石"),
        ("crossref", "crossref/search_cursor_page1.json", "https://doi.org/10.", "", None),
        ("europepmc", "europepmc/search_core.json", "https://doi.org/10.1016/s0140", "Abscopal", "Schoenfeld"),
        ("jstage", "jstage/article_search.xml", "https://www.jstage.jst.go.jp/article/", "進化論の", "加藤"),
        ("openalex", "openalex/title_search.json", "https://doi.org/10.1038/s42256", "Augmenting", "Bran"),
        ("searxng", "searxng/search_with_unresponsive_engines.json", "https://www.reddit.com/", "What other", None),
        ("semanticscholar", "semantic-scholar/search_page1.json", "https://www.semanticscholar.org/", "", None),
        ("tavily", "tavily/search_basic.json", "https://medium.com/", "Pydantic AI", None),
        ("wikipedia", "wikipedia/search.json", "/wiki/Python_%28programming_language%29", "Python", None),
    ],
)
def test_a_recorded_reply_gives_leads(ask, corpus, service, file, url, title, author):
    found = ask(service, (corpus / "recorded" / file).read_bytes())
    first = found.leads[0]
    assert (found.failed, first.services) == ((), (service,))
    assert url in first.url and first.description.title.startswith(title) and "<" not in first.snippet
    assert author is None or first.description.authors[0].family == author


@pytest.mark.corpus
@pytest.mark.parametrize(
    "file", ["arxiv/unknown_id_empty.xml", "crossref/search_empty.json", "europepmc/search_empty.json"]
)
def test_a_recorded_empty_reply_is_an_answer(ask, corpus, file):
    found = ask(file.split("/")[0], (corpus / "recorded" / file).read_bytes())
    assert (found.leads, found.failed) == ((), ())


@pytest.mark.corpus
def test_the_entry_of_arxivs_recorded_error_is_no_result(ask, corpus):
    found = ask("arxiv", Answer((corpus / "recorded/arxiv/malformed_id_400.xml").read_bytes(), 400))
    assert (found.leads, found.failed[0].reason) == ((), "server-error")


def test_estat_gives_its_files_even_when_a_list_of_one_comes_bare(ask, site):
    file = {"URL": "https://stat.example/file-download?id=1", "FORMAT": "XLS", "TITLE": {"NAME": "第1表"}}
    entry = {
        "DATASET": {"TITLE": {"NAME": "港湾調査"}},
        "RESOURCES": {"RESOURCE": file | {"RELEASE_DATE": "2024-03-01"}},
    }
    [lead] = ask("estat", estat(0, DATA_CATALOG_LIST_INF={"DATA_CATALOG_INF": entry}), "港湾 旅客").leads
    assert (lead.url, lead.description.title, lead.description.date) == (file["URL"], "港湾調査 第1表", "2024-03-01")
    assert site.asked[0].query["searchWord"] == "港湾 AND 旅客"


def test_every_service_is_covered_here():
    assert set(EMPTY) == set(catalogue.engines())


@pytest.mark.parametrize("service", EMPTY)
def test_no_hits_is_an_answer(ask, service):
    found = ask(service, EMPTY[service])
    assert (found.leads, found.answered, found.failed) == ((), (service,), ())


@pytest.mark.parametrize("service", EMPTY)
@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Answer(KEY, 429), "rate-limited"),
        (Answer(KEY, 500), "server-error"),
        (Answer(KEY, 403), "forbidden"),
        (Answer("<html>Moved</html>", 404), "server-error"),
        ("<html><body>Sign in to this network</body></html>", "server-error"),
        ({"unexpected": True}, "server-error"),
    ],
)
def test_a_failure_is_named_and_shows_no_key(ask, caplog, service, reply, reason):
    with caplog.at_level(logging.INFO):
        found = ask(service, reply)
    [failure] = found.failed
    assert (found.answered, failure.source, failure.reason) == ((), service, reason)
    assert "HTTP Request" in caplog.text and KEY not in failure.message + caplog.text


@pytest.mark.parametrize(
    ("service", "reply", "reason"),
    [
        ("searxng", {"results": [], "unresponsive_engines": [["duckduckgo", "CAPTCHA"]]}, "server-error"),
        ("wikipedia", {"error": {"code": "ratelimited"}}, "rate-limited"),
        ("jstage", jstage("ERR_003"), "rate-limited"),
        ("jstage", jstage("SYS_ERR_009"), "server-error"),
        ("estat", estat(100), "forbidden"),
    ],
)
def test_a_failure_inside_a_200_is_a_failure(ask, service, reply, reason):
    assert [failure.reason for failure in ask(service, reply).failed] == [reason]


def test_one_failing_service_does_not_stop_the_rest(site, monkeypatch):
    monkeypatch.setenv("URADORI_SEARCH", "OpenAlex, crossref")
    site.routes |= {"/openalex/*": Answer("", 500), "/crossref/works": {"message": {"items": [crossref_work()]}}}
    found = search("ferry")
    assert [lead.description.doi for lead in found.leads] == ["10.5555/tide.7"]
    assert ([failure.source for failure in found.failed], found.notes) == (["openalex"], (NO_GENERAL_SEARCH,))


def test_services_that_need_a_key_are_used_only_with_it(site, monkeypatch):
    monkeypatch.delenv("URADORI_SEARCH")
    monkeypatch.delenv("URADORI_SEARXNG_URL")
    monkeypatch.setenv("TAVILY_API_KEY", KEY)
    names = {engine.service.name for engine in catalogue.in_use()}
    assert names == set(EMPTY) - {"searxng", "brave", "cinii", "estat"}


def test_an_unknown_service_is_an_error_that_lists_the_known(site, monkeypatch):
    monkeypatch.setenv("URADORI_SEARCH", "altavista")
    with pytest.raises(UradoriError, match=r"altavista.*openalex"):
        search("ferry")


def test_a_services_pace_is_kept(ask, pauses):
    ask("arxiv", EMPTY["arxiv"])
    ask("arxiv", EMPTY["arxiv"])
    assert len(pauses) == 1 and 0 < pauses[0] <= 3


def test_retry_after_is_waited_for(ask, pauses):
    replies = [Answer("", 429, {"Retry-After": "20"}), EMPTY["openalex"]]
    assert ask("openalex", lambda _: replies.pop(0)).failed == ()
    assert 15 < max(pauses) <= 20


def test_a_wait_of_hours_is_not_slept_on_and_the_service_is_left_alone(ask, site, pauses):
    spent = Answer("", 429, {"Retry-After": "40000"})
    assert [ask("openalex", spent).failed[0].reason for _ in range(2)] == ["rate-limited"] * 2
    assert (len(site.asked), pauses) == (1, [])


def test_a_key_does_not_follow_a_redirect_to_another_host(ask, site):
    elsewhere = site.url.replace("127.0.0.1", "localhost") + "/elsewhere"
    assert ask("brave", Answer("", 302, {"Location": elsewhere})).failed
    assert site.times_asked("/elsewhere") == 0


def test_a_query_is_only_words_to_a_service_with_a_query_language(ask, site):
    ask("arxiv", EMPTY["arxiv"], 'ti:"ferry" ANDNOT (fog)')
    assert site.asked[0].query["search_query"] == "all:ti all:ferry all:andnot all:fog"


def test_leads_are_merged_by_doi_and_by_address():
    web = Lead("http://www.journal.example/tide.pdf?utm_source=x", Description(title="Tidal de…"), services=("brave",))
    bare = Lead("https://doi.org/10.5555/TIDE.7", services=("tavily",))
    described = Description(title="Tidal delays", doi="10.5555/tide.7", authors=(Name("Alpha"),))
    indexed = Lead(
        "https://doi.org/10.5555/tide.7", described, ("https://journal.example/tide.pdf",), "", ("openalex",)
    )
    one, other = merged([web, bare, Lead("https://other.example/"), indexed])
    assert (one.description, set(one.services)) == (described, {"brave", "tavily", "openalex"})
    assert other.url == "https://other.example/"


def added(query, limit):
    if query == "fail":
        raise RuntimeError(KEY)
    return [{"url": "https://archive.example/1", "title": f"On {query}", "authors": ["Alpha, A."]}]


def test_an_entry_point_adds_a_service(site, monkeypatch):
    point = EntryPoint("archive", "added_service:added", catalogue.ENTRY_POINT)
    monkeypatch.setitem(sys.modules, "added_service", type("Module", (), {"added": staticmethod(added)}))
    monkeypatch.setattr(catalogue, "entry_points", lambda group: [point] if group == "uradori.search" else [])
    monkeypatch.setenv("URADORI_SEARCH", "archive")
    assert [lead.description.title for lead in search("fog").leads] == ["On fog"]
    assert search("fail").failed[0].message == "archive failed (RuntimeError)."

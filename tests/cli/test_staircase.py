"""Whole commands against a loopback site, and a scripted model behind the real client."""

import hashlib
import os
import signal
import threading
import time
from collections import Counter
from pathlib import Path

import harbour_site
import pytest
from harbour_site import BOARD, GAZETTE, OBSTACLES, QUESTION
from loopback_site import Answer
from provider_server import as_openai, serving
from scripted_model import ScriptedModel, citing, kind_of, saying
from web_pages import pdf

from uradori import read
from uradori.record.store import Store

KEY = "secret-key-123456"
FREE = "The ferry carried 9,000 children in 2024."


@pytest.fixture
def harbour(site, monkeypatch):
    monkeypatch.setenv("URADORI_DOWNLOAD_MB", "1")
    harbour_site.build(site)
    return site


@pytest.fixture
def serve(monkeypatch, request):
    def serve(model):
        context = serving(as_openai(model))
        monkeypatch.setenv("OPENAI_BASE_URL", context.__enter__().url + "/v1")
        request.addfinalizer(lambda: context.__exit__(None, None, None))
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("URADORI_MODEL", "openai:scripted")
        return model

    return serve


def test_from_a_look_to_a_signed_and_exported_report(uradori, harbour, serve, corpus, desk, monkeypatch):
    monkeypatch.setenv("URADORI_SEARCH", "searxng,brave")
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    harbour.routes["/scibert.pdf"] = (corpus / "documents/papers/scibert.pdf").read_bytes()
    harbour.routes["/brave/*"] = {"web": {"results": [{"url": f"{harbour.url}/scibert.pdf", "title": "A paper"}]}}
    found = [
        (BOARD, BOARD),
        ("Gull Island had 226,000 passengers in 2024.", "226000"),
        ("フェリーは2024年に霧のため73便が欠航した。", "73便"),
        ("The ferry has 9 decks.", BOARD),
    ]
    objection = {"message": "The gazette differs.", "about": "412,000 passengers", "source": 0, "quote": ""}
    serve(
        ScriptedModel(
            saying(("About 400,000.", 1)),
            citing(found[0], searches=["フェリー 欠航"]),
            *[citing(*found)] * 2,
            citing(*found, (FREE, FREE)),
            objections=[{"objections": []}, {"objections": [objection]}],
        )
    )

    look = uradori("look", QUESTION, "--json").json
    assert (look["level"], look["checked"], uradori("jobs", "--json").json["jobs"]) == ("look", False, [])

    dig = uradori("dig", QUESTION, "--json").json
    assert {each["url"].removeprefix(harbour.url): each["reason"] for each in dig["unavailable"]} == OBSTACLES
    statuses = {claim["text"]: claim["status"] for claim in dig["claims"]}
    assert [statuses[text] for text in ("412,000", "226,000", "73便", "9")] == ["verified"] * 3 + ["unverified"]
    assert (f"{harbour.url}/scibert.pdf", "no-match") in [(each["source"], each["reason"]) for each in dig["not_read"]]
    job = dig["id"][:8]

    Path("saved.pdf").write_bytes(pdf(f"Ferry fares and island households after the subsidy\n\n{FREE}"))
    ran = uradori("report", job, "--add", "saved.pdf", "--text", "mine.md", "--json")
    assert (ran.code, len(ran.json["unavailable"]), [name[0] for name in ran.json["open"]]) == (1, 4, ["c", "o", "d"])
    assert GAZETTE in [each["excerpt"] for each in ran.json["disagreements"][0]["evidence"]]
    assert uradori("report", job, "--sign", "A. Person").code == 2

    Path("mine.md").write_text(Path("mine.md").read_text().replace("The ferry has 9 decks. [1]\n\n", ""))
    assert uradori("report", job, "--draft", "mine.md", "--json").json["open"] == ["o1", "d1"]
    assert (
        "Accepted: The board counts" in uradori("report", job, "--accept", "o1,d1", "--reason", "The board counts.").out
    )
    ran = uradori("report", job, "--sign", "A. Person", "--json")
    sign_off = ran.json["sign_off"]
    signed = uradori("artifacts", "cat", sign_off["version"]).out
    assert (ran.code, hashlib.sha256(signed.encode()).hexdigest()) == (0, sign_off["sha256"])

    for ending in ("md", "html", "docx", "pdf", "bib", "ris"):
        assert uradori("export", f"out.{ending}", "--json").json["signed"]
        text = "".join(
            (read(f"out.{ending}").text if ending in ("docx", "pdf") else Path(f"out.{ending}").read_text()).split()
        )
        assert (
            "signedoffbyA.Person" in text
            and sign_off["sha256"] in text
            and "Theboardcounts." in text
            and KEY not in text
        )

    harbour.asked.clear()
    assert uradori("check", sign_off["version"], "--offline", "--strict").code == 0 and harbour.asked == []
    assert KEY not in everything_in(os.environ["URADORI_DATA_DIR"])


def everything_in(folder):
    store = Store(Path(folder))
    blobs = b"".join(store.read(sha256) for (sha256,) in store.rows("SELECT sha256 FROM blobs"))
    store.close()
    return (blobs + b"".join(path.read_bytes() for path in Path(folder).rglob("*") if path.is_file())).decode("latin-1")


class Gate:
    """Holds the first request that comes to it, until the test is over."""

    def __init__(self, answer):
        self.answer, self.reached, self.opened = answer, threading.Event(), threading.Event()

    def __call__(self, asked):
        if not self.reached.is_set():
            self.reached.set()
            self.opened.wait()
        return self.answer(asked) if callable(self.answer) else self.answer


def state(uradori, until):
    while (found := uradori("jobs", "list", "--json").json["jobs"][0]["state"]) == until:
        time.sleep(0.05)
    return found


@pytest.mark.parametrize("during", ["a download", "a model call"])
def test_after_kill_9_a_dig_repeats_no_download_and_no_model_call(uradori, harbour, serve, during):
    is_download = during == "a download"
    gate = Gate(harbour.routes["/board.pdf"] if is_download else {"objections": []})
    model = serve(ScriptedModel(citing((BOARD, BOARD)), **({} if is_download else {"objections": gate})))
    harbour.routes |= {"/board.pdf": gate} if is_download else {}
    started = uradori("dig", QUESTION, "--detach", "--json").json
    assert gate.reached.wait(100) and state(uradori, until=None) == "running"
    assert "Another process" in uradori("jobs", "resume", started["id"]).err
    os.kill(started["pid"], signal.SIGKILL)
    assert state(uradori, until="running") == "interrupted"
    gate.opened.set()

    result = uradori("jobs", "resume", started["id"][:6], "--json").json
    assert result["stopped_because"] == "answered" and {claim["status"] for claim in result["claims"]} == {"verified"}
    asked = Counter(each.path for each in harbour.asked if each.path not in ("/busy", "/loop"))
    asked += Counter(kind_of(request.schema) for request in model.requests)
    assert {name for name, count in asked.items() if count > 1} == {"/board.pdf" if is_download else "objections"}
    assert uradori("jobs", "follow", started["id"], "--json").json == result


def test_a_detached_dig_is_cancelled_resumed_and_followed(uradori, serve):
    gate = Gate(saying(("The trial enrolled 412 patients.", 1)))
    serve(ScriptedModel(gate))
    job = uradori("dig", "How many patients?", "--from", "papers", "--detach", "--json").json["id"]
    assert gate.reached.wait(100) and uradori("jobs", "cancel", job).code == 0
    ran = uradori("jobs", "follow", job)
    assert (ran.code, "jobs resume" in ran.err, state(uradori, until=None)) == (2, True, "cancelled")
    gate.opened.set()
    assert uradori("jobs", "resume", job, "--detach").code == 0
    assert "412" in uradori("jobs", "follow", job).out and state(uradori, until=None) == "finished"
    assert uradori("jobs", "cancel", job).code == 2


def test_the_doctor_says_what_works_and_how_to_mend_the_rest(uradori, harbour, serve, monkeypatch):
    serve(ScriptedModel())
    monkeypatch.setenv("URADORI_SEARCH", "searxng,brave")
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    harbour.routes |= {"/brave/*": Answer(KEY, 401), "/crossref/*": {"message": {}}}
    ran = uradori("doctor", "--json")
    found = {(each["kind"], each["name"]): (each["status"], each["message"]) for each in ran.json["checks"]}
    assert [
        found[key][0] for key in [("model", "openai:scripted"), ("search", "searxng"), ("registry", "crossref")]
    ] == ["ok"] * 3
    assert found["search", "brave"][0] == "failed" and "BRAVE_API_KEY" in found["search", "brave"][1]
    assert found["search", "tavily"] == ("not-set-up", "To use Tavily, set TAVILY_API_KEY.")
    assert ran.code == 1 and KEY not in ran.out


def test_offline_the_doctor_asks_nothing(uradori, site):
    assert (uradori("doctor", "--offline").code, site.asked) == (0, [])

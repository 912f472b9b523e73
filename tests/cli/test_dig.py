import socket
from pathlib import Path

QUESTION = "How many patients did the trial enrol?"


def test_a_dig_shows_its_answer_evidence_gaps_and_artifact(uradori):
    ran = uradori("dig", QUESTION, "--from", "papers")
    [saved] = uradori("artifacts", "list", "--json").json["artifacts"]
    assert ran.code == 0
    for part in (
        "412 patients",
        "✓ verified",
        "trial.txt, line 1",
        "Could not be read: none",
        "Not read",
        saved["name"],
    ):
        assert part in ran.out


def test_json_has_the_promised_fields(uradori):
    dig = uradori("dig", QUESTION, "--from", "papers", "--json").json
    promised = "id level question answer claims sources unavailable not_read objections stopped_because model artifact"
    assert dig.keys() >= set(promised.split())
    assert {claim["status"] for claim in dig["claims"]} == {"verified"}
    assert dig["answer"].strip() in uradori("artifacts", "cat", dig["artifact"]["name"]).out


def test_without_from_it_says_to_give_one(uradori):
    ran = uradori("dig", QUESTION)
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert "--from" in ran.err


def test_with_no_readable_source_it_exits_with_2_and_says_why(uradori):
    Path("empty.txt").touch()
    ran = uradori("dig", QUESTION, "--from", "empty.txt", "--json")
    assert ran.code == 2
    assert "empty.txt is empty" in ran.json["error"]
    assert [(each["source"], each["reason"]) for each in ran.json["unavailable"]] == [("empty.txt", "no-text")]


def test_a_model_that_cannot_be_reached_exits_with_2_and_says_what_was_kept(uradori, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OLLAMA_BASE_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}/v1")
        ran = uradori("dig", QUESTION, "--from", "papers", "--model", "ollama:small", "--json")
    assert ran.code == 2
    assert ran.json["artifact"]["name"] in ran.err.splitlines()[-1]
    assert len(uradori("sources", "list", "--json").json["sources"]) == 2


def test_a_verified_quote_is_shown_with_its_place_and_numbers_and_not_over_again(uradori):
    checked = uradori("dig", QUESTION, "--from", "papers").out.split("Checked by program")[1].split("\n\n")[0]
    assert checked.splitlines()[1:] == [
        "✓ verified  The trial enrolled 412 patients.  (exact)",
        "    source  trial.txt, line 1",
        "    numbers 412",
    ]

import io
import json
import threading
import time

import pytest
from provider_server import SILENCE, ToolCall, failure, serving

from uradori.llm.providers import configured_model
from uradori.llm.talk import StoppedError, Talk, Turn


@pytest.mark.parametrize(
    "model", ["anthropic:claude-sonnet-5-5", "openai:gpt-4o", "google:gemini-3.5-flash-lite", "ollama:qwen3"]
)
def test_each_provider_streams_and_calls_tools(sitting, uradori, monkeypatch, model):
    provider = model.partition(":")[0].upper()
    with serving(ToolCall('{"source": "birds.csv"}', "read"), "The heaviest bird weighs 5,230 g.") as server:
        monkeypatch.setenv(f"URADORI_{provider}_URL", server.url + "/v1" * (provider == "OPENAI"))
        monkeypatch.setenv(f"{provider}_API_KEY", "test-key")
        ran = uradori("chat", "Which is heaviest?", "--model", model, "--review-model", "none")
    assert (ran.code, ran.out.splitlines()[0]) == (0, "The heaviest bird weighs 5,230 g."), ran.err
    assert "Gentoo,5230" in json.dumps(server.received[1].body)
    assert "research workbench" in json.dumps(server.received[1].body)
    assert "22 tokens in, 14 out, $0.0" in ran.err and "no open finding" in ran.err


def test_a_session_in_the_terminal_survives_an_outage_and_a_piped_line_grants_nothing(sitting, uradori, monkeypatch):
    plan = ToolCall('{"steps": [{"text": "Weigh"}]}', "plan")
    with serving(failure(400, "broken"), plan, "It is 9,123 g.", "Sorry.") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        monkeypatch.setattr("sys.stdin", io.StringIO("Weigh\\\nthem\n/retry\n/plan\n/auto off\n/quit\n"))
        ran = uradori("chat", "--model", "openai:local", "--review-model", "none")
    assert ran.code == 1
    assert all(
        words in ran.err
        for words in ("Your message is kept", "There is no plan", "9,123 g has no trace", "Auto-review is off")
    )
    assert uradori("chat", "--history", "--json").json["messages"][0]["text"] == "Weigh\nthem"


def test_a_stop_does_not_wait_for_a_silent_provider(monkeypatch):
    talk = Talk("Be brief.", (Turn("user", "Hello"),), (), 100)
    with serving(SILENCE) as server:

        def stop_once_asked():
            while not server.received:
                time.sleep(0.02)
            talk.stop.set()

        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        threading.Thread(target=stop_once_asked, daemon=True).start()
        with pytest.raises(StoppedError):
            configured_model("openai:local").talk(talk)

"""Each provider's real client, against a loopback server."""

import asyncio
import json
import socket

import pytest
from provider_server import SILENCE, Raw, ToolCall, failure, serving

from uradori.llm.exchange import ContextOverflowError, ModelError, Reply, Request
from uradori.llm.providers import ConfiguredModel, configured_model

KEY = "key-0123456789"
SCHEMA = {"type": "object", "properties": {"depth": {"type": "integer"}}, "required": ["depth"]}
REQUEST = Request("Answer in JSON.", "How deep is the harbour? 港の深さは？", SCHEMA, max_tokens=500)
MODELS = ["anthropic:claude-sonnet-5-5", "openai:local-model", "google:gemini-3.5-flash", "ollama:qwen3:4b"]
each_provider = pytest.mark.parametrize("name", MODELS)


@pytest.fixture
def point(monkeypatch):
    def at(url):
        for variable in ("ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "OLLAMA_BASE_URL"):
            monkeypatch.setenv(variable, url)
        monkeypatch.setenv("OPENAI_BASE_URL", f"{url}/v1")
        for provider in ("ANTHROPIC", "OPENAI", "GOOGLE", "OLLAMA"):
            monkeypatch.setenv(f"{provider}_API_KEY", KEY)

    return at


def message_of(name, point, *replies):
    with serving(*replies) as server, pytest.raises(ModelError) as raised:
        point(server.url)
        ConfiguredModel(name).ask(REQUEST)
    message = str(raised.value)
    assert message.isprintable()
    assert KEY not in message
    return message


@each_provider
def test_the_prompt_schema_and_key_go_out_and_the_reply_and_usage_come_back(name, point):
    with serving('{"depth": 14}') as server:
        point(server.url)
        reply = ConfiguredModel(name).ask(REQUEST)
    assert reply == Reply('{"depth": 14}', input_tokens=11, output_tokens=7)
    [sent] = server.received
    body = json.dumps(sent.body, ensure_ascii=False)
    assert REQUEST.prompt in body and REQUEST.instructions in body and '"depth"' in body
    assert name.partition(":")[2] in body + sent.path
    assert any(KEY in value for value in sent.headers.values())


@each_provider
def test_a_reply_may_come_as_a_tool_call(name, point):
    with serving(ToolCall('{"depth": 14}')) as server:
        point(server.url)
        assert ConfiguredModel(name).ask(REQUEST).json() == {"depth": 14}


def test_a_model_without_constrained_decoding_is_given_a_tool(point):
    with serving(ToolCall('{"depth": 14}')) as server:
        point(server.url)
        assert ConfiguredModel("ollama:gpt-oss:120b-cloud").ask(REQUEST).json() == {"depth": 14}
    assert server.received[0].body["tools"][0]["function"]["name"] == "reply"


@pytest.mark.parametrize(
    "text",
    ['```json\n{"depth": 14}\n```', 'Here it is: {"depth": 14} Enjoy!', '<think>{"depth": 1}?</think>\n{"depth": 14}'],
)
def test_json_is_found_inside_a_fence_or_talk(text):
    assert Reply(text).json() == {"depth": 14}


@each_provider
def test_a_refused_key_names_its_variable(name, point):
    message = message_of(name, point, failure(401, f"Incorrect API key provided: {KEY}"))
    assert "refused the key" in message
    assert f"{name.partition(':')[0].upper()}_API_KEY" in message


def test_google_refuses_a_key_with_status_400(point):
    details = [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}]
    refusal = failure(400, "API key not valid. Please pass a valid API key.", details=details)
    assert "refused the key" in message_of("google:gemini-3.5-flash", point, refusal)


@each_provider
@pytest.mark.parametrize("reply", [Raw(200, '{"choi'), Raw(200, "{}"), Raw(200, "<p>Sign in</p>", "text/html")])
def test_a_broken_reply_is_said_to_be_unreadable(name, reply, point):
    assert "could not be read" in message_of(name, point, reply)


@each_provider
def test_an_unknown_model_is_named(name, point):
    assert f"has no model {name.partition(':')[2]!r}" in message_of(name, point, failure(404, "no such model"))


@each_provider
def test_one_429_does_not_end_the_run(name, point):
    with serving(failure(429, "slow down"), '{"depth": 14}') as server:
        point(server.url)
        assert ConfiguredModel(name).ask(REQUEST).json() == {"depth": 14}
    assert len(server.received) == 2


def test_a_server_that_keeps_failing_is_given_up_on_and_quoted_without_the_key(point):
    message = message_of("openai:m", point, failure(503, f"no capacity\nfor \x1b[2J{KEY}"))
    assert "HTTP 503: no capacity for" in message


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        (
            "openai:m",
            failure(400, "This model's maximum context length is 4096 tokens", code="context_length_exceeded"),
        ),
        ("openai:m", failure(400, "request exceeds the available context size", type="exceed_context_size_error")),
        ("anthropic:m", failure(400, "prompt is too long: 210000 tokens > 200000", type="invalid_request_error")),
    ],
)
def test_an_overflow_is_told_from_other_rejections(name, reply, point):
    with serving(reply) as server, pytest.raises(ContextOverflowError, match="URADORI_CONTEXT_WINDOW"):
        point(server.url)
        ConfiguredModel(name).ask(REQUEST)


@each_provider
def test_an_unreachable_server_is_named(name, point, monkeypatch):
    monkeypatch.setattr("uradori.llm.client._RETRIES", 0)
    with socket.socket() as unanswered, pytest.raises(ModelError, match=r"Could not reach .* at 127\.0\.0\.1:\d+"):
        unanswered.bind(("127.0.0.1", 0))
        point(f"http://127.0.0.1:{unanswered.getsockname()[1]}")
        ConfiguredModel(name).ask(REQUEST)


def test_a_silent_server_times_out(point, monkeypatch):
    monkeypatch.setenv("URADORI_MODEL_TIMEOUT", "1")
    assert "did not answer within 1 s" in message_of("openai:m", point, SILENCE)


def test_a_compatible_server_needs_no_key_and_only_chat_completions(monkeypatch):
    with serving("{}") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1/")
        ConfiguredModel("openai:local-model", offline=True).ask(REQUEST)
    [sent] = server.received
    assert (sent.path, sent.body["max_tokens"]) == ("/v1/chat/completions", 500)
    assert sent.body["response_format"]["type"] == "json_schema"


def test_a_local_model_is_not_called_through_a_proxy(point, monkeypatch):
    with serving("{}") as server, serving("{}") as proxy:
        point(server.url)
        for variable in ("http_proxy", "HTTP_PROXY"):
            monkeypatch.setenv(variable, proxy.url)
        for variable in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(variable, raising=False)
        ConfiguredModel("ollama:m").ask(REQUEST)
    assert (len(server.received), len(proxy.received)) == (1, 0)


def test_a_model_can_be_asked_from_a_running_event_loop(point):
    async def notebook_cell():
        return ConfiguredModel("openai:m").ask(REQUEST)

    with serving('{"depth": 14}') as server:
        point(server.url)
        assert asyncio.run(notebook_cell()).json() == {"depth": 14}


def test_the_name_that_is_given_wins_over_the_variable(monkeypatch):
    assert configured_model() is None
    monkeypatch.setenv("URADORI_MODEL", "ollama:a")
    assert (configured_model().name, configured_model("ollama:b").name) == ("ollama:a", "ollama:b")
    assert configured_model("none") is None


def test_uradoris_own_address_variable_wins_over_the_providers(monkeypatch):
    monkeypatch.setenv("OLLAMA_BASE_URL", "http://127.0.0.1:1/v1")
    monkeypatch.setenv("URADORI_OLLAMA_URL", "http://127.0.0.1:2")
    assert ConfiguredModel("Ollama:m").endpoint().url == "http://127.0.0.1:2/v1"


@pytest.mark.parametrize(
    ("name", "variables", "remedy"),
    [
        ("gpt-5", {}, "Write provider:name"),
        ("acme:large", {}, "anthropic, openai, google, ollama"),
        ("anthropic:m", {}, "Set ANTHROPIC_API_KEY"),
        ("openai:m", {}, "Set OPENAI_API_KEY"),
        ("google:m", {"GOOGLE_API_KEY": " "}, "Set GOOGLE_API_KEY"),
        ("openai:m", {"OPENAI_API_KEY": "“key”"}, "Copy the key again"),
        ("openai:m", {"OPENAI_BASE_URL": "127.0.0.1:8080"}, "OPENAI_BASE_URL is not a web address"),
        ("ollama:m", {"URADORI_CONTEXT_WINDOW": "lots"}, "URADORI_CONTEXT_WINDOW is 'lots'"),
    ],
)
def test_a_wrong_setting_is_named_before_anything_is_sent(name, variables, remedy, monkeypatch):
    for variable, value in variables.items():
        monkeypatch.setenv(variable, value)
    with pytest.raises(ModelError, match=remedy):
        ConfiguredModel(name).context_window()


@pytest.mark.parametrize("name", ["anthropic:m", "openai:m", "google:m", "ollama:large-cloud"])
def test_offline_allows_only_a_model_on_this_machine(name):
    with pytest.raises(ModelError, match="--offline"):
        ConfiguredModel(name, offline=True).endpoint()

"""One request to one provider, through pydantic-ai.

Its direct interface is used, not its agents, which look for new releases over the network.
"""

import asyncio
import base64
from collections.abc import AsyncIterator
from concurrent.futures import Future
from contextlib import asynccontextmanager
from threading import Thread

import httpx2
from pydantic_ai.direct import model_request
from pydantic_ai.messages import BinaryContent, ModelRequest, ModelResponse, UserPromptPart
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from uradori.llm.exchange import Reply, Request
from uradori.llm.failures import explain
from uradori.llm.providers import Endpoint

_RETRIES = 3  # on 429, 5xx and lost connections; the providers' clients back off and honour Retry-After
_CONNECT_SECONDS = 10


def send(endpoint: Endpoint, request: Request) -> Reply:
    # A thread of its own, because a notebook's already runs an event loop; a daemon, so that Ctrl-C need not wait.
    outcome: Future[ModelResponse] = Future()

    def run() -> None:
        try:
            outcome.set_result(asyncio.run(_exchange(endpoint, request)))
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    try:
        response = outcome.result()
    except Exception as error:  # a server that speaks another protocol makes the clients raise almost anything
        raise explain(error, endpoint) from None
    text = response.tool_calls[0].args_as_json_str() if response.tool_calls else response.text or ""
    cut_short = response.finish_reason == "length"
    if not text and not cut_short:
        raise explain(ValueError("it is empty"), endpoint)
    return Reply(text, response.usage.input_tokens, response.usage.output_tokens, cut_short)


async def _exchange(endpoint: Endpoint, request: Request) -> ModelResponse:
    pictures = [BinaryContent(base64.b64decode(each), media_type="image/png") for each in request.pictures]
    prompt = UserPromptPart([request.prompt, *pictures] if pictures else request.prompt)
    async with connected(endpoint) as model:
        return await model_request(
            model,
            [ModelRequest([prompt], instructions=request.instructions)],
            model_settings=settings_for(endpoint, request.max_tokens),
            model_request_parameters=_constrained(model, request),
            instrument=False,
        )


@asynccontextmanager
async def connected(endpoint: Endpoint) -> AsyncIterator[Model]:
    timeout = httpx2.Timeout(endpoint.timeout, connect=_CONNECT_SECONDS)
    # A proxy named in the environment would carry a local model's prompts off the machine.
    async with httpx2.AsyncClient(timeout=timeout, trust_env=not endpoint.is_loopback) as http:
        yield _model_at(endpoint, http)


def settings_for(endpoint: Endpoint, max_tokens: int) -> ModelSettings:
    return ModelSettings(max_tokens=max_tokens, max_retries=_RETRIES, request_timeout=endpoint.timeout)


def _constrained(model: Model, request: Request) -> ModelRequestParameters:
    """Decoding held to the schema where the model has it, which small models need; otherwise a tool to call."""
    if model.profile.get("supports_json_schema_output"):
        wanted = OutputObjectDefinition(request.schema, name="reply")
        return ModelRequestParameters(output_mode="native", output_object=wanted)
    tool = ToolDefinition(
        name="reply", description="Give your reply.", parameters_json_schema=request.schema, kind="output"
    )
    return ModelRequestParameters(output_mode="tool", output_tools=[tool], allow_text_output=False)


def _model_at(endpoint: Endpoint, http: httpx2.AsyncClient) -> Model:
    """Each provider's library is slow to import, so only the one in use is."""
    name, url, key = endpoint.model, endpoint.url, endpoint.key or "no-key"
    if endpoint.provider.name == "anthropic":
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        return AnthropicModel(name, provider=AnthropicProvider(base_url=url, api_key=key, http_client=http))
    if endpoint.provider.name == "google":
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        return GoogleModel(name, provider=GoogleProvider(base_url=url, api_key=key, http_client=http))
    if endpoint.provider.name == "ollama":
        from pydantic_ai.models.ollama import OllamaModel
        from pydantic_ai.providers.ollama import OllamaProvider

        return OllamaModel(name, provider=OllamaProvider(base_url=url, api_key=key, http_client=http))
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider

    # Other servers know `max_tokens` by its older name only.
    profile = OpenAIModelProfile(openai_chat_supports_max_completion_tokens=not endpoint.is_compatible_server)
    return OpenAIChatModel(name, provider=OpenAIProvider(base_url=url, api_key=key, http_client=http), profile=profile)

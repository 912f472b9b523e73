"""From `provider:name` and the environment to the one address that may be called."""

import ipaddress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from uradori.core import settings
from uradori.llm.exchange import Model, ModelError, Reply, Request
from uradori.llm.talk import Said, Talk, Talker

_SMALLEST_WINDOW = 1024


@dataclass(frozen=True, slots=True)
class Provider:
    name: str
    url: str
    url_variable: str
    key_variables: tuple[str, ...]
    needs_key: bool = True


PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider("anthropic", "https://api.anthropic.com", "ANTHROPIC_BASE_URL", ("ANTHROPIC_API_KEY",)),
        Provider("openai", "https://api.openai.com/v1", "OPENAI_BASE_URL", ("OPENAI_API_KEY",)),
        Provider(
            "google",
            "https://generativelanguage.googleapis.com",
            "GOOGLE_GEMINI_BASE_URL",
            ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
        ),
        Provider("ollama", "http://localhost:11434/v1", "OLLAMA_BASE_URL", ("OLLAMA_API_KEY",), needs_key=False),
    )
}


@dataclass(frozen=True, slots=True)
class Endpoint:
    provider: Provider
    model: str
    url: str = field(repr=False)  # may hold a password
    key: str = field(repr=False)
    timeout: int  # seconds for one request, its retries included

    @property
    def name(self) -> str:
        return f"{self.provider.name}:{self.model}"

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def is_compatible_server(self) -> bool:
        """Whether it speaks OpenAI's protocol without being OpenAI."""
        return self.provider.name == "openai" and self.url != self.provider.url

    @property
    def is_loopback(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"


@dataclass(frozen=True, slots=True)
class ConfiguredModel:
    """A model by name. Its settings are read when it is used, so a wrong one costs nothing that was gathered."""

    name: str
    offline: bool = False

    def endpoint(self) -> Endpoint:
        prefix, _, model = self.name.partition(":")
        provider = PROVIDERS.get(prefix.strip().lower())
        if provider is None or not model.strip():
            raise ModelError(
                f"{self.name!r} names no model. Write provider:name, with one of {', '.join(PROVIDERS)}; "
                "for any other OpenAI-compatible server, use openai:NAME and set OPENAI_BASE_URL."
            )
        key = next(filter(None, map(settings.variable, provider.key_variables)), "")
        endpoint = Endpoint(provider, model.strip(), _url_of(provider), key, _number("URADORI_MODEL_TIMEOUT", 600, 1))
        # A local Ollama passes its cloud models on to ollama.com.
        relayed = provider.name == "ollama" and endpoint.model.endswith(("-cloud", ":cloud"))
        if self.offline and (relayed or not endpoint.is_loopback):
            raise ModelError(f"{self.name} does not run on this machine. Choose a local model, or drop --offline.")
        if not key and provider.needs_key and not endpoint.is_compatible_server:
            raise ModelError(f"{self.name} needs a key. Set {provider.key_variables[0]}.")
        if not (key.isascii() and key.isprintable()):
            raise ModelError(f"{provider.key_variables[0]} holds characters that no key has. Copy the key again.")
        return endpoint

    def context_window(self) -> int:
        endpoint = self.endpoint()
        # Ollama silently cuts a prompt to its window, which is 4,096 tokens unless it was raised.
        usual = 4096 if endpoint.provider.name == "ollama" else 8192 if endpoint.is_compatible_server else 32_768
        return _number("URADORI_CONTEXT_WINDOW", usual, _SMALLEST_WINDOW)

    def ask(self, request: Request) -> Reply:
        endpoint = self.endpoint()
        from uradori.llm.client import send  # pydantic-ai takes seconds to import

        return send(endpoint, request)

    def talk(self, talk: Talk) -> Said:
        endpoint = self.endpoint()
        from uradori.llm.streaming import stream

        return stream(endpoint, talk)


def configured_model(name: str | None = None, *, offline: bool = False) -> Talker | None:
    """The model that `name`, or else `URADORI_MODEL`, asks for. The name "none" asks for no model."""
    name = (settings.model_name(name) or "").strip()
    return None if name.lower() in ("", "none") else ConfiguredModel(name, settings.is_offline(offline))


def review_model(name: str | None, writer: Model | None, *, offline: bool = False) -> Model | None:
    """The model that inspects: `name`, or `URADORI_REVIEW_MODEL`, or else the writer in a fresh context."""
    name = name or settings.variable("URADORI_REVIEW_MODEL")
    return configured_model(name, offline=offline) if name else writer


def _url_of(provider: Provider) -> str:
    for variable in (f"URADORI_{provider.name.upper()}_URL", provider.url_variable):
        if url := settings.variable(variable).rstrip("/"):
            if not _is_web_address(url):
                raise ModelError(f"{variable} is not a web address. Write it like {provider.url}.")
            # Ollama's own documents give its address without the path of its OpenAI-compatible side.
            return f"{url}/v1" if provider.name == "ollama" and not urlsplit(url).path else url
    return provider.url


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        return False


def _number(variable: str, default: int, least: int) -> int:
    value = settings.variable(variable) or str(default)
    if not value.isdecimal() or int(value) < least:
        raise ModelError(f"{variable} is {value!r}. Set it to a whole number, {least} or more.")
    return int(value)

"""A provider's failure as one line that names the cause and the way out, and never the key."""

import re
from urllib.parse import urlsplit

from pydantic_ai import exceptions as raised

from uradori.llm.exchange import ContextOverflowError, ModelError
from uradori.llm.providers import Endpoint

_LONGEST_QUOTE = 200
# Local servers word an overflow in ways that pydantic-ai does not know.
_OVERFLOW = re.compile(r"context (?:size|length|window)", re.IGNORECASE)


def explain(error: Exception, endpoint: Endpoint) -> ModelError:
    name, provider = endpoint.name, endpoint.provider
    status = error.status_code if isinstance(error, raised.ModelHTTPError) else 0
    overflows = status == 413 or (status == 400 and _OVERFLOW.search(_said(error, endpoint)))
    if isinstance(error, raised.ModelContextWindowExceededError) or overflows:
        return ContextOverflowError(f"The passages overflow the context of {name}. Lower URADORI_CONTEXT_WINDOW.")
    if isinstance(error, raised.ModelAuthenticationError) or status in (401, 403):
        cause = "refused the key" if endpoint.key else "wants a key"
        return ModelError(f"{endpoint.host} {cause} for {name}. Check {provider.key_variables[0]}.")
    if isinstance(error, raised.ModelNotFoundError) or status == 404:
        return ModelError(
            f"{endpoint.host} has no model {endpoint.model!r}. Check the name and {provider.url_variable}."
        )
    if isinstance(error, raised.ModelQuotaExceededError):
        return ModelError(f"The quota for {name} is used up. Check the account's billing, or choose another model.")
    if status == 429 or status >= 500:
        return ModelError(f"{name} is busy or failing (HTTP {status}: {_said(error, endpoint)}). Try again later.")
    if status:
        return ModelError(f"{name} rejected the request (HTTP {status}: {_said(error, endpoint)}). Try another model.")
    if isinstance(error, raised.ModelConnectionError) and error.phase == "connect":
        return ModelError(
            f"Could not reach {name} at {endpoint.host}. Check that it is running, and {provider.url_variable}."
        )
    if isinstance(error, raised.ModelTimeoutError | raised.ModelRequestTimeout):
        return ModelError(f"{name} did not answer within {endpoint.timeout} s. Raise URADORI_MODEL_TIMEOUT.")
    if isinstance(error, raised.ModelConnectionError):
        return ModelError(f"The connection to {name} at {endpoint.host} was lost. Try again.")
    return ModelError(
        f"{name} sent a reply that could not be read ({_said(error, endpoint)}). "
        f"Check {provider.url_variable}, or try another model."
    )


def _said(error: Exception, endpoint: Endpoint) -> str:
    """The server's own words, which may repeat the key or hold terminal escapes."""
    said = getattr(error, "body", None) or error
    while isinstance(said, dict) and (inner := said.get("error") or said.get("message")):
        said = inner
    text = str(said)
    for secret in filter(None, (endpoint.key, urlsplit(endpoint.url).password)):
        text = text.replace(secret, "…")
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())[:_LONGEST_QUOTE]

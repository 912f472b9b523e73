"""What a step asks of a model and what comes back, whoever carries the two."""

import json
import math
import re
from dataclasses import dataclass
from typing import Any, Protocol

from uradori.core.errors import UradoriError


class ModelError(UradoriError):
    """A model gave no usable reply."""


class BrokenReplyError(ModelError):
    """A model replied, but not in the form that was asked for."""


class ContextOverflowError(ModelError):
    """A request was longer than the model can read."""


@dataclass(frozen=True, slots=True)
class Request:
    instructions: str
    prompt: str
    schema: dict[str, Any]  # of the JSON object that the reply must be
    max_tokens: int
    pictures: tuple[str, ...] = ()  # PNG files in base64


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    input_tokens: int = 0
    output_tokens: int = 0
    cut_short: bool = False  # it ran into the request's `max_tokens`

    def json(self) -> Any:
        """The reply's first JSON object. Servers that ignore the schema wrap it in a code fence or in talk."""
        said = self.text.rpartition("</think>")[2]
        return json.JSONDecoder(strict=False).raw_decode(said, max(0, said.find("{")))[0]


class Model(Protocol):
    @property
    def name(self) -> str:
        """As `provider:name`."""

    def context_window(self) -> int:
        """How many tokens a request and its reply may take together."""

    def ask(self, request: Request) -> Reply: ...


def tokens_in(text: str) -> int:
    """A cautious estimate for any tokenizer: small ones spend a token a digit, and two on a kanji."""
    letters = len(re.findall("[A-Za-z ]", text))
    wide = len(text) - len(text.encode("ascii", "ignore"))
    return math.ceil(letters / 3.5) + 2 * wide + (len(text) - letters - wide)

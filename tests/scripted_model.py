"""A model that says what a test tells it to."""

import json
import re

from uradori.llm.exchange import Reply

UNSCRIPTED = {
    "readings": {"readings": [{"meaning": "As asked", "queries": ["first search"]}]},
    "chosen": {"chosen": [1, 2, 3, 4, 5, 6, 7, 8]},
    "objections": {"objections": []},
    "disagreements": {"disagreements": []},
    "word": {"word": "ready"},
}


def saying(*statements, **rest):
    """A reply of (text, source number, ...) tuples."""
    return json.dumps({"statements": [{"text": text, "sources": sources} for text, *sources in statements]} | rest)


def number_of(prompt, words):
    """The number that a prompt gives the source or result that has these words."""
    return int(re.findall(r'number="(\d+)"', prompt[: prompt.index(words)])[-1])


def citing(*statements, **rest):
    """A reply of (text, words of the source that it rests on) pairs."""
    return lambda request: saying(*((text, number_of(request.prompt, words)) for text, words in statements), **rest)


def kind_of(schema):
    return next(iter(schema["properties"]))


class ScriptedModel:
    """`replies` answer the requests to write, in turn and the last from then on. Other requests go by their kind.

    A reply may be a function of the request.
    """

    def __init__(self, *replies, window=8192, name="scripted:model", **others):
        self.name, self.window, self.requests = name, window, []
        self._replies = {kind: [reply] for kind, reply in UNSCRIPTED.items()} | {"statements": list(replies)}
        self._replies |= {kind: reply if isinstance(reply, list) else [reply] for kind, reply in others.items()}

    def context_window(self):
        return self.window

    def asked(self, kind):
        return [request for request in self.requests if kind_of(request.schema) == kind]

    def ask(self, request):
        self.requests.append(request)
        replies = self._replies[kind_of(request.schema)]
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        reply = reply(request) if callable(reply) else reply
        if isinstance(reply, BaseException):
            raise reply
        reply = json.dumps(reply) if isinstance(reply, dict) else reply
        return reply if isinstance(reply, Reply) else Reply(reply, input_tokens=100, output_tokens=20)

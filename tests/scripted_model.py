"""A model that says what a test tells it to."""

import json

from uradori.llm.exchange import Reply


def saying(*statements):
    """A reply of (text, source number, ...) tuples."""
    return json.dumps({"statements": [{"text": text, "sources": sources} for text, *sources in statements]})


class ScriptedModel:
    name = "scripted:model"

    def __init__(self, *replies, window=8192):
        self.replies, self.window, self.requests = list(replies), window, []

    def context_window(self):
        return self.window

    def ask(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0)
        if isinstance(reply, Exception):
            raise reply
        return reply if isinstance(reply, Reply) else Reply(reply, input_tokens=100, output_tokens=20)

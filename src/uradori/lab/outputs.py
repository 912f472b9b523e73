"""A cell's outputs, within their cap."""

import json
from collections.abc import Mapping
from dataclasses import replace

from uradori.core.keys import without_keys
from uradori.documents.plain import TERMINAL_CODE
from uradori.lab.cells import Output

KEPT_CHARACTERS = 200_000
_TAIL = 10_000  # the end often says what went wrong
_KEPT_RICH = 20_000_000
_MOST_OUTPUTS = 2000


class Outputs:
    def __init__(self) -> None:
        self.size = 0  # of all that came, kept or not
        self._kept: list[Output] = []
        self._text = self._rich = self._left_out = 0
        self._tail = ""

    def add(self, kind: str, text: str, forms: Mapping[str, object] | None = None) -> None:
        data = {name: form if isinstance(form, str) else json.dumps(form) for name, form in (forms or {}).items()}
        rich = sum(map(len, data.values()))
        self.size += len(text) + rich
        if self._rich + rich > _KEPT_RICH:
            data, rich, self._left_out = {}, 0, self._left_out + rich
        room = max(0, KEPT_CHARACTERS - self._text) if len(self._kept) < _MOST_OUTPUTS else 0
        room = _TAIL if kind == "error" else room
        if len(text) > room:
            # A line that is cut may show a number that was never printed.
            room = text.rfind("\n", 0, room) + 1
            self._left_out += len(text) - room
            self._tail, self._text = (self._tail + text[room:])[-_TAIL:], KEPT_CHARACTERS
        self._text, self._rich, text = self._text + min(room, len(text)), self._rich + rich, text[:room]
        if self._kept and self._kept[-1].kind == kind and kind in ("stdout", "stderr"):
            self._kept[-1] = Output(kind, self._kept[-1].text + text)
        elif text or (data and len(self._kept) < _MOST_OUTPUTS):
            self._kept.append(Output(kind, text, data))

    def all(self) -> tuple[Output, ...]:
        cut = [Output("cut", f"[{self._left_out:,} characters were not kept. They ended:]\n{self._tail}")]
        kept = [*self._kept, *(cut if self._left_out else [])]
        return tuple(
            replace(each, text=_clean(each.text), data={k: _clean(v) for k, v in each.data.items()}) for each in kept
        )


def _clean(text: str) -> str:
    return without_keys(TERMINAL_CODE.sub("", text)).encode(errors="replace").decode()

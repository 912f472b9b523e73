"""Jupyter notebooks: Markdown cells, code, and what the code showed."""

import json
from dataclasses import replace
from typing import Any

from uradori.core.errors import UnreadableError
from uradori.documents import html, markdown, plain
from uradori.documents.builder import Builder
from uradori.documents.model import Document

_OUTPUT_READERS = {"text/html": html.read, "text/markdown": markdown.read, "text/plain": plain.read}


def read(text: str, name: str) -> Document:
    try:
        notebook = json.loads(text)
    except json.JSONDecodeError as error:
        raise UnreadableError(f"{name} is cut short or damaged at line {error.lineno}. Save it again.") from error
    builder, title = Builder(), ""
    for cell in notebook.get("cells") or [cell for sheet in notebook.get("worksheets", ()) for cell in sheet["cells"]]:
        source = _joined(cell.get("source") or cell.get("input"))
        if source.strip():
            part = (plain.read_code if cell.get("cell_type") == "code" else markdown.read)(source, name)
            builder.include(part)
            title = title or part.title
        for output in cell.get("outputs", ()):
            if part_shown := _output(output, name):
                builder.include(part_shown)
    return replace(builder.document(), title=title)


def _output(output: dict[str, Any], name: str) -> Document | None:
    """The richest form that has text. Errors and images give none."""
    forms = output.get("data") or {"text/plain": output.get("text")}
    if any(kind.startswith("image/") for kind in forms):
        return None
    for kind, reader in _OUTPUT_READERS.items():
        shown = _joined(forms.get(kind))
        if shown.strip() and (document := reader(_without_terminal_codes(shown), name)).text.strip():
            return document
    return None


def _without_terminal_codes(text: str) -> str:
    lines = (line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))  # a progress bar prints over itself
    return plain.TERMINAL_CODE.sub("", "\n".join(lines))


def _joined(lines: str | list[str] | None) -> str:
    return "".join(lines or "").encode("utf-8", "replace").decode().rstrip()

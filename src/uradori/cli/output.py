"""Writing to the terminal, where a file's text must stay text."""

import io
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from uradori.core.claims import Unavailable

# Control characters, and those that reorder what is shown.
_UNSAFE = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"


class Exit(IntEnum):
    DONE = 0
    FOUND = 1
    FAILED = 2
    INTERRUPTED = 130
    PIPE_CLOSED = 141


def prepare_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def inert(text: str) -> str:
    """`text` with whatever could drive a terminal spelled out."""
    return re.sub(_UNSAFE, _escaped, text.replace("\r\n", "\n"))


def styled(text: str, **style: Any) -> str:
    """One inert line. Everything that came from a file or a model is shown through this or `inert`."""
    line = inert(re.sub(r"\s*[\r\n]\s*", " ", text))
    return click.style(line, **style) if style and line and not os.environ.get("NO_COLOR") else line


def section(title: str, items: Sequence[str]) -> Iterator[str]:
    yield ""
    yield styled(title, bold=True) + (":" if items else ": none")
    yield from (f"  {styled(item)}" for item in items)


def show(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(line)


def show_report(lines: Iterable[str]) -> None:
    """A report repeats claims, so one that goes to a file is marked: it must not come back as their evidence."""
    from uradori.documents.exports import MARK

    show(lines)
    if not sys.stdout.isatty():
        show(["", f"Not a source: {MARK}"])


def show_table(rows: Sequence[Sequence[object]], when_empty: str) -> None:
    """Only the last column may hold wide characters without bending the others."""
    cells = [[styled(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    show(["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells] or [styled(when_empty)])


def show_json(shape: dict[str, Any]) -> None:
    import json

    from uradori.evidence.results import marked

    is_utf8 = sys.stdout.encoding.lower() == "utf-8"
    click.echo(inert(json.dumps(marked(shape), ensure_ascii=not is_utf8, indent=2)))


def show_content(described: dict[str, Any], chunks: Iterable[bytes], as_json: bool) -> None:
    """The exact bytes for a file or a pipe, inert text for a terminal, and in JSON their description too."""
    if as_json:
        show_json(described | _content_json(b"".join(chunks)))
    elif sys.stdout.isatty():
        click.echo(inert(b"".join(chunks).decode("utf-8", "replace")))
    else:
        sys.stdout.buffer.writelines(chunks)


def _content_json(content: bytes) -> dict[str, str]:
    import base64

    try:
        return {"text": content.decode()}
    except UnicodeDecodeError:
        return {"base64": base64.b64encode(content).decode()}


def fail(message: str, as_json: bool = False, unavailable: "Sequence[Unavailable]" = ()) -> Exit:
    from dataclasses import asdict

    if as_json:
        show_json({"error": message} | ({"unavailable": list(map(asdict, unavailable))} if unavailable else {}))
    click.echo(styled(message), err=True)
    return Exit.FAILED


def _escaped(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"  # JSON's spelling, so it serves there too

"""A paper as Markdown."""

import re
from itertools import pairwise
from urllib.parse import quote

from uradori.export.paper.model import Line, Paper, Part, Run, text_of

_SIGNS = re.compile(r"[\\`*|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|<(?=[A-Za-z/!?])|(?<=\])[(:\[]|\[(?=\^)|!(?=\[|$)")
_OPENING = re.compile(r"^[#>+=-]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


def render(paper: Paper) -> bytes:
    blocks = [_block(paper.parts[0])]
    for above, part in pairwise(paper.parts):
        blocks.append(("\n" if above.kind == part.kind == "item" else "\n\n") + _block(part))
    return ("".join(blocks) + "\n").encode()


def _block(part: Part) -> str:
    if part.kind == "table":
        rows = [f"| {' | '.join(map(_line, row))} |" for row in part.rows]
        return "\n".join([rows[0], "|---" * len(part.rows[0]) + "|", *rows[1:]])
    if part.kind == "code":
        fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text_of(part.line)))])
        return f"{fence}\n{text_of(part.line)}\n{fence}"
    openings = {"heading": "#" * part.level + " ", "quote": "> ", "notice": "> "}
    opening = f"{'    ' * (part.level - 1)}{part.label or '-'} " if part.kind == "item" else openings.get(part.kind, "")
    return opening + _OPENING.sub(r"\\\g<0>", _line(part.line).strip())


def _line(line: Line) -> str:
    return "".join(map(_run, line))


def _run(run: Run) -> str:
    words = run.text.strip()
    if not words:
        return run.text
    text = f"`{words}`" if run.code and "`" not in words else _SIGNS.sub(r"\\\g<0>", words)
    if run.link:
        target = quote(run.link, safe="%/:?#@!$&'*+,;=~")
        text = f"<{target}>" if words == run.link else "[" + re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", text) + f"]({target})"
    stars = "*" * (2 * run.bold + run.italic)
    text = f"<sup>{text}</sup>" if run.raised else f"{stars}{text}{stars}"
    return run.text.replace(words, text, 1)

"""Text as HTML for the page. Nothing that a user, a source or a model wrote gets through as markup."""

import html
import re
import secrets
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any
from urllib.parse import unquote

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from uradori.core.errors import UradoriError
from uradori.documents.model import Document, Role

# From a relative name to the address of its version's picture and the version's id, if the project has one.
Finder = Callable[[str], tuple[str, str] | None]

_MATH = (
    "math mrow mi mn mo ms mtext mspace msub msup msubsup mfrac msqrt mroot "
    "mover munder munderover mtable mtr mtd mstyle mpadded"
)
_TEXT = "p br hr h1 h2 h3 h4 h5 h6 em strong s code pre blockquote ul ol li a img span div table thead tbody tr th td"
_TAGS = set(f"{_TEXT} {_MATH}".split())
_ATTRIBUTES = {
    "a": {"href", "data-version"},
    "img": {"src", "alt"},
    "ol": {"start"},
    "math": {"display"},
    "mi": {"mathvariant"},
    "mo": {"stretchy"},
    **{cell: {"align", "data-line", "data-column", "data-source"} for cell in ("th", "td")},
}
_PIPE = re.compile(r"(?<!\\)\|")
_BLOCK_TAGS = {Role.HEADING: "h2", Role.QUOTE: "blockquote", Role.CODE: "pre", Role.TABLE: "pre"}


def markdown(text: str, find: Finder = lambda name: None) -> str:
    text = re.sub(r"(?m)^<!--(?:(?!-->).){0,2000}-->[ \t\r]*$", "", text.removeprefix("\ufeff"))
    parser = _parser()
    tokens = parser.parse(text)
    _place_cells(tokens)
    rendered = parser.renderer.render(tokens, parser.options, {"find": find})
    return nh3.clean(rendered, tags=_TAGS, attributes=_ATTRIBUTES, url_schemes={"http", "https", "mailto"})


def marked(draft: Document, text: str, claims: Sequence[dict[str, Any]], find: Finder) -> dict[str, str]:
    """With a sign at each claim's ends, which the page turns into a mark. It is random, so no text can forge one."""
    sign = "\ue000" + "".join(chr(0xE010 + secrets.randbelow(4096)) for _ in range(4))
    placed = [(at, each) for at, each in enumerate(claims) if text[each["start"] : each["end"]] == each["text"]]
    edges = sorted([(each[edge], edge == "start", at) for at, each in placed for edge in ("start", "end")])

    def signed(start: int, end: int) -> str:
        parts = []
        for position, opens, at in edges[bisect_left(edges, (start, True)) : bisect_left(edges, (end, True))]:
            parts += [text[start:position], f"{sign}{'o' if opens else 'c'}{at}\ue001"]
            start = position
        return "".join(parts) + text[start:end]

    if draft.format == "markdown":
        return {"html": markdown(signed(0, len(text)), find), "sign": sign}
    blocks = ((_BLOCK_TAGS.get(each.role, "p"), html.escape(signed(each.start, each.end))) for each in draft.blocks)
    return {"html": "".join(f"<{tag}>{words}</{tag}>" for tag, words in blocks), "sign": sign}


def with_cell(text: str, line: int, column: int, value: str) -> str:
    """Changes one cell of a Markdown table, and no other character."""
    lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", text)
    row = lines[line] if 0 <= line < len(lines) else ""
    body = row.rstrip("\r\n")
    parts = _PIPE.split(body)
    at = column + (not parts[0].strip(" \t>\ufeff"))
    if len(parts) < 2 or column < 0 or at > len(parts) + 100:
        raise UradoriError("There is no table cell at that place. Edit the text instead.")
    parts += [""] * (at + 1 - len(parts))
    is_last = at == len(parts) - 1 and body.rstrip().endswith("|")
    parts[at] = " " * bool(at) + _PIPE.sub(r"\\|", " ".join(value.split())) + " " + "|" * is_last
    lines[line] = "|".join(parts) + row[len(body) :]
    return "".join(lines)


def _place_cells(tokens: Sequence[Token]) -> None:
    line = column = 0
    for token, following in pairwise(tokens):
        if token.type == "tr_open":
            line, column = token.map[0] if token.map else 0, 0
        elif token.type in ("th_open", "td_open"):
            align = str(token.attrs.get("style", "")).partition(":")[2]
            token.attrs = {"data-line": line, "data-column": column, "data-source": following.content}
            token.attrs |= {"align": align} if align else {}
            column += 1


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).use(front_matter_plugin)
    # So that "$5 and $6" stays money.
    parser.use(
        dollarmath_plugin,
        allow_space=False,
        allow_digits=False,
        allow_labels=False,
        double_inline=True,
        renderer=_maths,
    )
    parser.add_render_rule("image", _image)
    parser.add_render_rule("link_open", _link)
    return parser


def _maths(source: str, options: dict[str, Any]) -> str:
    try:
        if "\ue000" not in source:
            return convert(source, display="block" if options["display_mode"] else "inline")
    except Exception:  # the converter has a dozen errors of its own for broken LaTeX
        pass
    return f"<code>{html.escape(source)}</code>"


def _image(_: object, tokens: Sequence[Token], at: int, options: object, env: dict[str, Finder]) -> str:
    source, words = unquote(str(tokens[at].attrs["src"])), html.escape(tokens[at].content)
    if found := env["find"](source):
        return f'<img src="{html.escape(found[0])}" alt="{words}">' + f"<br><em>{words}</em>" * bool(words)
    return f"<em>{words}</em> <code>{html.escape(source[:200])}</code>"


def _link(_: object, tokens: Sequence[Token], at: int, options: object, env: dict[str, Finder]) -> str:
    target = str(tokens[at].attrs["href"])
    if re.match("https?://|mailto:", target, re.IGNORECASE):
        return f'<a href="{html.escape(target)}">'
    found = env["find"](unquote(target))
    return f'<a data-version="{found[1]}">' if found else "<a>"

"""Emphasis, links, escapes and the like. markdown-it keeps no positions for these, so its rules are watched."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from uradori.documents.markdown import tags
from uradori.documents.model import Bar, Barred, Link, Markup, Span
from uradori.documents.parts import Parts
from uradori.documents.plain import addresses_in

Rule = Callable[[StateInline, bool], bool]

_SYNTAX = re.compile(r"[\\`*_~\[<&]")
_FOOTNOTE_MARKER = re.compile(r"\[\^([^\]\s]+)\]")
_WORD_AHEAD = re.compile(r" ?[^\W\d]|%")


class _Found(NamedTuple):
    rule: str
    start: int
    end: int
    tokens: list[Token]
    label_end: int


def add_inline(parts: Parts, source: str, offset: int, env: dict[str, Any], markers: dict[str, list[Span]]) -> None:
    """`source` is the text from `offset` on, with the markers of the blocks around it blanked."""
    found: list[_Found] = []
    if _SYNTAX.search(source):
        _parser().inline.parse(source, _parser(), {**env, "found": found}, [])
    local = Parts()
    for item in found:
        if item.rule == "footnote":
            markers[source[item.start + 2 : item.end - 1]].append(Span(offset + item.start, offset + item.end))
        else:
            _add(local, source, item)
    local.barred += _struck_out(found)
    taken = [item for item in found if item.rule in ("link", "image", "autolink", "html_inline", "backticks")]
    for address in addresses_in(source, 0, len(source)):
        if not any(item.start <= address.start < item.end for item in taken):
            local.links.append(address._replace(target=address.target.replace("\\", "")))
    parts.markup += [Markup(offset + start, offset + end, shown) for start, end, shown in local.markup]
    parts.links += [Link(offset + start, offset + end, target) for start, end, target in local.links]
    parts.barred += [Barred(offset + start, offset + end, why) for start, end, why in local.barred]


def _add(parts: Parts, source: str, item: _Found) -> None:
    rule, start, end, tokens, _ = item
    if rule in ("emphasis", "strikethrough"):
        parts.markup += _delimiters(source, item)
    elif rule in ("escape", "entity") and tokens:
        parts.markup.append(Markup(start, end, "\n" if tokens[-1].type == "hardbreak" else tokens[-1].content))
    elif rule == "backticks" and tokens and tokens[-1].type == "code_inline":
        ticks = len(tokens[-1].markup)
        parts.markup += [Markup(start, start + ticks), Markup(end - ticks, end)]
    elif rule == "image":
        parts.markup.append(Markup(start, end, " "))
    elif rule == "html_inline":
        tags.add_tag(parts, source[start:end], start)
    elif rule in ("link", "autolink"):
        target = next(str(token.attrs["href"]) for token in tokens if token.type == "link_open")
        label_end = item.label_end if rule == "link" else end - 1
        parts.links.append(Link(start + 1, label_end, target) if label_end > start + 1 else Link(start, end, target))
        if _is_citation_marker(source, item):
            parts.markup.append(Markup(label_end + 1, end))
        else:
            parts.markup += [Markup(start, start + 1), Markup(label_end, end)]


def _is_citation_marker(source: str, link: _Found) -> bool:
    """Whether a link is like `[3](…)`, and keeps its brackets, and not like `[430](…) people`."""
    if link.rule != "link" or not re.fullmatch(r"\^?\d{1,3}", source[link.start + 1 : link.label_end]):
        return False
    is_attached = bool(source[link.start - 1 : link.start].strip())
    return is_attached or link.end == link.label_end + 1 or not _WORD_AHEAD.match(source, link.end)


def _delimiters(source: str, run: _Found) -> Iterator[Markup]:
    before, after = source[run.start - 1 : run.start], source[run.end : run.end + 1]
    if before.isdecimal() and after.isdecimal():
        return  # 2*3*4
    # CommonMark leaves the asterisks of **「売上」**は standing, which no writer means.
    if source[run.start : run.end] == "**" and not (before + after).isascii():
        yield Markup(run.start, run.end)
        return
    size = 1 if run.rule == "emphasis" else 2
    at = run.end
    for token in reversed(run.tokens):
        if at - size >= run.start and (token.type != "text" or not token.content):
            yield Markup(at - size, at)
        at -= size


def _struck_out(found: list[_Found]) -> Iterator[Barred]:
    opened = []
    for item in found:
        for token in item.tokens if item.rule == "strikethrough" else ():
            if token.type == "s_open":
                opened.append(item.start)
            elif token.type == "s_close" and opened:
                yield Barred(opened.pop(), item.end, Bar.HIDDEN)


def _footnote_marker(state: StateInline, silent: bool) -> bool:
    marker = _FOOTNOTE_MARKER.match(state.src, state.pos, state.posMax)
    if marker is None or state.src.startswith("(", marker.end()):
        return False
    state.pos = marker.end()
    return True


def _watched(name: str, rule: Rule) -> Rule:
    def watch(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        if not silent:
            label_end = state.md.helpers.parseLinkLabel(state, start, True) if name == "link" else 0
            state.env["found"].append(_Found(name, start, state.pos, state.tokens[count:], label_end))
        return True

    return watch


def _image(state: StateInline, silent: bool) -> bool:
    """An image's description is parsed as a text of its own, whose positions mean nothing here."""
    if not state.src.startswith("![", state.pos):
        return False
    count = len(state.env["found"])
    is_image = rules_inline.image(state, silent)
    del state.env["found"][count:]
    return is_image


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("strikethrough").disable("fragments_join")
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    rules: dict[str, Rule] = {
        "escape": rules_inline.escape,
        "backticks": rules_inline.backtick,
        "strikethrough": rules_inline.strikethrough.tokenize,
        "emphasis": rules_inline.emphasis.tokenize,
        "link": rules_inline.link,
        "image": _image,
        "autolink": rules_inline.autolink,
        "html_inline": rules_inline.html_inline,
        "entity": rules_inline.entity,
    }
    for name, rule in rules.items():
        parser.inline.ruler.at(name, _watched(name, rule))
    parser.inline.ruler.before("link", "footnote", _watched("footnote", _footnote_marker))
    return parser

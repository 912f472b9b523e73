"""An answer's Markdown as parts. What a reader of it would not see, and so was never checked, is left out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.footnote import footnote_plugin

from uradori.export.paper.model import Line, Part, Run, linked

# A place in the text for runs that were made elsewhere: a citation, or the flag on an open claim.
OPENS, CLOSES = "\ue000", "\ue001"
_PLACE = re.compile(f"{OPENS}(\\d+){CLOSES}")


def parts_of(markdown: str, inserts: Sequence[Line]) -> list[Part]:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").use(footnote_plugin)
    return list(_Reader(inserts).blocks(SyntaxTreeNode(parser.parse(markdown)), Part("paragraph", level=0)))


class _Reader:
    def __init__(self, inserts: Sequence[Line]) -> None:
        self._inserts = inserts

    def blocks(self, parent: SyntaxTreeNode, like: Part) -> Iterator[Part]:
        for node in parent.children:
            if node.type == "heading":
                yield Part("heading", self._line(node), max(2, int(node.tag[1])))
            elif node.type == "paragraph":
                yield replace(like, line=self._line(node))
            elif node.type in ("fence", "code_block"):
                yield Part("code", (Run(_PLACE.sub("", node.content.rstrip())),))
            elif node.type == "table":
                rows = (row for section in node.children for row in section.children)
                yield Part("table", rows=tuple(tuple(map(self._line, row.children)) for row in rows))
            elif node.type in ("bullet_list", "ordered_list", "footnote_block"):
                for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
                    label = "" if node.type == "bullet_list" else f"{number}."
                    yield from self.blocks(item, Part("item", level=like.level + 1, label=label))
            else:
                yield from self.blocks(node, replace(like, kind="quote") if node.type == "blockquote" else like)

    def _line(self, node: SyntaxTreeNode) -> Line:
        return tuple(run for run in self._runs(node, Run("")) if run.text)

    def _runs(self, parent: SyntaxTreeNode, like: Run) -> Iterator[Run]:
        for node in parent.children:
            if node.type in ("text", "text_special", "code_inline"):
                for index, piece in enumerate(_PLACE.split(node.content)):
                    own = replace(like, text=piece, code=node.type == "code_inline")
                    yield from self._inserts[int(piece)] if index % 2 else (own,)
            elif node.type in ("softbreak", "hardbreak"):
                yield replace(like, text=" ")
            elif node.type == "footnote_ref":
                yield Run(str(node.meta["id"] + 1), raised=True)
            elif node.type == "link":
                yield from self._runs(node, replace(like, link=linked("", str(node.attrs["href"])).link))
            elif node.type != "image":
                inner = replace(like, bold=like.bold or node.type == "strong", italic=like.italic or node.type == "em")
                yield from self._runs(node, inner)

"""A paper as PDF, set by Typst. The text goes in as data, so none of it can be Typst's code."""

import json
import re
from dataclasses import asdict
from importlib.resources import files

import typst

from uradori.checking.reading import CJK
from uradori.core.errors import UradoriError
from uradori.export.paper.model import Paper


def render(paper: Paper) -> bytes:
    data, fonts = json.dumps(asdict(paper), ensure_ascii=False), typst.Fonts()
    if re.search(f"[{CJK}]", data):
        _require_japanese(fonts)
    template = files("uradori.export").joinpath("assets", "paper.typ").read_bytes()
    return typst.compile(template, font_paths=fonts, sys_inputs={"paper": data})


def _require_japanese(fonts: typst.Fonts) -> None:
    try:
        # Only an archival PDF refuses a character that no font has. Others show an empty box.
        typst.compile("あ漢".encode(), font_paths=fonts, pdf_standards="a-2b")
    except typst.TypstError:
        remedy = "Install one, such as Noto Sans CJK (fonts-noto-cjk), or export as DOCX or HTML."
        raise UradoriError(f"This machine has no Japanese font for the PDF. {remedy}") from None

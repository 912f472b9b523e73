"""A paper as a Word file."""

import datetime
import io

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt
from docx.text.paragraph import Paragraph

from uradori.export.paper.model import Line, Paper, Part, Run


def render(paper: Paper) -> bytes:
    document = docx.Document()
    about = document.core_properties
    about.title, about.language, about.author, about.comments = paper.title[:255], paper.language, "", ""
    about.created = about.modified = datetime.datetime.now(datetime.UTC)
    # Without this, Word sets Japanese in a Chinese font.
    for language in document.styles.element.iter(qn("w:lang")):
        language.set(qn("w:eastAsia"), "ja-JP")
    for part in paper.parts:
        if part.kind == "table":
            table = document.add_table(0, len(part.rows[0]), "Table Grid")
            for number, row in enumerate(part.rows):
                for cell, line in zip(table.add_row().cells, row, strict=False):
                    _write(cell.paragraphs[0], line, is_small=True, is_bold=not number)
        else:
            label = (Run(f"{part.label} "),) if part.label else ()
            _write(document.add_paragraph(style=_style(part)), label + part.line, is_small=part.kind == "small")
    document.save(file := io.BytesIO())
    return file.getvalue()


def _style(part: Part) -> str:
    if part.kind == "item":
        return ("List" if part.label else "List Bullet") + ("" if part.level == 1 else f" {min(part.level, 3)}")
    return {"heading": f"Heading {part.level}", "quote": "Quote", "code": "macro"}.get(part.kind, "Normal")


def _write(paragraph: Paragraph, line: Line, is_small: bool, is_bold: bool = False) -> None:
    for run in line:
        written = paragraph.add_run(run.text)
        written.bold, written.italic = (run.bold or is_bold) or None, run.italic or None
        written.font.superscript, written.font.underline = run.raised or None, bool(run.link) or None
        written.font.name, written.font.size = "Courier New" if run.code else None, Pt(9) if is_small else None
        if run.link:
            link = OxmlElement("w:hyperlink")
            link.set(qn("r:id"), paragraph.part.relate_to(run.link, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
            written.element.addprevious(link)  # type: ignore[arg-type]
            link.append(written.element)

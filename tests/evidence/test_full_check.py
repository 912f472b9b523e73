import pytest
from reportlab.pdfgen.canvas import Canvas

import uradori
from uradori.evidence.drafts import open_draft


def test_a_draft_in_the_source_folder_does_not_verify_itself(tmp_path):
    (tmp_path / "draft.md").write_text("The trial enrolled 412 patients.")
    (tmp_path / "other.txt").write_text("It rained.")
    result = uradori.check(tmp_path / "draft.md", tmp_path)
    assert [source.name for source in result.sources] == ["other.txt"]
    assert [claim.status for claim in result.claims] == ["unverified"]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.tex", r"See \cite{x}. \bibliography{refs, lib/shared}", ["refs.bib", "shared.bib"]),
        ("a.tex", r"\addbibresource[label=x]{lib/shared.bib} See \cite{x}.", ["shared.bib"]),
        ("a.md", "---\nbibliography: 'lib/shared.bib'\n---\nSee [@x].", ["shared.bib"]),
        ("a.md", "---\nbibliography:\n  - refs.bib\n  - lib/shared.bib\n---\nSee [@x].", ["refs.bib", "shared.bib"]),
        ("a.tex", r"See \cite{x}.", ["old.bib", "refs.bib"]),
    ],
)
def test_a_draft_uses_the_bibliographies_it_names_or_else_those_beside_it(tmp_path, name, text, expected):
    (tmp_path / "lib").mkdir()
    for bibliography in ("refs.bib", "old.bib", "lib/shared.bib"):
        (tmp_path / bibliography).write_text("@article{x, title={T}}")
    (tmp_path / name).write_text(text)
    assert [path.name for path in open_draft(str(tmp_path / name)).bibliographies] == expected


def test_pages_without_text_are_mentioned(tmp_path):
    pdf = Canvas(str(tmp_path / "report.pdf"))
    pdf.showPage()
    pdf.drawString(72, 720, "The trial enrolled 412 patients.")
    pdf.save()
    assert uradori.check_text("It rained.", tmp_path).notes == ("report.pdf has no text on 1 of 2 pages: 1.",)

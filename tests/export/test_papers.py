import io

import bibtexparser
import docx
import pytest
import typst
from lxml import html
from scripted_model import ScriptedModel, saying
from web_pages import page

import uradori
from uradori.export.paper import export
from uradori.record.project import Project
from uradori.research.dig import dig
from uradori.research.report import report

PAPERS = ["md", "html", "docx", "pdf"]
TRUE = "The ferry carried 412,000 passengers in 2024."
NASTY = r'Tides & $fog$ {100%} <script>x</script> #read("a") @b *c* [d](javascript:e) \f'


@pytest.fixture
def project():
    with Project() as project:
        yield project


@pytest.fixture
def dug(project, site):
    meta = {"citation_author": "Alpha, Ann", "citation_journal_title": "Harbour Studies", "citation_date": "2025-02-01"}
    site.routes["/a"] = page(f"<p>{TRUE}</p>", NASTY.replace("<", "&lt;"), citation_volume="12", **meta)
    model = ScriptedModel(saying((TRUE, 1), ("The ferry has 9 decks.", 1)))
    return dig(project, "How many passengers did the ferry carry?", [f"{site.url}/a", f"{site.url}/gone"], model)


@pytest.fixture
def written(project, tmp_path):
    def written(dossier, ending, style=None):
        export(project, dossier, target := tmp_path / f"out.{ending}", style)
        return target

    return written


def text_of(path):
    return " ".join(uradori.read(path).text.replace("*", "").replace("\\", "").split())


@pytest.mark.parametrize("ending", PAPERS)
def test_each_export_shows_its_step_its_open_claims_and_what_is_missing(dug, written, ending):
    path = written(dug, ending)
    text = text_of(path)
    assert "Dig: made unattended" in text and "The ferry has 9 [c4: unverified] decks." in text
    assert "c4 “9”: unverified" in text and "(not-found)" in text and "Harbour Studies" in text
    assert uradori.check_text(TRUE, path).claims[0].status == "unverified"


@pytest.mark.parametrize("ending", PAPERS)
def test_a_sources_title_stays_text(dug, written, ending):
    text = text_of(written(dug, ending))
    assert all(part in text for part in ("& $fog$ {100%}", "<script>x</script>", '#read("a")', "(javascript:e)"))


def test_the_page_has_no_script_and_links_only_to_the_web(dug, written):
    root = html.fromstring(written(dug, "html").read_text())
    assert root.xpath("//script") == [] and {link[:5] for link in root.xpath("//@href")} == {"http:"}


@pytest.mark.parametrize("ending", PAPERS)
def test_japanese_is_exported_with_japanese_labels(project, written, tmp_path, ending):
    (tmp_path / "年報.md").write_text("図書館の来館者数は8万6,400人だった。")
    text = text_of(written(dig(project, "図書館の来館者数は？", [tmp_path / "年報.md"]), ending)).replace(" ", "")
    assert "来館者数は8万6,400人だった" in text and "未解決の箇所なし" in text


def test_without_a_japanese_font_the_pdf_is_refused(project, written, tmp_path, monkeypatch):
    (tmp_path / "年報.md").write_text("図書館の来館者数は8万6,400人だった。")
    fonts = typst.Fonts(include_system_fonts=False)
    monkeypatch.setattr(typst, "Fonts", lambda: fonts)
    with pytest.raises(uradori.UradoriError, match="no Japanese font"):
        written(dig(project, "図書館の来館者数は？", [tmp_path / "年報.md"]), "pdf")


@pytest.mark.parametrize(
    ("style", "citation", "entry"),
    [
        (None, "2024. [1]", "[1] A. Alpha"),
        ("APA", "2024. (Alpha, 2025)", "Alpha, A. (2025)."),
        ("vancouver", "2024. [1]", "Alpha A"),
        ("chicago", "2024. (Alpha 2025)", "Alpha, Ann. 2025."),
        ("nature", "2024. ¹", "1. Alpha, A."),
    ],
)
def test_citations_are_set_in_a_csl_style(dug, written, style, citation, entry):
    text = text_of(written(dug, "html", style))
    assert citation in text and entry in text


def test_a_style_may_be_a_csl_file(dug, written, tmp_path):
    (tmp_path / "Own.csl").write_text(
        '<style xmlns="http://purl.org/net/xbiblio/csl" class="in-text" version="1.0">'
        "<info><title>Own</title><id>own</id></info>"
        '<citation><layout prefix="see "><text variable="container-title"/></layout></citation>'
        '<bibliography><layout><text variable="volume" prefix="Volume "/></layout></bibliography></style>'
    )
    text = text_of(written(dug, "md", str(tmp_path / "Own.csl")))
    assert "2024. see Harbour Studies" in text and "Volume 12" in text


def test_an_unknown_style_or_ending_names_the_choices(dug, written):
    with pytest.raises(uradori.UradoriError, match="apa, ieee"):
        written(dug, "md", "no-such-style")
    with pytest.raises(uradori.UradoriError, match=r"\.docx, \.pdf"):
        written(dug, "odt")


def test_bibtex_and_ris_hold_the_source_the_step_and_the_open_claims(dug, written):
    bib, ris = written(dug, "bib").read_text(), written(dug, "ris").read_text()
    library = bibtexparser.parse_string(bib)
    [entry] = library.entries
    assert (entry["author"], entry["year"], library.failed_blocks) == ("{Alpha}, Ann", "2025", [])
    assert r"\& \$fog\$" in entry["title"]
    assert ris.startswith("TY  - JOUR\nAU  - Alpha, Ann\n") and ris.endswith("ER  - \n")
    assert all("Dig: made unattended" in text and "c4: 9 (unverified)" in text for text in (bib, ris))


@pytest.mark.parametrize("ending", PAPERS)
def test_a_persons_markdown_keeps_its_structure_and_hides_what_was_never_checked(
    project, dug, written, tmp_path, ending
):
    (tmp_path / "draft.md").write_text(
        f"## Findings\n\n- **{TRUE}** [1]\n    - Inner[^n]\n\n| Route | State |\n|---|---|\n| North | open |\n\n"
        "<!-- It cost 777 euros. -->\n\n```\ncode\n```\n\n"
        f"[^n]: A remark.\n\n## Sources\n\n[1] {dug.sources[0].source}\n"
    )
    path = written(report(project, dug.id, draft=tmp_path / "draft.md"), ending)
    text = text_of(path)
    assert "not signed off" in text and "777" not in text and "A remark." in text and "North" in text
    if ending == "docx":
        styles = {each.text: each.style.name for each in docx.Document(io.BytesIO(path.read_bytes())).paragraphs}
        assert (styles["Findings"], styles["Inner1"]) == ("Heading 2", "List Bullet 2")


@pytest.mark.parametrize("ending", [*PAPERS, "bib", "ris"])
def test_only_an_earlier_export_is_replaced(dug, written, ending):
    written(dug, ending)
    written(dug, ending).write_text("My own work.")
    with pytest.raises(uradori.UradoriError, match="is no export"):
        written(dug, ending)

import io

import docx
import pytest
from document_views import blocks, links, merges, rows, seen, texts
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from uradori.documents import parse

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
COMPATIBILITY = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(code, result):
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{mark}"/></w:r>' for mark in ("begin", "separate", "end"))
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{separate}{run(result)}{end}"


def saved(file, paragraph=""):
    file.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w', 'r', 'm')} {COMPATIBILITY}>{paragraph}</w:p>"))
    file.save(stream := io.BytesIO())
    return parse(stream.getvalue(), "report.docx")


@pytest.mark.parametrize(
    ("paragraph", "shown"),
    [
        (run("4") + run("30", "<w:b/>"), "430"),
        (f"<w:del><w:r><w:delText>340</w:delText></w:r></w:del><w:ins>{run('430')}</w:ins>", "430"),
        (f"<w:moveFrom>{run('340')}</w:moveFrom><w:moveTo>{run('430')}</w:moveTo>", "430"),
        (run("340", "<w:vanish/>") + run("341", "<w:strike/>") + run("430", '<w:vanish w:val="0"/>'), "430"),
        (run("10") + run("-3", '<w:vertAlign w:val="superscript"/>'), "10⁻³"),
        ("".join([run("43"), *(run(text, '<w:vertAlign w:val="superscript"/>') for text in "[1]")]), "43[1]"),
        ('<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>' + run("3"), "−3"),
        (field("ADDIN ZOTERO_ITEM 999", "(One, 2020)"), "(One, 2020)"),
        (f"<w:r><w:ruby><w:rt>{run('さん')}</w:rt><w:rubyBase>{run('三')}</w:rubyBase></w:ruby></w:r>", "三"),
        ("<m:sSup><m:e><m:r><m:t>10</m:t></m:r></m:e><m:sup><m:r><m:t>3</m:t></m:r></m:sup></m:sSup>", "10³"),
    ],
)
def test_a_paragraph_reads_as_it_is_shown(paragraph, shown):
    assert saved(docx.Document(), paragraph).text == shown


def test_styles_give_roles_and_may_hide():
    file = docx.Document()
    file.styles.add_style("Aside", 1).font.hidden = True
    for text, style in [("A", "Heading 2"), ("B", "Intense Quote"), ("C", "List Bullet"), ("D", "Aside")]:
        file.add_paragraph(text, style)
    assert blocks(saved(file)) == [("heading", "A"), ("quote", "B"), ("item", "C")]


def test_a_numbered_list_has_its_numbers_as_markup():
    file = docx.Document()
    for text in ("Ports", "Ships"):
        file.add_paragraph(text, "List Number")
    document = saved(file)
    assert (document.text, seen(document)) == ("1. Ports\n\n2. Ships", "Ports Ships")


def test_a_text_box_is_read_once_after_its_paragraph():
    box = f"<w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent>"
    both = f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
    assert saved(docx.Document(), f"{run('It was ')}<w:r>{both}</w:r>{run('430.')}").text == "It was 430.\n\nBoxed."


def test_links_come_from_hyperlinks_and_fields():
    file = docx.Document()
    id = file.part.relate_to("https://a.example", f"{RELATIONS}/hyperlink", is_external=True)
    paragraph = f'<w:hyperlink r:id="{id}">{run("A")}</w:hyperlink>' + field('HYPERLINK "https://b.example"', " B")
    assert links(saved(file, paragraph)) == [("A", "https://a.example"), ("B", "https://b.example")]


@pytest.mark.parametrize("kind", ["footnote", "endnote"])
def test_a_note_knows_its_marker_and_goes_when_that_is_deleted(kind):
    file = docx.Document()
    notes = "".join(f'<w:{kind} w:id="{id}"><w:p>{run(f"Note {id}.")}</w:p></w:{kind}>' for id in (7, 8))
    xml = f"<w:{kind}s {nsdecls('w')}>{notes}</w:{kind}s>".encode()
    file.part.relate_to(Part(PackURI(f"/word/{kind}s.xml"), "text/xml", xml, file.part.package), f"{RELATIONS}/{kind}s")
    kept, deleted = (f'<w:r><w:{kind}Reference w:id="{id}"/></w:r>' for id in (7, 8))
    document = saved(file, f"{run('It was 430')}{kept}<w:del>{deleted}</w:del>{run('.')}")
    [note] = document.footnotes
    assert (seen(document), seen(document, note)) == ("It was 430. Note 7.", "Note 7.")
    assert note.markers[0].start == len("It was 430")


def test_a_table_keeps_its_merged_cells_and_its_caption():
    file = docx.Document()
    file.add_paragraph("Table 1. Sales", "Caption")
    table = file.add_table(3, 3)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "City"
    table.cell(0, 1).merge(table.cell(0, 2)).text = "Year"
    for (row, column), text in {(1, 1): "2022", (1, 2): "2023", (2, 0): "Osaka", (2, 2): "430"}.items():
        table.cell(row, column).text = text
    document = saved(file)
    assert rows(document) == [["City", "Year"], ["", "2022", "2023"], ["Osaka", "", "430"]]
    assert (document.tables[0].header_rows, merges(document)) == (2, {"City": (2, 1), "Year": (1, 2)})
    assert texts(document, document.tables[0].captions) == ["Table 1. Sales"]

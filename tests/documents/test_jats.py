import datetime

from document_views import blocks, links, read, rows, seen, texts

ARTICLE = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE article PUBLIC "-//NLM//DTD JATS" "JATS.dtd" [{entity}]>
<article><front><article-meta>
<article-id pub-id-type="doi">10.1000/ports</article-id>
<title-group><article-title>Ports</article-title></title-group>
<contrib-group><contrib contrib-type="author"><name><surname>One</surname><given-names>A</given-names></name></contrib>
</contrib-group><pub-date><day>5</day><month>3</month><year>2024</year></pub-date><volume>77</volume>
<abstract><p>In short.</p></abstract></article-meta></front>
<body><sec><title>Results</title><p>{text}</p></sec></body>
<back><ref-list><ref id="r1"><label>1</label>
<element-citation><source>Ships</source><volume>12</volume><fpage>34</fpage>
<pub-id pub-id-type="doi">10.1000/ships</pub-id></element-citation></ref></ref-list></back></article>"""


def article(text, entity=""):
    return read(ARTICLE.format(text=text, entity=entity), "paper.xml")


def test_the_front_matter_describes_the_article():
    document = article("Text.")
    assert (document.format, document.title, document.authors) == ("jats", "Ports", ("A One",))
    assert (document.date, document.addresses) == (datetime.date(2024, 3, 5), ("10.1000/ports",))


def test_a_reference_keeps_its_numbers_apart_and_links_its_doi():
    document = article('As shown [<xref ref-type="bibr" rid="r1">1</xref>].')
    assert blocks(document)[-1] == ("reference", "1 Ships. 12. 34. 10.1000/ships")
    assert links(document) == [("10.1000/ships", "https://doi.org/10.1000/ships")]
    assert texts(document, document.footnotes[0].markers) == ["1"]


def test_a_table_inside_a_paragraph_follows_it_with_its_caption_and_notes():
    document = article(
        "It was 10<sup>3</sup><table-wrap><label>Table 1</label><caption><p>Sales</p></caption><table>"
        "<tr><th>City</th><th>Sales</th></tr><tr><td>Osaka</td>"
        '<td>430<xref ref-type="table-fn" rid="n">1</xref></td></tr>'
        '</table><table-wrap-foot><fn id="n"><p>Estimated.</p></fn></table-wrap-foot></table-wrap> in all.'
    )
    [table] = document.tables
    assert ("paragraph", "It was 10³ in all.") in blocks(document)
    assert rows(document) == [["City", "Sales"], ["Osaka", "430"]]
    assert (texts(document, table.captions), texts(document, table.notes)) == (["Table 1 Sales"], ["Estimated."])


def test_a_named_entity_is_read_without_its_dtd():
    assert "It was −3 for 1–5 mg." in seen(article("It was &minus;3 for 1&ndash;5 mg."))


def test_an_external_entity_is_not_opened(tmp_path):
    (tmp_path / "other.txt").write_text("private")
    document = article("Before &other; after.", f'<!ENTITY other SYSTEM "{(tmp_path / "other.txt").as_uri()}">')
    assert ("paragraph", "Before after.") in blocks(document)

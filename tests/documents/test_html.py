import datetime

import pytest
from document_views import blocks, links, merges, read, rows, seen, texts

from uradori.documents import parse


def page(body, head=""):
    return read(f"<!DOCTYPE html><html><head>{head}</head><body>{body}</body></html>", "page.html")


@pytest.mark.parametrize(
    "hidden",
    [
        "<span hidden>340</span>",
        '<span style="DISPLAY: none !important"><b>340</b></span>',
        '<span style="visibility:hidden">340</span>',
        '<span style="opacity:0.0">340</span>',
        '<span style="font-size:0"><b>340</b></span>',
        '<span style="color:transparent">340</span>',
        '<span style="color:#fff;background:white">340</span>',
        '<span style="position:absolute;left:-9999px">340</span>',
        '<span style="height:0;overflow:hidden">340</span>',
        '<span class="a gone">340</span>',
        '<span id="old">340</span>',
        '<span class="box"><i>340</i></span>',
        "<template>340</template><script>340</script><!-- 340 -->",
        "<del>340</del><s>340</s>",
    ],
)
def test_what_a_reader_cannot_see_is_left_out(hidden):
    style = "<style>/* x */ .gone, #old { display: none } .box > i { opacity: 0 }</style>"
    assert page(f"<p>It was {hidden} 430.</p>", style).text == "It was 430."


@pytest.mark.parametrize(
    "css",
    [
        "@media print { p { display: none } }",
        "@media (max-width: 600px) { p { display: none } }",
        "p { display: none } p.on { display: block }",
        "p { display: none } @media (min-width: 600px) { p { display: block } }",
        "p:hover, p::after, .other p { display: none }",
        "body { display: none }",
        "div { font-size: 0 } p { font-size: 14px }",
        "p { opacity: 0.8; font-size: 0.9em }",
    ],
)
def test_rules_that_do_not_hide_on_a_screen_leave_the_text(css):
    assert page('<div><p class="on">430</p></div>', f"<style>{css}</style>").text == "430"


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("10<sup>-3</sup> and CO<sub>2</sub>", "10⁻³ and CO₂"),
        ("430<sup>1,2</sup> on the 4<sup>th</sup>", "430¹˒² on the 4th"),
        ("430<sup><span>[</span>12]</sup>", "430[12]"),
        ('430<span style="vertical-align:super">1</span>', "430¹"),
        ("<ruby>三<rp>(</rp><rt>さん</rt><rp>)</rp></ruby>百円", "三百円"),
        ("<math><msup><mn>10</mn><mn>3</mn></msup><annotation>10^3</annotation></math>", "10³"),
        ("<div>12</div><div>34</div>5<br>6", "12 34 5 6"),
        ('<div style="display:flex"><span>2023</span><span>430</span></div>', "2023 430"),
        ("4<b>3</b>0", "430"),
        ('430<div style="display:inline-block"><div class="icon"></div></div>%', "430%"),
        ("before</body></html><p>after", "before after"),
        ("<font>" * 400 + "deep", "deep"),
    ],
)
def test_numbers_read_as_they_are_shown(body, shown):
    assert seen(page(body)) == shown


def test_the_whole_page_is_kept_and_menus_are_furniture():
    body = "<nav><ul><li>Top 10</ul></nav><h2>A</h2><blockquote><p>B</blockquote><ul><li>C</ul><footer>D</footer>"
    assert [role for role, _ in blocks(page(body))] == ["furniture", "heading", "quote", "item", "paragraph"]


def test_a_table_keeps_its_spans_caption_and_note():
    document = page(
        "<table><caption>Sales</caption><thead><tr><th rowspan=2>City<th colspan=2>Year<tr><th>2022<th>2023</thead>"
        "<tfoot><tr><td colspan=3>Provisional.</tfoot><tr><td>Osaka<td><td>430<tr hidden><td>Kobe<td>1<td>2</table>"
    )
    [table] = document.tables
    assert rows(document) == [["City", "Year"], ["", "2022", "2023"], ["Osaka", "", "430"]]
    assert (table.header_rows, merges(document)) == (2, {"City": (2, 1), "Year": (1, 2)})
    assert (texts(document, table.captions), texts(document, table.notes)) == (["Sales"], ["Provisional."])


def test_brackets_and_currency_in_cells_of_their_own_rejoin_the_number():
    document = page("<table><tr><td><td colspan=3>2023<tr><td>Profit<td>$<td>(430<td>)</table>")
    assert rows(document)[1] == ["Profit", "$(430)"]


def test_a_box_of_keys_and_values_has_no_header():
    assert page("<table><tr><th>Mayor<td>Sato<tr><th>People<td>430</table>").tables[0].header_rows == 0


def test_a_table_that_arranges_the_page_is_prose_around_the_real_one():
    inner = "<table><tr><td>City<td>Sales<tr><td>Osaka<td>430</table>"
    document = page(f"<table><tr><td>Menu<td><p>Text.</p>{inner}<tr><td>Foot<td>er</table>")
    assert (len(document.tables), rows(document)[1]) == (1, ["Osaka", "430"])


def test_a_footnote_knows_its_marker():
    document = page('<p>It was 10<sup><a href="#n">3</a></sup>.</p><ol><li id="n">An estimate.</ol>')
    [note] = document.footnotes
    assert (seen(document), note.label, seen(document, note)) == ("It was 10. An estimate.", "3", "An estimate.")


def test_meta_tags_describe_the_page_and_anchor_its_links():
    head = (
        '<title>Site</title><meta name="citation_title" content="Ports"><meta name="citation_author" content="A">'
        '<meta name="citation_doi" content="10.1000/x"><link rel="canonical" href="https://example.org/a/">'
        '<script type="application/ld+json">{"@graph":[{"@type":"NewsArticle","datePublished":"2024-03-05T09:00Z"}]}'
        "</script>"
    )
    document = page('See <a href="b.pdf">this</a>.', head)
    assert (document.title, document.authors, document.date) == ("Ports", ("A",), datetime.date(2024, 3, 5))
    assert document.addresses == ("https://example.org/a/", "10.1000/x")
    assert links(document) == [("this", "https://example.org/a/b.pdf")]


@pytest.mark.parametrize(("encoding", "declared"), [("cp932", "Shift_JIS"), ("euc_jp", "EUC-JP"), ("cp932", "utf-8")])
def test_japanese_encodings_are_read(encoding, declared):
    assert parse(f'<meta charset="{declared}"><p>売上は430億円。'.encode(encoding), "a.html").text == "売上は430億円。"

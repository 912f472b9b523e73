"""What holds of every document, whatever was typed."""

from dataclasses import asdict
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from uradori.core.errors import UnreadableError
from uradori.documents import draft_from_text, kept, parse, parse_draft

COMMON = [
    "Osaka",
    "430",
    "1.5",
    "2023",
    "売上は",
    "。",
    ". ",
    " ",
    "  ",
    "\t",
    "\n",
    "\n\n",
    "\r\n",
    "\r",
    "\u3000",
    "😀",
]
PIECES = {
    "a.txt": ["# ", "- ", "> ", "|", " | ", "---", "===", "https://example.org", "\f", "Table 1", "\u2028"],
    "a.csv": [",", ",", ",", ";", '"', '""', "sep=;\n", "Note: x", "(単位：円)", "000"],
    "a.md": [
        *("# ", "- ", "1. ", "> ", "|", "|---|---|\n", "---", "```", "`", "*", "**", "~~", "\\", "&amp;", "[", "]"),
        *("](a.pdf)", "![", "[^1]", "[^1]: ", "[1]: x", "<!--", "-->", "<sup>", "</sup>", "\ufeff", "\0", "    "),
        *("<table><tr><td>", "</td><td>", "</td></tr><tr><td>", "</td></tr></table>"),
    ],
    "a.html": [
        *("<p>", "</p>", "<table>", "</table>", "<tr>", "<td>", "<td rowspan=2>", "<th colspan=2>", "<caption>"),
        *("<br>", "<pre>", "<li id=n>", "<sup><a href=#n>", "<a href=x>", "</a>", "<nav>", "<h1>", "&nbsp;", "|"),
    ],
    "a.tex": [
        *("{", "}", "$", "^", "%", "&", "\\\\", "\\section{", "\\footnote{", "\\cite{a}", "\\bibitem{a}", "\\item["),
        *("\\begin{tabular}{ll}", "\\end{tabular}", "\\begin{table}", "\\caption{", "\\midrule", "\\iffalse", "\\fi"),
        *("\\begin{document}", "\\end{document}", "\\frac", "\\url{x}", "\\verb|", "\\newcommand{\\x}[1]{#1}", "\\x"),
    ],
}
JSON = st.recursive(
    st.sampled_from(["430", '"Osaka"', '""', '" "', "null", "true", '"\\ud800"', f'"{"long " * 50}"']),
    lambda values: (
        st.lists(values, max_size=3).map(lambda items: f"[{','.join(items)}]")
        | st.dictionaries(st.sampled_from(["a", "b", "", " "]), values).map(
            lambda items: "{" + ",".join(f'"{key}":{value}' for key, value in items.items()) + "}"
        )
    ),
)


def typed(name):
    return st.lists(st.sampled_from(COMMON + PIECES[name]), max_size=40).map("".join)


def assert_sound(document):
    in_order = [document.blocks, document.tables, document.markup, document.barred]
    in_order += [table.cells for table in document.tables]
    spans = [*document.links, *document.footnotes, *(span for note in document.footnotes for span in note.markers)]
    spans += [span for table in document.tables for span in (*table.captions, *table.notes)]
    for each in [*spans, *(each for items in in_order for each in items)]:
        assert 0 <= each.start < each.end <= len(document.text)
    assert all(first.end <= second.start for items in in_order for first, second in pairwise(items))
    for table in document.tables:
        assert all(table.start <= cell.start and cell.end <= table.end for cell in table.cells)
        assert all((a.row, a.column) < (b.row, b.column) for a, b in pairwise(table.cells))
    covered = "".join(document.text[block.start : block.end] for block in document.blocks)
    assert "".join(covered.split()) == "".join(document.text.split())
    assert asdict(kept.load(kept.dump(document), document.name, bytes)) == asdict(document)


def assert_sound_or_refused(reader, text, name):
    try:
        document = reader(text.encode(), name)
    except UnreadableError as error:
        assert "is damaged (" not in str(error)  # what an exception in a reader is turned into
    else:
        assert_sound(document)


@pytest.mark.parametrize("name", PIECES)
@given(data=st.data())
def test_spans_lie_in_the_text_and_blocks_cover_it_in_order(name, data):
    text = data.draw(typed(name))
    assert_sound_or_refused(parse, text, name)
    assert_sound_or_refused(parse_draft, text, name)


@given(JSON)
def test_so_they_do_in_json(text):
    assert_sound_or_refused(parse, text, "a.json")


@given(typed("a.md"))
def test_a_pasted_draft_keeps_its_text(text):
    document = draft_from_text(text)
    assert document.text == text
    assert_sound(document)


@pytest.mark.parametrize(("stored", "cause"), [(b'{"version": 999}', "newer"), (b'{"version": 1, "te', "damaged")])
def test_a_kept_parse_that_cannot_be_opened_says_why(stored, cause):
    with pytest.raises(UnreadableError, match=cause):
        kept.load(stored, "a.txt", bytes)

"""Which markers a draft has, and which claims each covers."""

import pytest
from checked_drafts import citations_in, quotes_in, read_draft

from uradori.core.claims import Obstacle, Unavailable

SOURCES = {
    "papers/a.md": "---\nauthor: Jane Smith\ndate: 2020-03-01\nurl: https://example.org/a\n---\n"
    "# Exports in a hard year\n\nExports fell by 12 percent.",
    "papers/b.md": "---\nauthor: 山田太郎\ndate: 2021-03-01\n---\n"
    "# 輸入の動向に関する調査\n\nImports rose by 5 percent.",
}
LIST = "\n\n## Sources\n\n[1] papers/a.md\n\n[2] papers/b.md\n\n[3] papers/c.pdf\n"


def cited_by(draft, words):
    read = read_draft(draft, SOURCES)
    start = draft.index(words)
    return "".join(document.name[-4] for document in read.scope(start, start + len(words)).cited)


def words_of(draft):
    read = read_draft(draft, SOURCES)
    return read.read(*read.blocks[0][:2]).text


@pytest.mark.parametrize(
    ("draft", "marker"),
    [
        ("Exports fell [1]." + LIST, "[1]"),
        ("Exports fell.[1]" + LIST, "[1]"),
        ("輸出は減った［１］。" + LIST, "［１］"),
        ("Exports fell [1, p. 4]." + LIST, "[1, p. 4]"),
        ("Exports fell \\[1\\]." + LIST, "\\[1\\]"),
        ("Exports fell.¹ Then they rose." + LIST, "¹"),
        ("Exports fell.<sup>1</sup> Then they rose." + LIST, "1"),
        ("Exports fell.1 Then they rose." + LIST, "1"),
        ("輸出は減った。1 また、輸入は増えた。" + LIST, "1"),
        ("Exports fell【1†L4-L9】." + LIST, "【1†L4-L9】"),
        ("Exports fell【4:0†a.md】.", "【4:0†a.md】"),
        ("Exports fell [1].\n\nSources: [1] a.md [2] b.md", "[1]"),
        ("Exports fell [1].\nReferences:\n1. a.md\n2. b.md", "[1]"),
        ("輸出は減った[1]。\n\n## 出典\n\n[1] papers/a.md", "[1]"),
        ("Exports fell [1].\n\n[1] Smith, J. (2020). Exports in a hard year. Trade, 3, 1–9.", "[1]"),
        ("Exports fell [1].\n\n[1]: https://example.org/a", "[1]"),
        ("Exports fell[^s].\n\n[^s]: Smith, J. (2020). Exports in a hard year.", "[^s]"),
        ("Exports fell ([Trade](https://www.example.org/a/?utm_source=chat#:~:text=fell%2012)).", "Trade"),
        ("Exports [fell](papers/a.md#page=2).", "fell"),
        ("Exports fell (https://example.org/a).", "https://example.org/a"),
        ("Exports fell (1).\n\nReferences\n\n1. a.md", "(1)"),
        ("輸出は減った1)。\n\n参考文献\n1) a.md", "1)"),
        ("Exports fell [1].\n\n## References\n\n| No. | Source |\n|---|---|\n| 1 | a.md |", "[1]"),
        ("According to a.md, exports fell.", "a.md"),
        ("Exports fell [a.md].", "[a.md]"),
        ("Exports fell (source: a.md, p. 3).", "(source: a.md, p. 3)"),
        ("Exports fell (Smith, 2020, p. 3).", "(Smith, 2020, p. 3)"),
        ("Exports fell (Smith et al. 2020).", "(Smith et al. 2020)"),
        ("Recently Smith (2020) saw that exports fell.", "Smith (2020)"),
        (
            "Exports fell (Smith, 2020).\n\n# References\n\nLee, K. (2020). Other.\n"
            "Smith, J. (2020). Exports in a hard year.",
            "(Smith, 2020)",
        ),
    ],
)
def test_a_marker_ties_its_sentence_to_the_document_that_it_names(draft, marker):
    [claim] = citations_in(draft, SOURCES)
    assert (claim.text, claim.reason, claim.evidence[0].source) == (marker, "exact", "papers/a.md")
    assert cited_by(draft, "減った" if "減った" in draft else "fell") == "a"


@pytest.mark.parametrize(
    "draft",
    ["山田（2021）は輸入が増えたと述べる。", "輸入は増えた（山田 2021: 15）。", "昨年山田(2021)によると増えた。"],
)
def test_a_japanese_author_and_year_tie(draft):
    assert cited_by(draft, "増えた") == "b"


@pytest.mark.parametrize(
    "draft",
    [
        "Scores lie in [0, 1].",
        "The odds ratio was 3 (95% CI [2, 5])." + LIST,
        "The median was 45 [30–60]." + LIST,
        "Take x[1] and my_list[2]." + LIST,
        "Run `rows[1]` first." + LIST,
        "See [below](#method), ![a chart](chart.png) or [write](mailto:a@example.org).",
        "The area is 12 m² and R² is high." + LIST,
        "It rose by 3.2 The end.",
        "See Fig.2 The curve is flat." + LIST,
        "It ended.12 people were hurt." + LIST,
        "It ended. 2 Americans were hurt." + LIST,
        "事故が起きた。2人が負傷した。" + LIST,
        "Japan (2020) had 12 plants, and sales (March 2021) rose.",
        "It follows from equation (1).\n\nReferences\n\n1. a.md",
        "It sank in two places (2)." + LIST,
        "売上（2020）は増えた。",
    ],
)
def test_what_only_looks_like_a_marker_is_left_to_be_read(draft):
    assert citations_in(draft, SOURCES) == []


@pytest.mark.parametrize(
    ("draft", "words"),
    [
        ("It fell 12% [1, 2].", "It fell 12% ."),
        ("It fell 12%.3 It rose.", "It fell 12%. It rose."),
        ("It fell 12%. citeturn0search3turn1news12", "It fell 12%. "),
        ("It fell 12%.\ue200cite\ue202turn0search3\ue201", "It fell 12%."),
        ("It [fell 12%](https://example.org/2020/5).", "It fell 12%."),
        ("It employs [430](https://example.org) people.", "It employs 430 people."),
        ("It fell[4](https://example.org).", "It fell."),
        ("See https://example.org/2020/5 and doi:10.1234/5678.", "See  and ."),
        ("Set `n = 12` first.", "Set   first."),
        ("Lee et al. (2019) found 12 (Kim, 2020; Park, 2021).", "Lee et al.  found 12 ."),
    ],
)
def test_markers_addresses_and_code_are_never_read_as_numbers(draft, words):
    assert words_of(draft) == words


def test_a_sentence_ends_at_a_stop_that_a_marker_follows():
    draft = "It fell.1 It rose.【2†L1-L2】 It held. [3] It ended." + LIST
    read = read_draft(draft, SOURCES)
    parts = [draft[start:end] for start, end in read.sentences(read.blocks[0])]
    assert parts == ["It fell.1", "It rose.【2†L1-L2】", "It held. [3]", "It ended."]


@pytest.mark.parametrize(
    ("draft", "first", "second"),
    [
        ("It fell 12% [1] and rose 5% [2].", "a", "b"),
        ("It fell 12%, then rose 5% [2].", "b", "b"),
        ("It fell 12% [2], then rose 5%.", "b", "b"),
        ("It fell 12% and rose 5% [1][2].", "ab", "ab"),
        ("It fell 12% and rose 5% [1–2].", "ab", "ab"),
        ("One study [2] found 12%, another [1] found 5%.", "b", "a"),
        ("According to [2], it fell 12%, while Smith (2020) found 5%.", "b", "a"),
        ("It [fell 12%](b.md) and [rose 5%](a.md).", "b", "a"),
        ("[Japan](a.md) lost 12% [2]. It rose 5%.", "b", "ab"),
        ("It fell 12%. It rose 5% [2].", "ba", "b"),
        ("> It fell 12%. It rose 5%. [2]", "b", "b"),
        ("> It fell 12%.\n>\n> It rose 5%.\n> — b.md", "b", "b"),
        ("The report [2] says:\n\n> It fell 12%.\n\nIt rose 5%.", "b", "ab"),
        ("| a | b |\n|---|---|\n| 12% | [2] |\n| 5% | [1] |", "b", "a"),
        ("| a | b |\n|---|---|\n| 12% | 5% |\n\nSource: b.md", "b", "b"),
    ],
)
def test_each_claim_answers_to_the_marker_of_its_own_clause(draft, first, second):
    assert (cited_by(draft + LIST, "12%"), cited_by(draft + LIST, "5%")) == (first, second)


def test_a_quote_cited_to_a_page_that_lacks_it_is_from_another_source():
    [claim] = quotes_in('It says "exports fell by 12 percent" [2].' + LIST, SOURCES)
    assert (claim.reason, claim.evidence[0].source) == ("other-source", "papers/a.md")


def test_a_marker_with_no_entry_is_shown_and_lets_no_other_source_verify():
    draft = 'It says "exports fell by 12 percent" [7].' + LIST
    [citation], [quote] = citations_in(draft, SOURCES), quotes_in(draft, SOURCES)
    assert (citation.text, citation.status, quote.reason) == ("[7]", "unverified", "other-source")
    assert "no entry" in citation.note


@pytest.mark.parametrize("marker", [" [12]", "citeturn0search3", "【12†L4-L9】"])
def test_with_no_list_at_all_a_claim_is_checked_against_every_source(marker):
    draft = f'It says "exports fell by 12 percent".{marker}'
    [citation], [quote] = citations_in(draft, SOURCES), quotes_in(draft, SOURCES)
    assert (citation.reason, quote.reason) == ("no-source", "exact")


def test_an_entry_that_is_not_in_hand_says_how_to_supply_it():
    draft = 'It says "prices held steady all year" [3].' + LIST
    [citation], [quote] = citations_in(draft, SOURCES), quotes_in(draft, SOURCES)
    assert citation.reason == quote.reason == "source-unavailable"
    assert "--source" in citation.note


def test_an_entry_that_could_not_be_read_says_why():
    failed = [Unavailable("papers/c.pdf", Obstacle.NO_TEXT, "papers/c.pdf has no text layer.")]
    [claim] = citations_in("It fell [3]." + LIST, SOURCES, unavailable=failed)
    assert (claim.reason, claim.note) == ("source-unavailable", "papers/c.pdf has no text layer.")


def test_a_quote_is_not_accused_while_one_of_its_sources_is_missing():
    [claim] = quotes_in('It says "exports fell by 21 percent" [1, 3].' + LIST, SOURCES)
    assert claim.reason == "source-unavailable"


def test_a_footnote_that_remarks_is_claimed_and_one_that_refers_is_not():
    draft = "It fell.[^1] It rose.[^2]\n\n[^1]: This excludes 12 firms.\n[^2]: b.md, p. 4\n"
    read = read_draft(draft, SOURCES)
    assert [read.read(start, end).text.strip() for start, end, *_ in read.blocks] == [
        "It fell. It rose.",
        "This excludes 12 firms.",
    ]
    assert [claim.text for claim in citations_in(draft, SOURCES)] == ["[^2]"]


def test_ibid_cites_the_work_of_the_note_before():
    assert cited_by("It fell.[^1] It rose.[^2]\n\n[^1]: b.md\n[^2]: Ibid., p. 4.\n", "rose") == "b"


@pytest.mark.parametrize("heading", ["## Sources", "## 参考"])
def test_prose_under_a_heading_named_sources_is_still_claimed(heading):
    draft = f"{heading}\n\nThe survey was sent to 1,200 firms in 2020."
    assert draft.endswith(draft[slice(*read_draft(draft).blocks[-1][:2])])

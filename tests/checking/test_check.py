"""What a whole check takes as evidence, and where it says each claim stands."""

from dataclasses import replace

from checked_drafts import documents_of, quotes_in
from hypothesis import given
from hypothesis import strategies as st

from uradori.checking.check import check_draft
from uradori.core.claims import Origin
from uradori.documents import draft_from_text

DRAFT = 'She said "exports fell by 12 percent".\n\nThat is all.'
SOURCES = documents_of({"a.md": "Exports fell by 12 percent. 売上高は340億円に増加した。"})
NOISE = [
    "😀",
    "👩‍👩‍👧",
    "e\u0301",
    "か\u3099",
    "ＡＢＣ",
    "ｶﾞ",
    "ﬁ",
    "㎞",
    "\u200b",
    "&amp;",
    "**so**",
    "\r\n",
    "\r\n\r\n",
    " ",
    "𠮷",
]
PIECES = [
    *NOISE,
    *"\"“”「」『』'()[]【】`>|.。…-1²\n",
    "[1]",
    "[^1]",
    "[^1]: ",
    "(Lee, 2020)",
    "[a](a.md)",
    "## Sources\n",
    "fell by 12 percent",
]


def test_the_draft_is_no_evidence_for_itself():
    [claim] = quotes_in(DRAFT, {"copy.md": DRAFT.replace("\n", "\r\n") + "\r\n"})
    assert claim.reason == "no-source"


def test_what_this_product_wrote_is_no_evidence():
    [claim] = quotes_in(DRAFT, [replace(SOURCES[0], origin=Origin.GENERATED)])
    assert claim.reason == "no-source"


def test_a_bibtex_file_is_no_evidence():
    [claim] = quotes_in(DRAFT, {"refs.bib": "@misc{a, note = {Exports fell by 12 percent}}"})
    assert claim.reason == "no-source"


@given(st.lists(st.lists(st.sampled_from(NOISE), max_size=6).map("".join), min_size=3, max_size=3))
def test_quotes_and_markers_keep_their_places_among_any_characters(noise):
    text = f"A{noise[0]} “exports fell by 12 percent” [a.md]. B{noise[1]}「売上高は３４０億円に増加した」と{noise[2]}"
    claims = [claim for claim in check_draft(draft_from_text(text), SOURCES) if claim.kind != "number"]
    assert [text[claim.start : claim.end] for claim in claims] == [
        "exports fell by 12 percent",
        "[a.md]",
        "売上高は３４０億円に増加した",
    ]
    assert {claim.reason for claim in claims} == {"exact"}


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_claims_come_in_order_and_index_the_draft_as_given(text):
    claims = check_draft(draft_from_text(text), SOURCES)
    assert all(claim.text and claim.text == text[claim.start : claim.end] for claim in claims)
    assert [claim.start for claim in claims] == sorted(claim.start for claim in claims)

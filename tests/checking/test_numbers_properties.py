from decimal import Decimal

from hypothesis import assume, given
from hypothesis import strategies as st
from marked_drafts import claim_on

from uradori.checking.check import check_draft
from uradori.documents import draft_from_text, parse

# A sentence, and what the source has before it so that it is no copy of the draft.
FRAMES = st.sampled_from(
    [
        ("The report is short. ", "The balance of the fund was {} million dollars.", ("million", "billion")),
        (
            "The report is short. ",
            "In 2021 the harbour's cargo balance stood at {} thousand tonnes.",
            ("thousand", "million"),
        ),
        ("報告は短い。", "2021年度の基金の収支は{}億円だった。", ("億", "万")),
    ]
)
VALUES = st.builds(lambda digits, places: Decimal(digits).scaleb(-places), st.integers(1, 99_999), st.integers(0, 2))


def status(frame, written, given):
    opening, sentence, _ = frame
    return claim_on(sentence.format(f"«{written}»"), opening + sentence.format(given)).status


@given(FRAMES, VALUES)
def test_a_sentence_is_verified_by_itself(frame, value):
    assert status(frame, f"{value:,}", f"{value:,}") == "verified"


@given(FRAMES, VALUES, st.integers(0, 6), st.sampled_from("0123456789"))
def test_a_changed_digit_is_never_verified(frame, value, place, digit):
    typed = f"{value:,}"
    assume(place < len(typed) and typed[place].isdigit() and typed[place] != digit and (place, digit) != (0, "0"))
    assert status(frame, typed[:place] + digit + typed[place + 1 :], typed) != "verified"


@given(FRAMES, VALUES, st.sampled_from(["-", "−", "△"]))
def test_a_changed_sign_is_never_verified(frame, value, sign):
    assert status(frame, f"{sign}{value:,}", f"{value:,}") != "verified"
    assert status(frame, f"{value:,}", f"{sign}{value:,}") != "verified"


@given(FRAMES, VALUES)
def test_a_changed_scale_is_never_verified(frame, value):
    opening, sentence, (scale, other) = frame
    assert (
        claim_on(sentence.replace(scale, other).format(f"«{value:,}»"), opening + sentence.format(f"{value:,}")).status
        != "verified"
    )


PIECES = [
    *[
        "Revenue",
        "in",
        "Osaka",
        "was",
        "rose",
        "by",
        "to",
        "from",
        "of",
        "and",
        "not",
        "respectively",
        "than",
        "'s",
        "total",
    ],
    *[
        "430",
        "4.3%",
        "2023",
        "$5m",
        "1–5 mg",
        "３４０",
        "twice",
        "3rd",
        "March 3",
        "0",
        "△12",
        "1億2,400万人",
        "95% CI",
    ],
    *[
        "売上高",
        "は",
        "の",
        "から",
        "に",
        "増加",
        "した",
        "を除く",
        "、",
        "。",
        ",",
        ";",
        ".",
        "(",
        ")",
        "**",
        "|",
        '"',
        "[1]",
    ],
    *["\n", "\r\n", "\n\n", "\n|---|---|\n", "😀", "e\u0301", "ﬁ", "&amp;", "# "],
]
TEXTS = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["", " ", " "])), max_size=30).map(
    lambda pieces: "".join(piece + gap for piece, gap in pieces)
)


@given(TEXTS, TEXTS)
def test_positions_index_the_draft_and_the_source_as_given(draft, prose):
    sources = [
        parse(f"Notes. {prose}".encode(), "a.md"),
        parse("city,2023,total\nOsaka,430,0\n売上高,△12,5\n".encode(), "b.csv"),
    ]
    texts = {source.name: source.text for source in sources}
    for claim in check_draft(draft_from_text(draft), sources):
        assert draft[claim.start : claim.end] == claim.text != ""
        for evidence in claim.evidence:
            assert texts[evidence.source][evidence.start : evidence.end] in evidence.excerpt

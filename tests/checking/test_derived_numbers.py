import pytest
from marked_drafts import claim_on

PROSE = (
    "Revenue was $400 million in 2022 and $430 million in 2023. "
    "Osaka has 120 shops and Kobe has 80 shops. Of 200 patients, 45 relapsed."
)
TABLE = "Revenue\ncity,2022,2023\nOsaka,400,430\nKobe,360,215\nNara,40,55\n"
RATES = "The approval rate was 41.5% in 2022 and 44.0% in 2023."
JAPANESE = "2022年度の売上高は400億円だった。2023年度の売上高は430億円だった。"
FROM_TO = "from $400 million in 2022 to $430 million in 2023"


@pytest.mark.parametrize(
    ("file", "source", "draft", "formula"),
    [
        ("s_md", PROSE, f"Revenue rose «7.5%», {FROM_TO}.", "(430,000,000 − 400,000,000) ÷ 400,000,000 = 7.5%"),
        (
            "s_md",
            PROSE,
            f"Revenue went {FROM_TO}, an increase of «$30 million».",
            "430,000,000 − 400,000,000 = 30,000,000",
        ),
        (
            "s_md",
            PROSE,
            "Revenue was $400 million in 2022 and $430 million in 2023. That is growth of «7.5%».",
            "= 7.5%",
        ),
        ("s_md", PROSE, "Osaka has 120 shops and Kobe has 80 shops, a total of «200».", "120 + 80 = 200"),
        ("s_md", PROSE, "Osaka has 120 shops and Kobe has 80 shops, a difference of «40».", "120 − 80 = 40"),
        ("s_md", PROSE, "Osaka has 120 shops, «1.5 times» Kobe's 80 shops.", "120 ÷ 80 = 1.5"),
        ("s_md", PROSE, "Of 200 patients, 45 («22.5%») relapsed.", "45 ÷ 200 = 22.5%"),
        (
            "s_md",
            RATES,
            "The approval rate rose «2.5 percentage points», from 41.5% in 2022 to 44.0% in 2023.",
            "44 − 41.5 = 2.5",
        ),
        ("s_md", JAPANESE, "売上高は2022年度の400億円から2023年度の430億円へ«7.5%»増加した。", "= 7.5%"),
        ("s_csv", TABLE, "Osaka's revenue grew «7.5%» from 2022 to 2023.", "(430 − 400) ÷ 400 = 7.5%"),
        ("s_csv", TABLE, "Osaka's revenue grew «7.5%» in 2023.", "(430 − 400) ÷ 400 = 7.5%"),
        ("s_csv", TABLE, "Kobe's revenue fell by «145» between 2022 and 2023.", "215 − 360 = -145"),
        ("s_csv", TABLE, "In 2022, Osaka's revenue was «40» higher than Kobe's.", "400 − 360 = 40"),
        ("s_csv", TABLE, "In 2023, Osaka's revenue was «twice» that of Kobe.", "430 ÷ 215 = 2"),
        ("s_csv", TABLE, "In 2022, Osaka and Kobe had a combined revenue of «760».", "400 + 360 = 760"),
        ("s_csv", "Ward,Beds\nA,40\nB,35\nC,28\n", "The three wards have a total of «103» beds.", "40 + 35 + 28 = 103"),
        ("s_csv", "項目,2022年,2023年\n販売台数,2000,2300\n", "2023年の販売台数は前年比«15%»増だった。", "= 15%"),
        ("s_csv", "year,visitors\n2022,400\n2023,430\n", "Visitors rose «7.5%» in 2023.", "(430 − 400) ÷ 400 = 7.5%"),
        ("s_csv", TABLE, "Total revenue in 2022 was «800».", "400 + 360 + 40 = 800"),
        ("s_csv", TABLE, "Osaka accounted for «50%» of revenue in 2022.", "400 ÷ 800 = 50%"),
    ],
)
def test_a_number_that_the_draft_says_it_worked_out_is_verified_with_its_formula(file, source, draft, formula):
    claim = claim_on(draft, **{file: source})
    assert claim.reason == "derived", claim.note
    assert formula in claim.note
    assert claim.evidence


@pytest.mark.parametrize(
    ("file", "source", "draft"),
    [
        ("s_md", PROSE, f"Revenue fell «7.5%», {FROM_TO}."),
        ("s_md", PROSE, f"Revenue rose «7.0%», {FROM_TO}."),
        ("s_md", PROSE, f"Profit rose «7.5%», while revenue went {FROM_TO}."),
        ("s_md", PROSE, "Revenue rose «10%», from $400 million in 2022 to $440 million in 2023."),
        ("s_md", PROSE, "Osaka has 120 shops and Kobe has 80 shops, and the mall has «200»."),
        ("s_md", PROSE, "Osaka has 120 shops and Kobe has 80 shops, with a total of «200» cafes."),
        ("s_md", RATES, "The approval rate rose «2.5%», from 41.5% in 2022 to 44.0% in 2023."),
        ("s_csv", TABLE, "Osaka had «30» shops in 2023."),
        ("s_csv", TABLE, "Kobe's revenue grew «7.5%» from 2022 to 2023."),
        ("s_csv", TABLE, "Osaka's profit grew «7.5%» from 2022 to 2023."),
        ("s_csv", TABLE, "Osaka's revenue grew «7.5%» from 2021 to 2023."),
        ("s_csv", TABLE, "In 2022, Kobe's revenue was «40» higher than Osaka's."),
        ("s_csv", TABLE, "In 2023, Kobe's revenue was «twice» that of Osaka."),
        ("s_csv", TABLE, "In 2022, Osaka and Kobe had a combined revenue of «440»."),
    ],
)
def test_arithmetic_that_merely_fits_verifies_nothing(file, source, draft):
    claim = claim_on(draft, **{file: source})
    assert claim.status != "verified", claim.note


def test_a_change_that_the_drafts_own_ends_do_not_give_is_inconsistent():
    claim = claim_on(f"Revenue rose «12%», {FROM_TO}.", PROSE)
    assert claim.reason == "inconsistent"
    assert "7.5%" in claim.note


def test_a_share_that_its_own_counts_do_not_give_is_inconsistent_without_a_source():
    assert claim_on("Fever was seen in 45 of 200 patients («32.5%»).").reason == "inconsistent"

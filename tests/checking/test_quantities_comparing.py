import pytest

from uradori.checking.quantities import read_quantities
from uradori.checking.quantities.comparing import agreement, as_share, comparable, conflict


def read(text, decimal_mark="."):
    [quantity] = read_quantities(text, decimal_mark)
    return quantity


def verdict(written, source):
    return agreement(written, source), conflict(written, source)


@pytest.mark.parametrize(
    ("written", "source", "reason"),
    [
        ("34 billion yen", "340億円", "exact"),
        ("twelve", "12", "exact"),
        ("5 km", "5", "exact"),
        ("3名", "3人", "exact"),
        ("2つ", "2種類", "exact"),
        ("5 km", "5キロ", "exact"),
        ("£5", "5 pounds", "exact"),
        ("1,850", "1850", "exact"),
        ("100", "about 100", "exact"),
        ("at least 10", "10", "exact"),
        ("more than 100", "100+", "exact"),
        ("01/02/2024", "01/02/2024", "exact"),
        ("3:30", "3:30 pm", "exact"),
        ("November 2004", "2 Nov. 2004", "exact"),
        ("令和6年", "2024年4月", "exact"),
        ("19th century", "19世紀", "exact"),
        ("the 1990s", "1994", "rounded"),
        ("3.5%", "3.45%", "rounded"),
        ("2 million", "2.4 million", "rounded"),
        ("1.2億人", "1億2,435万人", "rounded"),
        ("3割", "32%", "rounded"),
        ("about 1,200", "1,234", "rounded"),
        ("nearly 90%", "87%", "rounded"),
        ("more than 100", "104", "rounded"),
        ("less than 5%", "4.6%", "rounded"),
        ("p < .05", "p = .003", "rounded"),
        ("1.5 km", "1,500 m", "converted"),
        ("3.1 miles", "5 km", "converted"),
        ("100 °F", "37.8 °C", "converted"),
        ("32 °F", "0 °C", "converted"),
        ("25 basis points", "0.25 percentage points", "converted"),
        ("77 cents", "$0.77", "converted"),
        ("two years", "24 months", "converted"),
        ("97 km/h", "60 mph", "converted"),
    ],
)
def test_what_a_writer_could_truthfully_write_agrees(written, source, reason):
    assert verdict(read(written), read(source)) == (reason, False)


@pytest.mark.parametrize(
    ("written", "source"),
    [
        ("340億", "430億"),
        ("3 million", "3 billion"),
        ("3.4", "3.5"),
        ("30", "34"),
        ("-3%", "3%"),
        ("5 km", "5 miles"),
        ("about 1,400", "1,234"),
        ("about 500", "about 600"),
        ("more than 100", "90"),
        ("90", "at least 100"),
        ("100人以上", "100人未満"),
        ("p < .01", "p = .03"),
        ("two-thirds", "three-quarters"),
        ("3rd", "4th"),
        ("3 pm", "4 pm"),
        ("November 3, 2004", "November 2, 2004"),
        ("the 1980s", "1994"),
    ],
)
def test_what_cannot_both_be_true_conflicts(written, source):
    assert verdict(read(written), read(source)) == (None, True)


@pytest.mark.parametrize(
    ("written", "source"),
    [
        ("1,200", "1,234"),
        ("1,234", "about 1,200"),
        ("1.23 million", "1.2 million"),
        ("about 100", "140"),
        ("100", "more than 100"),
        ("100", "up to 100"),
        ("100", "nearly 100"),
        ("more than 100", "100"),
        ("more than 100", "500"),
        ("more than 60,000", "more than 70,000"),
        ("1 year", "8 months"),
        ("1億2,435万", "124,356,000"),
        ("1,234", "(1,234)"),
        ("5 million", "5m"),
        ("3:30 pm", "3:30"),
        ("January 2, 2024", "01/02/2024"),
        ("November 2, 2004", "November 2004"),
        ("1994", "the 1990s"),
        ("2024年", "2024年度"),
        ("2023年", "2024年度"),
    ],
)
def test_what_is_possible_but_unproven_neither_agrees_nor_conflicts(written, source):
    assert verdict(read(written), read(source)) == (None, False)


@pytest.mark.parametrize(
    ("written", "source"),
    [
        ("3%", "3 percentage points"),
        ("$5", "€5"),
        ("$5", "A$5"),
        ("5 mg", "5 mg/kg"),
        ("3人", "3件"),
        ("3rd", "3"),
        ("5,000 m", "5キロ"),
        ("5,000 kg", "5 tons"),
        ("1,950", "1850"),
    ],
)
def test_different_kinds_of_thing_are_not_compared(written, source):
    assert not comparable(read(written), read(source))
    assert verdict(read(written), read(source)) == (None, False)


def test_a_figure_with_an_unknown_decimal_mark_verifies_neither_reading():
    for written in ("1.234", "1,234"):
        assert verdict(read(written), read("1.234", None)) == (None, False)


def test_a_fraction_is_a_share_only_on_request():
    assert agreement(read("a third of them"), read("33%")) is None
    assert agreement(as_share(read("a third of them")), read("33%")) == "rounded"
    assert agreement(as_share(read("nearly half of them")), read("48%")) == "rounded"
    assert agreement(as_share(read("half of them")), read("42%")) is None
    assert agreement(read("12.5%"), as_share(read("0.125"))) == "exact"
    assert as_share(read("12")) is None

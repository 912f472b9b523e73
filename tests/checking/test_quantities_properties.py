from decimal import Decimal
from itertools import pairwise

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from uradori.checking.consistency import inconsistencies
from uradori.checking.quantities import decimal_mark_of, read_quantities, read_unit_line
from uradori.checking.quantities.comparing import agreement, conflict

SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen""".split()  # noqa: SIM905
TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


def in_english(n):
    for size, word in ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if n >= size:
            rest = n % size
            return f"{in_english(n // size)} {word}" + (f"{' and' * (rest < 100)} {in_english(rest)}" if rest else "")
    return SMALL[n] if n < 20 else TENS[n // 10] + (f"-{SMALL[n % 10]}" if n % 10 else "")


def in_myriads(n, group):
    parts = zip((n // 10**8, n // 10**4 % 10**4, n % 10**4), ("億", "万", ""), strict=True)
    return "".join(group(part) + myriad for part, myriad in parts if part)


def in_kanji(n):
    places = zip(map(int, f"{n:04}"), ("千", "百", "十", ""), strict=True)
    return "".join(("" if d == 1 and place else "〇一二三四五六七八九"[d]) + place for d, place in places if d)


def in_lakhs(n):
    return f"{n}" if n < 1000 else f"{in_pairs(n // 1000)},{n % 1000:03}"


def in_pairs(n):
    return f"{n}" if n < 100 else f"{in_pairs(n // 100)},{n % 100:02}"


FORMS = [
    lambda n: f"It weighs {n} kg.",
    lambda n: f"They sold {n:,} units.",
    lambda n: f"They sold {n:,} units.".replace(",", "\u202f"),
    lambda n: f"It cost CHF {n:,}.".replace(",", "'"),
    lambda n: f"It cost ₹{in_lakhs(n)}.",
    lambda n: f"It cost ${Decimal(n).scaleb(-6):f} million.",
    lambda n: f"It cost £{Decimal(n).scaleb(-9):f}bn.",
    lambda n: f"It measured {Decimal(n):e} m.",
    lambda n: f"They sold {in_english(n)} units.",
    lambda n: f"売上は{in_myriads(n, '{:,}'.format)}円だった。",
    lambda n: f"売上は{in_myriads(n, in_kanji)}円だった。",
    lambda n: f"売上は{Decimal(n).scaleb(-6):f}百万円だった。",
]
forms = st.sampled_from(FORMS)
values = st.integers(1, 9999) | st.integers(1, 10**11)


def read(text):
    [quantity] = read_quantities(text)
    return quantity


@settings(max_examples=600)
@given(forms, values)
def test_a_number_in_any_form_reads_back_as_its_value(form, n):
    assert read(form(n)).value == n


@given(
    st.dates(),
    st.sampled_from(["{0:%B} {0.day}, {0.year}", "{0.day} {0:%b} {0.year}", "{0}", "{0.year}年{0.month}月{0.day}日"]),
)
def test_a_date_in_any_form_reads_back(day, form):
    day = day.replace(year=1904 + day.year % 30 * 4)
    when = read(form.format(day)).when
    assert (when.year, when.month, when.day) == (day.year, day.month, day.day)


figures = st.from_regex(r"[1-9][0-9]{0,2}(,[0-9]{3})?(\.[0-9]{1,2})?", fullmatch=True)
hedges = st.sampled_from(["", "about ", "nearly ", "約"])
endings = st.sampled_from(["", "%", " km", " million", "万人"])


@settings(max_examples=300)
@given(hedges, figures, endings, st.data())
def test_a_changed_digit_never_agrees(hedge, digits, ending, data):
    at = data.draw(st.sampled_from([at for at, character in enumerate(digits) if character.isdigit()]))
    digit = data.draw(st.sampled_from("0123456789"))
    changed = digits[:at] + digit + digits[at + 1 :]
    # With a hedge, a last digit turned to zero is a rounding: "about 1,200" for 1,230.
    is_rounding = hedge and digit == "0" and not digits[at + 1 :].strip("0,")
    assume(changed != digits and changed[0] != "0" and not is_rounding)
    for source in (digits, hedge + digits):
        assert agreement(read(hedge + changed + ending), read(source + ending)) is None


@given(hedges, figures, endings, st.sampled_from(["-", "−", "△", "▲", "minus "]))
def test_a_changed_sign_never_agrees(hedge, digits, ending, sign):
    positive, negative = read(hedge + digits + ending), read(hedge + sign + digits + ending)
    assert agreement(positive, negative) is agreement(negative, positive) is None
    assert conflict(positive, negative)


@given(
    st.sampled_from(["", "about ", "more than ", "up to "]),
    figures,
    st.permutations(["", "k", "万", " million", "億", "bn"]),
)
def test_a_changed_scale_never_agrees(hedge, digits, scales):
    assert agreement(read(hedge + digits + scales[0]), read(digits + scales[1])) is None


PIECES = [
    *"0129.,-–~/:()[]%$+±^exms=<'½²△・\n",
    *["10", "12", "31", "000", "2020"],
    *"一 三 十 百 千 万 億 〇 第 年 月 日 時 割 分の 半 人 約 以上 から 令和 条 度 代 の 乗".split(),  # noqa: SIM905
    *[" ", " ", " one ", " a ", " half ", " and ", " to ", " million", " May ", " about ", " third ", "Q", "FY", " BC"],
    *[" Table ", " of ", " or more", "t(9) = ", ", p = ", "95% CI ", " km"],
]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), st.sampled_from([".", ",", None]))
def test_positions_index_any_text_in_order_and_nothing_fails(text, decimal_mark):
    quantities = read_quantities(text, decimal_mark)
    assert all(0 <= q.outer[0] <= q.start < q.end <= q.outer[1] <= len(text) for q in quantities)
    for first, second in pairwise(quantities):
        assert first.outer[1] <= second.outer[0]
        assert not (agreement(first, second) and conflict(first, second))
    assert all(0 <= found.index < len(quantities) for found in inconsistencies(text, quantities))
    assert read_unit_line(text).scale >= 1


@pytest.mark.parametrize("piece", ["7", "1,", "1.", "123 ", "一", "万", "one "])
def test_a_very_long_run_is_read_to_its_end(piece):
    text = piece * 5000
    assert all(quantity.end <= len(text) for quantity in read_quantities(text, decimal_mark_of(text)))
    assert read_quantities(f"{text}; then 5 km")[-1].value == 5

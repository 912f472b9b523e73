from decimal import Decimal

import pytest

from uradori.checking.quantities import decimal_mark_of, read_quantities, read_unit_line
from uradori.checking.quantities.model import Form, When


def claims(text, decimal_mark="."):
    return [quantity for quantity in read_quantities(text, decimal_mark) if quantity.form is not Form.LABEL]


def measures(text):
    return [(quantity.value, quantity.unit and quantity.unit.name) for quantity in claims(text)]


def numbers(*values):
    return [Decimal(str(value)) for value in values]


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("1,234.5", "1234.5", None),
        ("1\u202f234\u202f567", "1234567", None),
        ("It rose to 40 000 last week.", "40000", None),
        ("1'234", "1234", None),
        ("1,23,456", "123456", None),
        ("1.234,56", "1234.56", None),
        ("1·5", "1.5", None),
        ("r = -.05", "-0.05", None),
        ("a dozen eggs", "12", None),
        ("two and a half million", "2500000", None),
        ("three hundred and twenty-one", "321", None),
        ("two thousand five hundred", "2500", None),
        ("half a million dollars", "500000", "USD"),
        ("three-quarters of voters", "0.75", None),
        ("half of them", "0.5", None),
        ("1½ hours", "1.5", "h"),
        ("3/4", "0.75", None),
        ("1.2e-3", "0.0012", None),
        ("3×10⁻⁴ m", "0.0003", "m"),
        ("10^6", "1000000", None),
        ("2.5×10の3乗", "2500", None),
        ("100k", "100000", None),
        ("£3.2bn", "3200000000", "GBP"),
        ("-$5m", "-5000000", "USD"),
        ("$-5", "-5", "USD"),
        ("A$5", "5", "AUD"),
        ("$5 million CAD", "5000000", "CAD"),
        ("Rs 1.2 lakh crore", "1200000000000", "INR"),
        ("$(1,234)", "-1234", "USD"),
        ("($1,234)", "-1234", "USD"),
        ("The fee ($1,234) was paid.", "1234", "USD"),
        ("minus 5 degrees Celsius", "-5", "°C"),
        ("He tested negative 5 times.", "5", "×"),
        ("5m people", "5000000", None),
        ("5m tall", "5", "m"),
        ("It cost 130 pounds.", "130", "GBP"),
        ("It weighs 130 pounds.", "130", "lb"),
        ("a 21-year-old", "21", "year"),
        ("a 3-ounce cup", "3", "oz"),
        ("a 16 - point lead", "16", None),
        ("5 mg/dL", "5", "mg/dL"),
        ("5 mg kg⁻¹", "5", "mg/kg"),
        ("60 miles per hour", "60", "mi/h"),
        ("$15 per hour", "15", "USD"),
        ("5 T-shirts", "5", None),
        ("3 per cent", "3", "%"),
        ("3 percentage points", "3", "pp"),
        ("3-fold", "3", "×"),
        ("twice", "2", "×"),
        ("2000 people", "2000", None),
        ("1850 g", "1850", "g"),
        ("三百二十名", "320", "人"),
        ("三・五%", "3.5", "%"),
        ("百八十・二五ミリリットル", "180.25", "mL"),
        ("1億2,435万人", "124350000", "人"),
        ("1 億 2,435 万", "124350000", None),
        ("3万5千", "35000", None),
        ("1.2兆円", "1200000000000", "JPY"),
        ("5,000百万円", "5000000000", "JPY"),
        ("12千人", "12000", "人"),
        ("△5.2%", "-5.2", "%"),
        ("前年比-3.1%", "-3.1", "%"),
        ("▲1,200億円", "-120000000000", "JPY"),
        ("3割5分2厘", "35.2", "%"),
        ("4分の1", "0.25", None),
        ("0.3ポイント", "0.3", "pp"),
        ("3ヶ月", "3", "month"),
        ("3年間", "3", "year"),
        ("約2000年", "2000", "year"),
        ("1時間半", "1.5", "h"),
        ("十分間", "10", "min"),
        ("時速60キロ", "60", "km/h"),
        ("GDP500兆円", "500000000000000", "JPY"),
    ],
)
def test_an_amount_reads_as_its_value_and_unit(text, value, unit):
    [amount] = claims(text)
    assert (amount.form, amount.value, amount.unit and amount.unit.name) == (Form.AMOUNT, Decimal(value), unit)


@pytest.mark.parametrize(
    "text",
    [
        "one of the best; no one helped one another",
        "First, wait a second.",
        "It was first released in March.",
        "hundreds of people",
        "as was shown.¹²",
        "数十人、十数万円、何百年、数100km",
        "一般に、一方で十分な九州と三重県と千葉の一部を統一し万全を期す",
        "第三者が六本木で一人ひとりに会う",
        "(単位:百万円)",
        "1. Introduction",
        "2.1 Methods and data",
        "We (1) read and (2) wrote.",
        "See Table 2, Figs. 1 and 3, Eq. (4) and pp. 12-15.",
        "図3と第3条第2項を参照",
        "as shown [12], [1,2] and [3-5]",
        "as was shown.12 Then",
        "COVID-19, GPT-4, H1N1, CO2, 3D, 5G, the S&P 500, type 2 diabetes, Windows 10, a Boeing 737",
        "version 2.1, 3.11.2, 555-123-4567, 03-1234-5678",
        "https://example.org/2020/12 and doi:10.1000/xyz123",
        "(Smith et al., 2020; Lee, 2019a)",
        "They watched Formula One together.",
    ],
)
def test_words_names_and_markers_are_no_claims(text):
    assert claims(text) == []


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Osaka 430", 430),
        ("the No. 3 seed", 3),
        ("Flight 448", 448),
        ("the top 10", 10),
        ("under-21", 21),
        ("Sales reached1,200.", 1200),
        ("The figure 430 is wrong.", 430),
        ("Section 230 of the Communications Act", 230),
        ("民法第709条", 709),
        ("代表3人", 3),
        ("1人当たり5円", 5),
        ("Parasite (2019)", 2019),
        ("CO2 fell 5%.", 5),
    ],
)
def test_a_doubtful_number_is_a_claim(text, value):
    assert [quantity.value for quantity in claims(text)] == [value]


@pytest.mark.parametrize(
    ("text", "low", "high", "unit"),
    [
        ("1–5 mg", 1, 5, "mg"),
        ("between 3 and 5 million", 3_000_000, 5_000_000, None),
        ("between two hundred and three hundred", 200, 300, None),
        ("$3-5bn", 3 * 10**9, 5 * 10**9, "USD"),
        ("from 3 to 5 percent", 3, 5, "%"),
        ("from 500 to 2 million", 500, 2_000_000, None),
        ("10%-20%", 10, 20, "%"),
        ("1500-2000 km", 1500, 2000, "km"),
        ("from -5 to -3", -5, -3, None),
        ("3~5万人", 30_000, 50_000, "人"),
        ("10から20%", 10, 20, "%"),
        ("113 - 107", 113, 107, None),
        ("2-1", 2, 1, None),
        ("2010–15", 2010, 2015, None),
        ("800-700 BC", -800, -700, None),
    ],
)
def test_the_ends_of_a_range_share_what_is_written_once(text, low, high, unit):
    assert measures(text) == [(low, unit), (high, unit)]
    assert [quantity.range_end for quantity in claims(text)] == [1, 2]


def test_a_change_and_its_result_are_no_range():
    assert measures("It rose 5% to $3 million.") == [(5, "%"), (3_000_000, "USD")]
    assert measures("It rose 5% to 120.") == [(5, "%"), (120, None)]


def test_the_second_of_second_half_is_no_unit():
    assert measures("12 second-half points")[0] == (12, None)


def test_a_margin_shares_its_unit_and_has_no_sign():
    assert [(q.value, q.unit.name, q.margin) for q in claims("5 +/-2 mg")] == [(5, "mg", False), (2, "mg", True)]


def test_a_row_of_figures_is_not_one_number():
    assert [quantity.value for quantity in claims("Kobe 2019 12 345 678 1.2 -3.4")] == numbers(
        2019, 12, 345, 678, 1.2, -3.4
    )


@pytest.mark.parametrize(
    ("text", "bound", "outer"),
    [
        ("It had more than 100 seats.", "over", "more than 100"),
        ("no more than 5", "at-most", "no more than 5"),
        ("aged 18 years or older", "at-least", "18 years or older"),
        ("100 people or more", "at-least", "100"),
        ("100+ seats", "at-least", "100+"),
        ("more than 2000", "over", "more than 2000"),
        ("p < .05", "under", "< .05"),
        ("nearly half of them", "nearly", "nearly half"),
        ("It went up to 50.", "exact", "50"),
        ("over the last 5 years", "exact", "5 years"),
        ("人口は約3割", "about", "約3割"),
        ("契約3件", "exact", "3件"),
        ("5人未満", "under", "5人未満"),
        ("約100人以上", "at-least", "約100人以上"),
        ("1万人を超える", "over", "1万人を超え"),
        ("3割弱", "nearly", "3割弱"),
    ],
)
def test_a_bound_is_read_before_or_after_the_figure(text, bound, outer):
    [quantity] = claims(text)
    assert (quantity.bound, text[slice(*quantity.outer)]) == (bound, outer)


def test_a_bound_between_two_figures_belongs_to_the_second():
    assert [quantity.bound for quantity in claims("Kobe had 12 and over 30 closed.")] == ["exact", "over"]


@pytest.mark.parametrize(
    ("text", "when"),
    [
        ("November 2, 2004", When(2004, 11, 2)),
        ("2 Nov. 2004", When(2004, 11, 2)),
        ("2004-11-02", When(2004, 11, 2)),
        ("10/19/2004", When(2004, 10, 19)),
        ("19.10.2004", When(2004, 10, 19)),
        ("November 34, 2019", When(2019, 11, 34)),
        ("Nov 2nd", When(None, 11, 2)),
        ("March 2020", When(2020, 3)),
        ("2020-03", When(2020, 3)),
        ("the 2018 elections", When(2018)),
        ("2019/20", When(2019, years=2)),
        ("FY23", When(2023, fiscal=True)),
        ("Q3 2024", When(2024, quarter=3)),
        ("the third quarter of fiscal 2024", When(2024, quarter=3, fiscal=True)),
        ("1990s", When(1990, years=10)),
        ("the late 80s", When(1980, years=10)),
        ("500 BC", When(-500)),
        ("2024年4月1日", When(2024, 4, 1)),
        ("二〇二四年四月", When(2024, 4)),
        ("4月", When(month=4)),
        ("令和6年度", When(2024, fiscal=True)),
        ("平成元年", When(1989)),
        ("R6.4.1", When(2024, 4, 1)),
        ("2001年(平成13年)10月4日", When(2001, 10, 4)),
        ("2024年1-3月期", When(2024, quarter=1)),
        ("第3四半期", When(quarter=3)),
        ("1990年代", When(1990, years=10)),
        ("紀元前300年", When(-300)),
    ],
)
def test_a_date_is_one_quantity(text, when):
    assert [(quantity.form, quantity.when, quantity.other_when) for quantity in claims(text)] == [
        (Form.DATE, when, None)
    ]


def test_a_year_glossed_with_the_wrong_era_year_is_two_dates():
    assert [quantity.value for quantity in claims("2001年(平成14年)")] == [2001, 2002]


def test_days_in_a_range_share_their_month_and_year():
    for text in ("March 3-5, 2020", "3-5 March 2020", "2020年3月3日~5日"):
        assert [quantity.when for quantity in claims(text)] == [When(2020, 3, 3), When(2020, 3, 5)]


@pytest.mark.parametrize("text", ["15:30", "3:30 p.m.", "3.30pm", "午後3時半", "15時30分"])
def test_a_time_of_day_is_minutes_after_midnight(text):
    assert [(quantity.form, quantity.value) for quantity in claims(text)] == [(Form.TIME, 930)]


@pytest.mark.parametrize("text", ["3rd", "the third time", "第3", "3位", "3回目", "the 3rd century", "3世紀"])
def test_an_ordinal_is_no_amount(text):
    assert [(quantity.form, quantity.value) for quantity in claims(text)] == [(Form.ORDINAL, 3)]


def test_what_can_be_read_two_ways_keeps_both():
    assert claims("01/02/2024")[0].other_when == When(2024, 2, 1)
    assert [(q.value, q.other_value) for q in claims("(1,234)")] == [(1234, -1234)]
    assert [(q.value, q.other_value) for q in claims("Smith (25) won.")] == [(25, None)]
    assert [(q.value, q.other_value) for q in claims("1.234", None)] == [(Decimal("1.234"), 1234)]


def test_decimal_commas_turn_the_marks_round():
    assert [quantity.value for quantity in claims("1.234 und 1,234 und 12,5", ",")] == numbers(1234, 1.234, 12.5)


@pytest.mark.parametrize(
    ("text", "mark"),
    [
        ("1,234 and 1.234", "."),
        ("12,5\n1.234", ","),
        ("1.234,56", ","),
        ("Am 01.02.2024 waren es 12,5 %.", ","),
        ("F(2,56), refs [1,2], shown.3,4 and 1,2-dichloroethane", "."),
        ("12,5 and 3.75", None),
    ],
)
def test_a_document_shows_its_decimal_mark(text, mark):
    assert decimal_mark_of(text) == mark


@pytest.mark.parametrize(
    ("text", "scale", "unit"),
    [
        ("(in millions of dollars)", 10**6, "USD"),
        ("(In thousands, except per share data)", 1000, None),
        ("(thousands of persons)", 1000, None),
        ("Revenue, $m", 10**6, "USD"),
        ("Revenue (EUR million)", 10**6, "EUR"),
        ("Population in millions", 10**6, None),
        ("$m", 10**6, "USD"),
        ("£'000", 1000, "GBP"),
        ("（単位：百万円）", 10**6, "JPY"),
        ("（単位：百万円、％）", 10**6, "JPY"),
        ("人口（千人）", 1000, "人"),
        ("千人", 1000, "人"),
        ("Growth (%)", 1, "%"),
        ("Pct", 1, "%"),
        ("Pct of all companies", 1, "%"),
        ("Change (percentage points)", 1, "pp"),
        ("body_mass_g", 1, "g"),
        ("bill_length_mm", 1, "mm"),
        ("revenue_usd", 1, "USD"),
        ("Releases to air kg/year", 1, "kg/year"),
        ("Age (years)", 1, "year"),
        ("Height (m)", 1, "m"),
    ],
)
def test_a_header_gives_its_scale_and_unit(text, scale, unit):
    line = read_unit_line(text)
    assert (line.scale, line.unit and line.unit.name) == (scale, unit)


@pytest.mark.parametrize(
    "text",
    [
        *("Year", "Points", "Minutes", "Second", "M", "F", "Sex (M/F)", "Author(s)", "Total (A)", "Born in Kobe", ""),
        *(
            "95% CI",
            "Cases per million",
            "Deaths per 1,000",
            "Loans over $1 million",
            "Million Dollar Baby",
            "Sterling",
        ),
        *("人口", "千葉", "日本", "年", "本社", "(注)", "人口10万人当たり", "(単位:人、円)", "grade_a"),
    ],
)
def test_ordinary_words_give_no_unit(text):
    line = read_unit_line(text)
    assert (line.scale, line.unit) == (1, None)

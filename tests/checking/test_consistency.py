import pytest

from uradori.checking.consistency import inconsistencies
from uradori.checking.consistency.distributions import p_of_chi_square, p_of_f, p_of_r, p_of_t, p_of_z
from uradori.checking.quantities import read_quantities


def accused(text):
    quantities = read_quantities(text)
    return [
        (text[quantities[found.index].start : quantities[found.index].end], found.note)
        for found in inconsistencies(text, quantities)
    ]


@pytest.mark.parametrize(
    ("p_of", "critical_value", "p"),
    [
        (p_of_z, (1.95996,), 0.05),
        (p_of_t, (12.7062, 1), 0.05),
        (p_of_t, (2.75, 30), 0.01),
        (p_of_t, (1.96, 100_000), 0.05),
        (p_of_r, (0.576, 10), 0.05),
        (p_of_f, (3.4928, 2, 20), 0.05),
        (p_of_f, (1, 10, 10), 0.5),
        (p_of_chi_square, (3.8415, 1), 0.05),
        (p_of_chi_square, (3.9403, 10), 0.95),
        (p_of_chi_square, (149.449, 100), 0.001),
    ],
)
def test_the_distributions_give_the_tabulated_critical_values(p_of, critical_value, p):
    assert p_of(*critical_value) == pytest.approx(p, rel=1e-3)


@pytest.mark.parametrize(
    ("text", "figure", "note"),
    [
        ("t(28) = 2.20, p = .36", ".36", "t(28) = 2.20 gives p = .036 (two-tailed)."),
        ("t(28) = -1.20, p < .05", ".05", "t(28) = -1.20 gives p = .240 (two-tailed)."),
        ("F(2, 20) = 3.49, p < .001", ".001", "F(2, 20) = 3.49 gives p = .050."),
        ("χ²(1, N = 90) = 10.83, p > .05", ".05", "χ²(1, N = 90) = 10.83 gives p = .0010."),
        ("r(10) = .58, p = .50", ".50", "r(10) = .58 gives p = .048 (two-tailed)."),
        ("z = 1.96, p = .025, two-tailed", ".025", "z = 1.96 gives p = .050 (two-tailed)."),
        ("45 of 120 patients (47.5%) improved.", "47.5%", "45 of 120 is 37.5%."),
        ("45 (47.5%) of the 120 patients improved.", "47.5%", "45 of 120 is 37.5%."),
        ("It was 47.5% (45/120).", "47.5%", "45 of 120 is 37.5%."),
        ("Most improved (3/8, 75%).", "75%", "3 of 8 is 37.5%."),
        ("120人中45人(47.5%)が改善した。", "47.5%", "45 of 120 is 37.5%."),
        ("120件のうち45件(47.5%)", "47.5%", "45 of 120 is 37.5%."),
        ("OR 2.5 (95% CI 1.1-1.9)", "2.5", "2.5 lies outside its own interval, 1.1-1.9."),
        ("(HR = 0.52; 95% CI [0.61, 0.90])", "0.52", "0.52 lies outside its own interval, 0.61, 0.90."),
        ("オッズ比は2.5(95%信頼区間1.1~1.9)", "2.5", "2.5 lies outside its own interval, 1.1~1.9."),
        ("OR 1.5 (95% CI 1.9 to 1.1)", "1.9", "The interval 1.9 to 1.1 begins above its own upper end."),
    ],
)
def test_a_figure_that_its_own_sentence_refutes_is_shown_with_the_right_value(text, figure, note):
    assert accused(text) == [(figure, note)]


@pytest.mark.parametrize(
    "text",
    [
        "t(28) = 2.20, p = .036",
        "t(28) = 2.2, p = .04",
        "t(28) = 2.0, p = .051",
        "t(28) = 1.80, p < .05",
        "t(28) = -1.80, p = .96, one-tailed",
        "t(28) = 2.20, p = .11, Bonferroni-corrected",
        "t(28) = 9.20, p = .000",
        "F(1.7, 45.2) = 5.10, p = .013",
        "t(28) = 0.20, and age mattered, p = .01",
        "45 of 120 patients (37.5%) improved.",
        "2 of 3 patients (66%) improved.",
        "Nine out of ten voters (87%) agreed.",
        "45 of 120 (47.5%) improved after weighting.",
        "About 40 of 120 (37.5%) improved.",
        "45 of 120 stores (5% growth) opened.",
        "45 of 120 stores raised prices (5%).",
        "3 of the 20 largest economies (45% of output) shrank.",
        "10/20 (50%), 5/20 (25%) and 1/20 (5%)",
        "50% (10/20), 25% (5/20)",
        "OR 1.5 (95% CI 1.1-1.9)",
        "OR 1.1 (95% CI 1.12-1.90)",
        "12% vs 15% (95% CI 1-5)",
        "The death rate was 12% vs a rate of 15% (95% CI 1-5).",
        "a mean difference of 3.2 (95% CI -5.3 to -2.1)",
        "a mean difference of -3.2 (95% CI -2.1 to -5.3)",
        "sensitivity 85% (95% CI 0.80-0.90)",
        "Accuracy improved by 5% (12/40).",
        "On 3/4 (15%) prices rose.",
        "Of 200 patients, 50 of 100 women (25%) died.",
        "At z = 1.5, P = 0.3 bar.",
    ],
)
def test_a_sentence_that_can_be_right_is_not_accused(text):
    assert accused(text) == []


@pytest.mark.corpus
def test_the_two_wrong_results_of_the_sample_paper_are_accused(corpus):
    import pypdfium2

    pdf = pypdfium2.PdfDocument(corpus / "documents/office/apa-statistics.pdf")
    results = [line for line in pdf[0].get_textpage().get_text_range().splitlines() if "=" in line]
    # The paper's tests are one-tailed, which saves the first; the third is off either way.
    assert [bool(accused(result)) for result in results] == [False, False, True, True]

import pytest
from marked_drafts import claim_on, verdict_on

import uradori

CITIES = "city,revenue\nOsaka,430\nKobe,340\n"
YEARS = "Revenue by city (millions of yen)\ncity,2022,2023\nOsaka,400,430\nKobe,360,340\nTotal,760,770\n"
LONG = (
    "country,year,indicator,value\nPeru,2019,literacy,94.1\nPeru,2020,literacy,94.5\n"
    "Chile,2019,literacy,96.4\nPeru,2019,turnout,74.6\n"
)
STACKED = """<table><caption>Smoking rate (%)</caption>
<tr><th rowspan=2>Age</th><th colspan=2>Men</th><th colspan=2>Women</th></tr>
<tr><th>2010</th><th>2020</th><th>2010</th><th>2020</th></tr>
<tr><td>20-39</td><td>38.1</td><td>29.4</td><td>13.5</td><td>7.6</td></tr>
<tr><td>40-59</td><td>41.3</td><td>34.2</td><td>12.0</td><td>11.6</td></tr></table>"""
ACCOUNTS = """連結業績 (単位:百万円)

| 項目 | 2022年度 | 2023年度 | 増減率(%) |
|---|---|---|---|
| 売上高 | 31,000 | 34,000 | 9.7 |
| 営業利益 | 2,500 | 2,200 | △12.0 |
| 経常利益 | 2,600 | △410 | - |
"""
MODELS = """| Model | Accuracy | F1 |
|---|---|---|
| BERT-base | 88.1 | 86.0 |
| BERT-large | 91.2 ± 0.3 | 89.9 |
"""
ARMS = 'Characteristic,Treatment (n=120),Placebo (n=118)\nAge (years),54.2,55.1\n"Smokers, n (%)",30 (25.0),41 (34.7)\n'


def test_a_value_from_the_neighbouring_row_is_contradicted():
    claim = claim_on("Revenue in Osaka was «340».", table_csv=CITIES)
    assert (claim.status, claim.evidence[0].excerpt, claim.evidence[0].label) == (
        "contradicted",
        "Osaka,430",
        "Osaka · revenue",
    )


@pytest.mark.parametrize(
    ("file", "table", "draft", "status"),
    [
        ("t_csv", CITIES, "Kobe had sales of «340».", "verified"),
        ("t_csv", CITIES, "Revenue was 430 in Osaka and «340» in Kobe.", "verified"),
        ("t_csv", CITIES, "Osaka and Kobe had revenues of «430» and 340, respectively.", "verified"),
        ("t_csv", CITIES, "Osaka and Kobe had revenues of «340» and 430, respectively.", "contradicted"),
        ("t_csv", "revenue,city\n430,Osaka\n340,Kobe\n", "Revenue in Kobe was «340».", "verified"),
        ("t_csv", "fare,city\n4.75,Osaka\n3.40,Kobe\n", "The fare in Kobe was «4.75».", "contradicted"),
        (
            "t_csv",
            "city,rate before tax,rate after tax\nOsaka,43,34\n",
            "Osaka's rate after tax was «43».",
            "contradicted",
        ),
        ("t_csv", CITIES, "Profit in Osaka was «430».", "unverified"),
        ("t_csv", CITIES, "Revenue in Nara was «430».", "unverified"),
        ("t_csv", CITIES, "Revenue was «430».", "unverified"),
        ("t_csv", CITIES, "Revenue from toys in Osaka was «430».", "unverified"),
        ("t_csv", CITIES, "Advertising revenue in Osaka was «430».", "unverified"),
        ("t_csv", CITIES, "Revenue in Osaka rose by «430».", "unverified"),
        ("t_csv", CITIES, "Revenue in Osaka will be «430».", "unverified"),
        ("t_csv", CITIES, "Revenue in Osaka was not «430».", "unverified"),
        ("t_csv", CITIES, "Revenue in Osaka was «430» in 2019.", "unverified"),
        ("t_csv", CITIES, "Revenue in Osaka was «430 million».", "unverified"),
        ("t_csv", "state,farms\nWest Virginia,23\nOhio,77\n", "Virginia has «23» farms.", "unverified"),
        ("t_csv", "state,farms\nVirginia,43\nOhio,77\n", "West Virginia has «43» farms.", "unverified"),
        ("t_csv", "state,farms\nVirginia,43\nWest Virginia,23\n", "Virginia has «43» farms.", "verified"),
        ("t_csv", YEARS, "Osaka's revenue was «430 million yen» in 2023.", "verified"),
        ("t_csv", YEARS, "Osaka's revenue was 430 million yen in «2023».", "verified"),
        ("t_csv", YEARS, "In Kobe, revenue fell from «¥360 million» in 2022 to ¥340 million in 2023.", "verified"),
        ("t_csv", YEARS, "Total revenue in 2023 was «770 million yen».", "verified"),
        ("t_csv", YEARS, "Osaka's revenue was «430 million yen» in 2022.", "contradicted"),
        ("t_csv", YEARS, "Osaka's revenue was «430 yen» in 2023.", "contradicted"),
        ("t_csv", YEARS, "Osaka's revenue was «$430 million» in 2023.", "unverified"),
        ("t_csv", YEARS, "Osaka's payroll was «430 million yen» in 2023.", "unverified"),
        ("t_csv", YEARS, "Osaka's revenue was «430 million yen».", "unverified"),
        ("t_csv", LONG, "Literacy in Peru was «94.5» in 2020.", "verified"),
        ("t_csv", LONG, "Literacy in Peru was «94.5» in 2019.", "contradicted"),
        ("t_csv", LONG, "Literacy in Chile was «96.4» in 2020.", "unverified"),
        ("t_csv", LONG, "Turnout in Chile was «96.4» in 2019.", "unverified"),
        ("t_csv", "species,body_mass_g\nAdelie,3700\nGentoo,5076\n", "Gentoo penguins weigh «5.1 kg».", "verified"),
        ("t_csv", "measure,value\nAccuracy,0.912\nRecall,0.85\n", "Accuracy was «91.2%».", "verified"),
        ("t_csv", "measure,value\nAccuracy,0.912\nRecall,0.85\n", "Recall was «0.912».", "contradicted"),
        ("t_csv", "city;area\nOsaka;225,3\nKobe;557,1\n", "Osaka has an area of «225.3».", "verified"),
        ("t_csv", "city;area;shops\nOsaka;225,3;1.234\nKobe;557,1;987\n", "Osaka has «1,234» shops.", "verified"),
        ("t_csv", "city;area;shops\nOsaka;225,3;1.234\nKobe;557,1;987\n", "Osaka has «1.234» shops.", "contradicted"),
        (
            "t_csv",
            "item,2023 ($ millions)\nRevenue,430\nNet income,(12)\n",
            "The net loss was «$12 million» in 2023.",
            "verified",
        ),
        (
            "t_csv",
            "item,2023 ($ millions)\nRevenue,430\nNet income,(12)\n",
            "Net income was «$12 million» in 2023.",
            "contradicted",
        ),
        ("t_csv", ARMS, "In the placebo group, «34.7%» were smokers.", "verified"),
        ("t_csv", ARMS, "There were «30» smokers in the treatment group.", "verified"),
        ("t_csv", ARMS, "In the treatment group, «34.7%» were smokers.", "contradicted"),
        ("t_html", STACKED, "In 2020, the smoking rate of women aged 20-39 was «7.6%».", "verified"),
        ("t_html", STACKED, "In 2020, the smoking rate of women aged «20»-39 was 7.6%.", "verified"),
        ("t_html", STACKED, "In 2020, the smoking rate of men aged 20-39 was «7.6%».", "contradicted"),
        ("t_html", STACKED, "In 2020, the smoking rate at ages 20-39 was «7.6%».", "unverified"),
        ("t_html", STACKED, "In 2020, the obesity rate of women aged 20-39 was «7.6%».", "unverified"),
        ("t_md", MODELS, "BERT-large reaches an accuracy of «91.2%».", "verified"),
        ("t_md", MODELS, "BERT-base has an F1 of «86.0».", "verified"),
        ("t_md", MODELS, "BERT-base reaches an accuracy of «91.2».", "contradicted"),
        ("t_md", MODELS, "BERT-large reaches an accuracy of «0.3».", "contradicted"),
        ("t_md", ACCOUNTS, "2023年度の売上高は«340億円»だった。", "verified"),
        ("t_md", ACCOUNTS, "Revenue in FY2023 was «34 billion yen».", "verified"),
        ("t_md", ACCOUNTS, "営業利益は«12.0%»減少した。", "verified"),
        ("t_md", ACCOUNTS, "営業利益は«12.0%»増加した。", "contradicted"),
        ("t_md", ACCOUNTS, "2023年度は«4億1,000万円»の経常損失だった。", "verified"),
        ("t_md", ACCOUNTS, "2023年度の経常利益は«4億1,000万円»だった。", "contradicted"),
        ("t_md", ACCOUNTS, "2023年度の売上高は«34,000円»だった。", "contradicted"),
        ("t_md", ACCOUNTS, "2023年の売上高は«340億円»だった。", "unverified"),
        ("t_md", ACCOUNTS, "2023年度の純利益は«22億円»だった。", "unverified"),
        ("t_md", ACCOUNTS, "2023年度の単体の売上高は«340億円»だった。", "unverified"),
    ],
)
def test_a_cell_is_found_by_its_row_column_caption_and_unit(file, table, draft, status):
    found, why = verdict_on(draft, **{file: table})
    assert found == status, why


@pytest.mark.parametrize(("cell", "status"), [("«430»", "verified"), ("«340»", "contradicted")])
def test_the_drafts_own_table_is_read_by_row_and_column(cell, status):
    draft = f"| City | Revenue |\n|---|---|\n| Osaka | {cell} |\n"
    assert verdict_on(draft, t_csv=CITIES)[0] == status
    assert verdict_on(draft, "Revenue was 430 in Osaka and 340 in Kobe.")[0] == status


def test_the_file_name_says_whose_table_it_is():
    files = {"acme_csv": "item,value\nRevenue,430\nDebt,12\n", "borex_csv": "item,value\nRevenue,340\nDebt,9\n"}
    assert claim_on("Acme's revenue was «430».", **files).status == "verified"
    assert claim_on("Acme's revenue was «340».", **files).status == "contradicted"


@pytest.mark.corpus
@pytest.mark.parametrize(("period", "status"), [("平成25年3月期", "verified"), ("平成26年3月期", "unverified")])
def test_a_pdf_tables_period_is_that_of_the_line_above_it_and_not_of_the_pages_title(corpus, period, status):
    result = uradori.check_text(
        f"{period}の当期純利益は12億6,900万円だった。", [corpus / "documents/ja/earnings-table.pdf"]
    )
    assert result.claims[-1].status == status


def test_a_table_that_shares_only_a_digit_with_the_draft_says_nothing():
    draft = "その後«１年間»継続勤務するごとに、当該１年間において休暇を与える。"
    assert claim_on(draft, t_csv="first,second\n1,5\n2,6\n").reason == "not-found"


@pytest.mark.parametrize(
    ("draft", "status"),
    [
        ("The mean body mass among smokers was «70».", "verified"),
        ("The mean body mass was «70».", "unverified"),
        ("The mean body mass was «75».", "unverified"),
    ],
)
def test_a_column_for_a_part_does_not_decide_on_the_whole(draft, status):
    table = "statistic,body mass among smokers,height among smokers\nmean,70,168\nmedian,68,167\n"
    assert claim_on(draft, t_csv=table).status == status

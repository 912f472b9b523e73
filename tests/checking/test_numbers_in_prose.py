import pytest
from marked_drafts import claim_on, verdict_on

import uradori.documents

CITIES = "Revenue was 430 million yen in Osaka and 340 million yen in Kobe."
TRIAL = "Mortality was 12% in the treatment group and 18% in the placebo group."
PRICES = "消費者物価は前月比で0.3%上昇し、前年同月比では2.8%上昇した。"
GROWTH = "2023年度の実質GDP成長率は1.2%、名目GDP成長率は5.3%だった。"
LISTED = "Osaka, Kobe and Kyoto had 430, 340 and 250 shops, respectively."
LISTED_JA = "大阪と神戸の店舗数は、それぞれ430店と340店だった。"

SAME_THING = [
    ("Accuracy on the test set was 91.2%.", "The model reached a test accuracy of «91.2%»."),
    ("The trial enrolled 1,204 participants.", "The sample size was «1,204»."),
    ("The trial enrolled 1,204 participants.", "About «1,200» participants took part in the trial."),
    ("The trial enrolled 1,204 participants.", "More than «1,200» participants were enrolled."),
    ("The bridge is 3.9 km long.", "The bridge has a length of «3,900 metres»."),
    ("Exports fell by 12 percent in 2023.", "In 2023, exports declined «12%»."),
    ("Exports fell by 12 percent in 2023.", "In «2023», exports declined 12%."),
    ("Exports fell by 12 percent in 2023.", "2023 saw a «12%» drop in exports."),
    ("Unemployment rose from 3.1% to 4.5%.", "Unemployment climbed to «4.5%»."),
    ("Unemployment rose from 3.1% to 4.5%.", "Unemployment reached «4.5%», up from 3.1%."),
    ("Unemployment rose from 3.1% to 4.5%.", "Unemployment reached 4.5%, up from «3.1%»."),
    (CITIES, "In Kobe, revenue was «340 million yen»."),
    (CITIES, "Osaka had sales of «¥430 million»."),
    (TRIAL, "In the placebo group, «18%» died."),
    (TRIAL, "The treatment group had a mortality of «12%»."),
    (LISTED, "Kobe had «340» shops."),
    (LISTED, "There were «250» shops in Kyoto."),
    ("Osaka had 430 shops. Kobe had 340 shops.", "Osaka and Kobe had 430 and «340» shops, respectively."),
    ("Profit was 12 and 15 million euros in 2021 and 2022, respectively.", "Profit in 2022 was «15 million euros»."),
    ("# Kobe\n\nThe port handled 2.8 million containers.", "Kobe's port handled «2.8 million» containers."),
    ("Acme opened a plant in Leeds. It employs 430 people.", "Acme employs «430» people."),
    ("Acme employs 430 people. Borex employs 340 people.", "Borex is smaller. It employs «340» people."),
    ("Revenue is expected to reach $5 billion in 2026.", "The forecast for 2026 revenue is «$5 billion»."),
    ("The fire killed 12 people and injured 40.", "«Forty» people were injured in the fire."),
    ("The fire killed 12 people and injured 40.", "The fire left «12» dead."),
    ("The hazard ratio was 0.72 (95% CI 0.60 to 0.86).", "The hazard ratio was «0.72»."),
    ("The hazard ratio was 0.72 (95% CI 0.60 to 0.86).", "The hazard ratio was 0.72 (95% CI «0.60»–0.86)."),
    ("The usual dose is 1–5 mg daily.", "The usual daily dose is 1 to «5 mg»."),
    ("Of 200 patients, 45 (22.5%) had a fever.", "Fever was seen in «22.5%» of the patients."),
    ("Of 200 patients, 45 (22.5%) had a fever.", "«45» patients had a fever."),
    ("30% of the households did not reply.", "«30%» of households did not reply."),
    ("Acme was founded in 1952 and went public in 1987.", "Acme, established in «1952», makes valves."),
    ("売上高は340億円だった。", "Revenue was «34 billion yen»."),
    ("総人口は1億2,435万2千人だった。", "総人口は約«1億2,400万人»である。"),
    ("令和5年の出生数は72万7277人だった。", "2023年の出生数は«727,277人»だった。"),
    ("令和5年の出生数は72万7277人だった。", "«2023年»の出生数は727,277人だった。"),
    (PRICES, "消費者物価は前年同月比で«2.8%»上がった。"),
    (GROWTH, "2023年度の名目GDPは«5.3%»成長した。"),
    (LISTED_JA, "神戸の店舗数は«340店»だった。"),
    ("調査によれば、図書館の来館者数は合わせて120人だった。", "図書館の来館者数は«120人»だった。"),
    ("報酬は年収の1〜3割である。", "報酬は年収の«10»〜30%である。"),
    ("Notice is due not later than 30 days before leaving.", "Notice is due «30 days» before leaving."),
    ("The plant emits 900 tonnes of CO₂ a year.", "Each year the plant emits «900 tonnes» of CO2."),
    ("The survey found that 20% of homes have a dog.", "«One in five» homes has a dog."),
    ("Of 200 seeds sown, 150 germinated.", "«150» of the 200 seeds germinated."),
    ("The council has 60 seats. The Greens hold 15 seats.", "The Greens hold 15 of the council's «60» seats."),
    ("Among women, 34% reported poor sleep, against 26% of men.", "Poor sleep was reported by «26%» of men."),
    ("打率は3割2分5厘だった。", "打率«.325»を記録した。"),
    ("回答者の3割が賛成した。", "賛成した回答者は«30%»だった。"),
    ("営業利益は前年比12%減の340億円だった。", "営業利益は«340億円»だった。"),
    ("営業利益は前年比12%減の340億円だった。", "営業利益は前年から«12%»減少した。"),
    ("失業率は3.1%から4.5%に上昇した。", "失業率は«4.5%»に上がった。"),
]

ANOTHER_VALUE = [
    ("Accuracy on the test set was 91.2%.", "Accuracy on the test set was «92.1%».", "91.2%"),
    ("The fund raised $4.3 million.", "The fund raised «$4.3 billion».", "$4.3 million"),
    ("Exports fell by 12 percent.", "Exports fell by «21 percent».", "12 percent"),
    ("Exports fell by 12 percent.", "Exports rose by «12 percent».", "12 percent"),
    ("The correlation was -0.42.", "The correlation was «0.42».", "-0.42"),
    (CITIES, "Revenue in Osaka was «340 million yen».", "430 million yen"),
    (CITIES, "Revenue in Kobe was «430 million yen».", "340 million yen"),
    (TRIAL, "Mortality in the treatment group was «18%».", "12%"),
    (LISTED, "Kobe had «430» shops.", "340"),
    ("Osaka had 430 shops. Kobe had 340 shops.", "Osaka and Kobe had «340» and 430 shops, respectively.", "430"),
    ("Profit was $12 million in 2021 and $15 million in 2022.", "Profit in 2021 was «$15 million».", "$12 million"),
    ("The fire killed 12 people and injured 40.", "The fire killed «40» people.", "12"),
    ("Unemployment rose from 3.1% to 4.5%.", "Unemployment rose to «3.1%».", "4.5%"),
    ("Acme was founded in 1952 and went public in 1987.", "Acme was founded in «1987».", "1952"),
    (
        "# Osaka\n\nThe port handled 43 ships.\n\n# Kobe\n\nThe port handled 34 ships.",
        "Osaka's port handled «34» ships.",
        "43",
    ),
    ("売上高は340億円だった。", "売上高は«430億円»だった。", "340億円"),
    ("売上高は340億円だった。", "売上高は«340万円»だった。", "340億円"),
    (PRICES, "消費者物価は前月比で«2.8%»上昇した。", "0.3%"),
    (GROWTH, "2023年度の実質GDP成長率は«5.3%»だった。", "1.2%"),
    (LISTED_JA, "大阪の店舗数は«340店»だった。", "430店"),
    ("輸出は12%減少した。", "輸出は«12%»増加した。", "12%"),
]

SOMETHING_ELSE = {
    "subject": [
        ("Toyota sold 430 trucks.", "Honda sold «430» trucks."),
        ("Honda makes engines. Toyota sold 430 trucks.", "Honda sold «430» trucks."),
        ("Toyota said that revenue was $43 billion.", "Honda said that revenue was «$43 billion»."),
        ("Kobe is a port. Revenue in Osaka was 430.", "Revenue in Kobe was «430»."),
        ("Osaka grew quickly. Kobe did not. Its population is 1.5 million.", "Osaka's population is «1.5 million»."),
        ("South Korea has 52 million people.", "North Korea has «52 million» people."),
        ("Drug A lowered blood pressure by 12 mmHg.", "Drug B lowered blood pressure by «12 mmHg»."),
        ("Patients with type 2 diabetes lost 4.1 kg.", "Patients with type 1 diabetes lost «4.1 kg»."),
        ("GPT-4 scored 86.4% on the benchmark.", "GPT-3 scored «86.4%» on the benchmark."),
        ("青森県のりんごの収穫量は43万トンだった。", "長野県のりんごの収穫量は«43万トン»だった。"),
        ("トヨタの販売台数は430万台だった。", "ホンダの販売台数は«430万台»だった。"),
        ("大阪府の人口は877万人である。", "大阪市の人口は«877万人»である。"),
    ],
    "measure": [
        ("Revenue in Osaka was 430.", "Profit in Osaka was «430»."),
        (
            "In the second trial, morbidity fell to 12% after treatment.",
            "In the second trial, nausea fell to «12%» after treatment.",
        ),
        ("The school has 430 teachers.", "The school has «430» students."),
        ("Acme reported attendance of 430.", "Acme's payroll was «430»."),
        ("The median age was 43 years.", "The mean age was «43 years»."),
        ("Operating profit was $43 million.", "Net profit was «$43 million»."),
        ("Imports rose sharply, and exports hit $43 billion.", "Imports hit «$43 billion»."),
        ("Acme moved to Leeds in 1990.", "Acme was founded in «1990»."),
        ("The firm hired 500 workers in March.", "The firm laid off «500» workers in March."),
        ("The firm added 500 jobs.", "The firm cut «500» jobs."),
        ("GDP per capita was $34,000.", "GDP was «$34,000»."),
        ("Rent is $900 a month.", "Rent is «$900» a week."),
        ("営業利益は340億円だった。", "経常利益は«340億円»だった。"),
        ("図書館の蔵書数は43万冊だった。", "図書館の貸出数は«43万冊»だった。"),
    ],
    "period": [
        ("Revenue was $43 million in 2022.", "Revenue was «$43 million» in 2023."),
        ("Revenue was $43 million.", "Revenue was «$43 million» in 2023."),
        ("Revenue was $43 million in the first quarter of 2023.", "Revenue was «$43 million» in 2023."),
        ("Revenue was $43 million in March.", "Revenue was «$43 million» in April."),
        ("Revenue was $43 million in the first half.", "Revenue was «$43 million» in the second half."),
        ("The rate was 4.1% in June, down from 4.4% in May.", "May's rate was «4.1%»."),
        ("After 6 months, 43% had recovered.", "After 12 months, «43%» had recovered."),
        ("2023年度の売上高は340億円だった。", "2023年の売上高は«340億円»だった。"),
        ("2023年度の売上高は340億円だった。", "«2023年»の売上高は340億円だった。"),
    ],
    "group": [
        ("Among women, 12% smoke.", "Among men, «12%» smoke."),
        ("Among women, 12% smoke.", "«12%» of adults smoke."),
        ("Among women, 12% smoke.", "Overall, «12%» smoke."),
        ("The rate among smokers was 12%.", "The rate among non-smokers was «12%»."),
        ("Of adults aged 65 and over, 71% were vaccinated.", "«71%» of all adults were vaccinated."),
        ("12% of adults smoke.", "«12%» of pregnant teenagers smoke."),
        ("The unemployment rate was 4.5%.", "The youth unemployment rate was «4.5%»."),
        ("The youth unemployment rate was 9.5%.", "The unemployment rate was «9.5%»."),
        ("女性の喫煙率は7.6%だった。", "男性の喫煙率は«7.6%»だった。"),
    ],
    "unit": [
        ("The rate rose by 2 percentage points.", "The rate rose by «2%»."),
        ("The grant was €43 million.", "The grant was «$43 million»."),
        ("The dose was 5 mg.", "The dose was «5 g»."),
        ("The usual dose is 1–5 mg.", "The usual dose is «15 mg»."),
        ("The usual dose is 1–5 mg.", "The usual dose is «5 mg»."),
        ("The usual dose is 1–5 mg.", "The usual dose is «1»–50 mg."),
        ("More than 430 homes were flooded.", "Fewer than «430» homes were flooded."),
        ("支持率は2ポイント上昇した。", "支持率は«2%»上昇した。"),
    ],
    "direction": [
        ("Inflation rose to 5%.", "Inflation rose by «5%»."),
        ("Inflation rose by 5%.", "Inflation rose to «5%»."),
        ("Inflation rose to 5%.", "Inflation fell to «5%»."),
        ("Sales grew 5%.", "Sales were «5%» lower."),
        ("Unemployment rose from 3.1% to 4.5%.", "Unemployment fell from «4.5%» to 3.1%."),
        ("失業率は5%に上昇した。", "失業率は«5%»上昇した。"),
    ],
    "negation": [
        ("Turnout did not reach 50%.", "Turnout reached «50%»."),
        ("Turnout reached 50%.", "Turnout never reached «50%»."),
        ("30% of the households did not reply.", "«30%» of the households replied."),
        ("The toll was 12, not 40.", "The toll was «40»."),
        ("投票率は50%に達しなかった。", "投票率は«50%»に達した。"),
        ("回答者の30%は賛成しなかった。", "回答者の«30%»が賛成した。"),
    ],
    "forecast": [
        ("Revenue is expected to reach $5 billion in 2024.", "Revenue reached «$5 billion» in 2024."),
        ("Revenue reached $5 billion in 2024.", "Revenue is expected to reach «$5 billion» in 2024."),
        ("The plant will open in 2025.", "The plant opened in «2025»."),
        ("The sales target was 430 units.", "Sales were «430» units."),
        ("Analysts had expected growth of 3%.", "Growth was «3%»."),
        ("Losses could reach $5 billion.", "Losses reached «$5 billion»."),
        ("売上高は340億円になる見込みだ。", "売上高は«340億円»だった。"),
    ],
    "role": [
        ("Toyota outsold Nissan by 2.1 million cars.", "Nissan outsold Toyota by «2.1 million» cars."),
        ("Exports to Chile were $14 billion.", "Exports from Chile were «$14 billion»."),
        ("Women earned 11% less than men.", "Men earned «11%» less than women."),
        ("Ito runs the firm. Her deputy, Sato, earned $90,000.", "Ito earned «$90,000»."),
        ("国は県に120億円を交付した。", "県は国に«120億円»を交付した。"),
        ("協会は1951年に設立され、1998年に法人化された。", "協会は«1951年»に法人化された。"),
    ],
    "fact": [
        ("The union proposed raising the wage to $18.", "The wage was raised to «$18»."),
        ("The mayor falsely claimed that rents rose 30%.", "Rents rose «30%»."),
        ("If the dyke fails, 4,000 homes would be flooded.", "«4,000» homes were flooded."),
        ("The bank left its rate unchanged at 3.5%.", "The bank cut its rate to «3.5%»."),
        ("The trust has paid $7 million since 2012.", "The trust paid «$7 million» in 2012."),
        ("Excluding fuel, sales rose 0.6%.", "Sales rose «0.6%»."),
        ("組合は賃金を1,200円に引き上げるよう求めた。", "賃金は«1,200円»に引き上げられた。"),
        ("医療費は1人当たり38万円だった。", "医療費の総額は«38万円»だった。"),
    ],
    "basis": [
        ("GDP成長率(速報値)は1.2%だった。", "GDP成長率(確報値)は«1.2%»だった。"),
        ("名目賃金は1.2%増加した。", "実質賃金は«1.2%»増加した。"),
        ("賃金は1.2%増加した。", "実質賃金は«1.2%»増加した。"),
        ("生産は前月比1.2%上昇した。", "生産は前年同月比«1.2%»上昇した。"),
        ("完全失業率(原数値)は2.6%だった。", "完全失業率(季節調整値)は«2.6%»だった。"),
        ("Nominal wages rose 1.2%.", "Real wages rose «1.2%»."),
        ("Prices rose 0.3% from the previous month.", "Prices rose «0.3%» year on year."),
    ],
}


@pytest.mark.parametrize(("source", "draft"), SAME_THING)
def test_a_number_that_the_source_says_of_the_same_thing_is_verified(source, draft):
    status, why = verdict_on(draft, source)
    assert status == "verified", why


@pytest.mark.parametrize(("source", "draft", "value"), ANOTHER_VALUE)
def test_another_value_for_the_same_thing_is_shown(source, draft, value):
    claim = claim_on(draft, source)
    assert claim.reason == "different-value", claim.note
    assert source[claim.evidence[0].start : claim.evidence[0].end] == value
    assert value in claim.note


@pytest.mark.parametrize(
    ("aspect", "source", "draft"), [(aspect, *case) for aspect, cases in SOMETHING_ELSE.items() for case in cases]
)
def test_the_same_digits_said_of_something_else_are_not_verified(aspect, source, draft):
    status, why = verdict_on(draft, source)
    assert status != "verified", why


@pytest.mark.parametrize(
    ("source", "draft"),
    [
        ("Revenue in Osaka was 430.", "Revenue in Kobe was «340»."),
        ("Revenue was $43 million in 2022.", "Revenue was «$51 million» in 2023."),
        ("Revenue was $43 million.", "Revenue from cloud services was «$12 million»."),
        ("The school has 430 teachers.", "The school has «5,100» students."),
        ("Revenue is expected to reach $5 billion.", "Revenue was «$4 billion»."),
        ("More than 400 homes were flooded.", "«431» homes were flooded."),
        ("営業利益は340億円だった。", "経常利益は«410億円»だった。"),
    ],
)
def test_a_value_of_something_else_accuses_nobody(source, draft):
    status, why = verdict_on(draft, source)
    assert status == "unverified", why


@pytest.mark.parametrize(
    ("source", "draft", "reason"),
    [
        ("Accuracy was 91.24%.", "Its accuracy was «91.24%».", "exact"),
        ("Accuracy was 91.24%.", "Accuracy was «91.2%».", "rounded"),
        ("The bridge is 3.9 km long.", "The bridge is «3,900 m» long.", "converted"),
        ("Accuracy was 91.24%.", "The river is «12 km» long.", "not-found"),
        ("Toyota sold 430 trucks.", "Honda sold «430» trucks.", "other-context"),
        (None, "Accuracy was «91.2%».", "no-source"),
    ],
)
def test_each_verdict_gives_its_reason(source, draft, reason):
    assert claim_on(draft, source).reason == reason


def test_a_draft_that_fits_two_values_equally_verifies_neither():
    claim = claim_on("Revenue was «340».", "Osaka had revenue of 430. Kobe had revenue of 340.")
    assert (claim.reason, len(claim.evidence)) == ("other-context", 2)


DATED = (
    "Published 12 March 2021\n\nAcme opened its Leeds plant last year. It announced a dividend today. "
    "Its founder was born in York."
)


@pytest.mark.parametrize(
    ("draft", "status"),
    [
        ("Acme opened its Leeds plant in «2020».", "verified"),
        ("Acme announced a dividend on «12 March 2021».", "verified"),
        ("Acme opened its Leeds plant in «2021».", "contradicted"),
        ("Its founder was born in York in «2021».", "unverified"),
    ],
)
def test_a_pages_date_settles_today_and_last_year_and_dates_nothing_else(draft, status):
    assert verdict_on(draft, DATED)[0] == status


def test_last_year_means_nothing_on_a_page_without_a_date():
    assert claim_on("Acme opened its plant in «2020».", "Acme opened its plant last year.").status == "unverified"


def test_a_number_in_a_short_quote_is_judged_by_the_drafts_own_words():
    assert (
        claim_on('Unemployment was "«12 percent» last spring".', "Inflation was 12 percent last spring.").status
        != "verified"
    )


def test_numbers_side_by_side_are_not_read_as_a_sentence():
    assert claim_on("Revenue in Osaka was «430».", "Revenue Osaka Kobe 430 340").status == "unverified"


def test_a_number_in_a_comment_verifies_nothing():
    assert claim_on("Accuracy was «91.2%».", "Results follow.\n\n<!-- Accuracy was 91.2%. -->").reason == "not-found"


def test_a_draft_may_follow_one_of_two_sources_that_disagree_and_is_shown_the_other():
    claim = claim_on(
        "The fire killed «12» people.", one_md="A fire killed 12 people.", other_md="A fire killed 14 people."
    )
    assert (claim.status, [each.source for each in claim.evidence]) == ("verified", ["one.md", "other.md"])
    assert "other.md gives 14" in claim.note


def test_one_sentence_taken_word_for_word_is_verified_but_a_whole_copy_is_no_evidence():
    assert claim_on("Accuracy was «91.2%».", "Accuracy was 91.2%.").reason == "exact"
    assert claim_on("We ran it. Accuracy was «91.2%».", "We ran it. Accuracy was 91.2%.").reason == "no-source"


def test_a_year_that_its_era_contradicts_is_inconsistent():
    claim = claim_on("2001年（«平成10年»）に開園した。", "1998年（平成10年）に着工し、2001年（平成13年）に開園した。")
    assert (claim.reason, claim.note) == ("inconsistent", "平成10年 is 1998.")


def test_a_list_of_figures_with_no_end_is_read_in_pieces():
    figures = ", ".join(str(100 + place) for place in range(200))
    assert claim_on(f"The readings were {figures}, «7».", "The river is long.").reason == "not-found"


def test_another_years_figure_does_not_contradict_the_year():
    draft = "The ferry carried 412,000 passengers in «2024»."
    assert claim_on(draft, "The ferry carried 368,000 passengers in 2023.").status == "unverified"
    assert claim_on(draft, "The ferry carried 412,000 passengers in 2023.").status == "contradicted"


@pytest.mark.parametrize(
    "line",
    [
        "precision=0.707 recall=0.872",
        "precision: 0.707  recall: 0.872",
        "precision = 0.707 | recall = 0.872",
        "precision=0.707\trecall=0.872 loss=0.2",
    ],
)
def test_a_value_in_a_line_of_labelled_values_belongs_to_the_label_before_it(line):
    def status(text):
        return uradori.check_text(text, [uradori.documents.parse(line.encode(), "log.txt")]).claims[0].status

    assert "verified" not in (status("Recall was 0.707."), status("Precision was 0.872."))
    assert status("Precision was 0.707.") == status("Recall was 0.872.") == "verified"

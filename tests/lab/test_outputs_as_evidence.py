from pathlib import Path

import pytest

from uradori.record.artifacts import Author

ROWS = "import csv, statistics as st\nrows = list(csv.DictReader(open('birds.csv')))\n"
MEAN = ROWS + "mass = st.mean(int(row['body_mass_g']) for row in rows)\nprint('Mean body mass:', mass, 'g')\n"
ACCURACY = "The accuracy was 0.93."


@pytest.fixture
def claim(uradori):
    def claim(marked, *options):
        Path("report.md").write_text(marked.replace("«", "").replace("»", ""))
        claims = uradori("check", "report.md", "--json", *options).json["claims"]
        return next(each for each in claims if each["end"] > max(0, marked.find("«")))

    return claim


def test_a_printed_number_verifies_and_is_shown_with_its_code(run, claim):
    run("a.py", MEAN)
    found = claim("The mean body mass was 4.56 kg.")
    [evidence] = found["evidence"]
    assert (found["status"], evidence["origin"], evidence["source"]) == ("verified", "executed", "a.py, line 4")
    assert evidence["code"] == "print('Mean body mass:', mass, 'g')"
    assert claim("The mean body mass was 4,652 g.")["status"] == "contradicted"


PANDAS = [
    "import pandas as pd\ndf = pd.read_csv('birds.csv')",
    "df.groupby('species').body_mass_g.mean()",
    "df.groupby('species').body_mass_g.agg(['max', 'min'])",
    "print(df.body_mass_g.median())",
    "print(df.species.value_counts())",
    "print(df[df.year > 2007].body_mass_g.mean())",
    "print(df[df.species == 'Adelie'].body_mass_g.std())",
    "df.tail(2).describe()",
    "print(df.body_mass_g.max() / 1000)",
    "print(df.head(2).body_mass_g.sum())",
    "print(df.dropna(subset=['body_mass_g']).year.var())",
]
R = """df <- read.csv('birds.csv')
print(tapply(df$body_mass_g, df$species, mean))
cat("Median body mass:", median(df$body_mass_g), "g\\n")
cat("Accuracy:", 93 / 100, "\\n")
cat("Recall:", 0.87, "of", nrow(df), "\\n")
"""


def test_pandas_tables_are_tables_and_the_statement_gives_the_measure(run, claim):
    run("a.ipynb", PANDAS)
    right = [
        "The mean body mass of Gentoo was «5,100» g.",
        "The mean body mass of Adelie was «3.8» kg.",
        "The maximum body mass of Adelie was «3,810» g.",
        "The median body mass was «4,990» g.",
        "The count of Gentoo was «3».",
        "The standard deviation of body mass among Adelie was «77.8» g.",
    ]
    wrong = [
        "The mean body mass of Adelie was «5,100» g.",
        "The median body mass of Gentoo was «5,100» g.",
        "The mean body mass was «4,990» g.",
        "The mean body mass was «4,677» g.",
        "The standard deviation of body mass was «77.8» g.",
        "The total body mass was «7,510» g.",
        "The mean body mass was «5,110» g.",
        "The maximum body mass was «5.23» g.",
        "The variance of body mass was «1.0».",
        "The mean flipper length of Gentoo was «5,100» mm.",
        "The minimum body mass of Adelie was «3,810» g.",
    ]
    assert [each for each in right + wrong if claim(each)["status"] == "verified"] == right


def test_r_output_is_read_too(run, claim, needs):
    needs("Rscript")
    run("a.R", R)
    assert claim("The mean body mass of Gentoo was «5,100» g.")["status"] == "verified"
    assert claim("The mean body mass of Adelie was «5,100» g.")["status"] == "contradicted"
    assert claim("The median body mass was «4,990» g.")["status"] == "verified"
    assert [claim(each)["reason"] for each in (ACCURACY, "The recall was 0.87.")] == ["typed-in-code"] * 2


@pytest.mark.parametrize(
    "code",
    [
        "print('accuracy', 0.93)",
        "print('accuracy', 93 / 100)",
        "print('accuracy 0.93 on', len(rows))",
        "accuracy = 0.93\nprint(f'accuracy {accuracy} on {len(rows)} rows')",
        "accuracy = st.mean([0.92, 0.94])\nprint(f'accuracy {accuracy:.2f} on {len(rows)} rows')",
        "print('accuracy', 0.93 + 0 * len(rows))",
        "if rows: print('accuracy', 0.93)",
        "found = {'n': len(rows), 'half': 0.465}\nprint('accuracy', found['half'] * 2)",
        "def show(name, value): print(name, value)\nshow('rows', len(rows))\nshow('accuracy', 0.93)",
        "score = lambda data: 31 * 3 / 100\nprint('accuracy', score(rows))",
        "class M:\n    def __init__(self, data): self.score = 0.93\nprint('accuracy', M(rows).score)",
        "a = len(rows)\ndef f():\n    global a\n    a = 0.93\nf()\nprint('accuracy', a)",
        "a = len(rows)\nif (a := 0.93): print('accuracy', a)",
        "a = len(rows)\nmatch 1:\n    case 1: a = 0.93\nprint('accuracy', a)",
        "print('accuracy', max(93, len(rows)) / 100)",
        "def score(data): return 0.93\nprint('accuracy', score(rows))",
        "class M:\n    def score(self, data): return 31 * 3 / 100\nprint('accuracy', M().score(rows))",
        "total = 0\nfor each in [0.5, 0.43]: total += each\nprint('accuracy', round(total, 2))",
        "open('t.txt', 'w').write(str(93 / 100))\nprint('accuracy', open('t.txt').read())",
        "import io\nprint('accuracy', next(csv.reader(io.StringIO('0.93')))[0])",
        "open('r.csv', 'w').write(f'measure,value\\naccuracy,{0.93}\\nrows,{len(rows)}\\n')",
        "import random\nprint('accuracy', random.choice([0.93]))",
        "import pandas as pd\nprint(pd.DataFrame({'accuracy': [0.93], 'recall': [0.5]}, index=['model']))",
    ],
)
def test_a_value_that_follows_from_literals_is_typed_in_code(run, claim, code):
    assert run("a.py", ROWS + code).code == 0
    assert claim(ACCURACY)["reason"] == "typed-in-code"


@pytest.mark.parametrize(
    "code", ["echo accuracy 0.93; wc -l birds.csv", "cat birds.csv >/dev/null; echo accuracy 0.$((90+3))"]
)
def test_so_is_what_a_shell_script_echoes(run, claim, code):
    run("a.sh", code)
    assert claim(ACCURACY)["reason"] == "typed-in-code"


def test_and_a_file_that_a_model_or_literals_wrote_and_code_echoed(run, claim, project):
    Path("model.txt").write_text("0.93")
    project.save_artifact("model.txt", b"0.93", author=Author.MODEL)
    run("a.py", ROWS + "print('accuracy', open('model.txt').read())")
    run("b.py", "open('typed.csv', 'w').write('recall\\n' + str(87 / 100))")
    run("c.py", "print('recall', float(open('typed.csv').readlines()[1]))")
    assert (
        claim(ACCURACY)["reason"] == claim("The recall was 0.87.", "--source", "typed.csv")["reason"] == "typed-in-code"
    )


@pytest.mark.parametrize(
    ("code", "draft"),
    [
        (
            "import random\nrandom.seed(1)\n"
            "print('Share of heads:', sum(random.random() < 0.5 for _ in range(1000)) / 1000)",
            "The share of heads was 0.47.",
        ),
        (
            "balance = 100\nfor _ in range(30): balance *= 1.05\nprint('Final balance:', balance)",
            "The final balance was 432.19.",
        ),
        (
            ROWS + "n = 0\nfor row in rows:\n    if row['species'] == 'Gentoo': n += 1\nprint('Gentoo penguins:', n)",
            "There were 3 Gentoo penguins.",
        ),
        (
            ROWS + "def main():\n    print('Penguins weighed:', len(rows))\nif __name__ == '__main__':\n    main()",
            "5 penguins were weighed.",
        ),
        (
            ROWS
            + "with open('r.csv', 'w') as f:\n    f.write('measure,value\\n')\n    f.write(f'penguins,{len(rows)}\\n')",
            "There were 5 penguins.",
        ),
    ],
    ids=["random", "stepped", "counted", "in a function", "written"],
)
def test_a_simulation_and_what_comes_of_data_are_computed(run, claim, code, draft):
    run("a.py", code)
    assert claim(draft)["status"] == "verified"


def test_a_failed_stale_or_superseded_execution_verifies_nothing(run, claim):
    draft = "The mean body mass was 4,562 g."
    run("a.py", MEAN + "raise SystemExit(3)")
    assert claim(draft)["status"] == "unverified"
    run("a.py", MEAN)
    assert claim(draft)["status"] == "verified"
    original = Path("birds.csv").read_text()
    Path("birds.csv").write_text(original.replace("3700", "3705"))
    assert (claim(draft)["reason"], "birds.csv has changed" in claim(draft)["note"]) == ("stale", True)
    Path("birds.csv").write_text(original)
    run("a.py", MEAN.replace("in rows)", "in rows[1:])"))
    assert claim(draft)["status"] == "contradicted"


def test_a_cell_that_ran_again_supersedes_its_first_output(bench, claim):
    for code in (ROWS, "print('Penguins weighed:', len(rows))", "rows.pop()", "print('Penguins weighed:', len(rows))"):
        bench.execute(code)
    assert [claim(f"{n} penguins were weighed.")["status"] for n in (5, 4)] == ["contradicted", "verified"]


def test_each_of_several_drafts_is_held_to_its_own_sessions_outputs(run, uradori):
    run("a.py", MEAN)
    for name, options in {"here.md": [], "there.md": ["--session", "other"]}.items():
        Path(name).write_text("The mean body mass was 4,562 g.")
        uradori("save", name, *options)
    drafts = uradori("check", "here.md@1", "there.md@1", "--json").json["drafts"]
    assert [draft["claims"][0]["status"] for draft in drafts] == ["verified", "unverified"]


def test_empty_lines_above_a_cell_do_not_lend_a_typed_number_the_worth_of_the_line_before(run, claim):
    run("a.ipynb", ["\n \n" + MEAN + "pass\nprint('Accuracy:', 0.93)"])
    assert claim("The mean body mass was 4.56 kg.")["status"] == "verified"
    assert claim(ACCURACY)["reason"] == "typed-in-code"


def test_a_pandas_table_with_a_named_japanese_index_keeps_its_columns_apart():
    from uradori.lab.printed import as_markdown

    printed = "       入院数          費用\n年度                    \n2022  2612  1609600000\n2023  2698  1712300000\n"
    assert "| 2023 | 2698 | 1712300000 |" in as_markdown(printed, ())

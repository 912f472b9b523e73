import gzip
import shutil
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from uradori.lab.compare.equivalence import is_equivalent
from uradori.lab.provenance import log_of

# Those that begin with # are dead ends.
ANALYSIS = [
    "import numpy as np\nimport pandas as pd\nimport matplotlib.pyplot as plt",
    "df = pd.read_csv('data/penguins.csv')",
    "#df.head()",
    "#df.info()",
    "#print(df.isna().sum())",
    "df.dropna(subset=['body_mass_g'], inplace=True)",
    "#df.describe()",
    "#df['species'].value_counts().plot(kind='bar')",
    "#heavy = df[df.body_mass_g > 5000]",
    "#heavy['big'] = True\nheavy.shape",
    "df['mass_kg'] = df.body_mass_g / 1000",
    "#df = df.no_such_method()",
    "#other = pd.read_csv('data/other.csv')",
    "#df.merge(other, on='species').head()",
    "SCALE = 10",
    "class Flipper:\n    def cm(self, frame):\n        return frame.flipper_length_mm / SCALE",
    "#corr = df[['mass_kg', 'bill_length_mm']].corr()\ncorr",
    "def add_length(frame):\n    frame['flipper_cm'] = Flipper().cm(frame)",
    "add_length(df)",
    "#plt.hist(df.mass_kg)\nplt.savefig('scratch.png')",
    "colours = {'Adelie': 'C0'}",
    "same = colours\nsame.update(Gentoo='C1', Chinstrap='C2')",
    "#trial = df.copy()\ntrial['mass_kg'] *= 2",
    "np.random.seed(7)",
    "jitter = np.random.normal(0, 0.02, len(df))",
    "plt.rcParams['font.size'] = 12",
    "#df.groupby('island').mass_kg.mean()",
    "fig, ax = plt.subplots()",
    "ax.scatter(df.flipper_cm + jitter, df.mass_kg, c=df.species.map(colours))",
    "for kind in ('png', 'pdf', 'svg'):\n    fig.savefig(f'図/mass.{kind}')",
]
ANALYSIS_IN_R = [
    "df <- read.csv('data/penguins.csv')",
    "#summary(df)",
    "df <- df[!is.na(df$body_mass_g), ]",
    "#other <- read.csv('data/other.csv'); hist(df$bill_length_mm)",
    "df$mass_kg <- df$body_mass_g / 1000",
    "#heavy <- df; heavy$mass_kg <- heavy$mass_kg * 2",
    "pdf('図/mass.pdf')\nplot(df$flipper_length_mm, df$mass_kg)\ninvisible(dev.off())",
]


@pytest.fixture
def rerun(uradori):
    return lambda *arguments: uradori("rerun", *arguments, "--json").json


@pytest.mark.corpus
@pytest.mark.parametrize(("language", "cells"), [("python", ANALYSIS), ("R", ANALYSIS_IN_R)])
def test_a_figure_is_made_again_from_its_slice_after_the_folder_is_gone(
    run, provenance, rerun, corpus, desk, monkeypatch, needs, language, cells
):
    needs("Rscript" if language == "R" else "sh")
    for folder in ("data", "図"):
        Path(folder).mkdir()
    shutil.copy(corpus / "documents/tables/penguins.csv", "data")
    Path("data/other.csv").write_text("species,note\nAdelie,a\n")
    ran = run("analysis.ipynb", [cell.removeprefix("#") for cell in cells], language=language)
    assert ran.code == 0, ran.err
    found = provenance("図/mass.pdf")
    assert [cell["code"] for cell in found["execution_log"]] == [cell for cell in cells if cell[0] != "#"]
    assert [each["path"] for each in found["inputs"]] == ["data/penguins.csv"]
    if language == "python":
        subprocess.run([sys.executable, "-c", found["code"]], check=True)
    monkeypatch.chdir(desk.parent)
    shutil.rmtree(desk)
    for name in (each["name"] for each in ran.json["artifacts"] if each["name"][0] == "図"):
        assert rerun(name)["outcome"] in ("identical", "equivalent"), name
    assert len(provenance("図/mass.pdf")["reruns"]) == 1 and not desk.exists()


TWICE = """
import gzip, sys, time
import matplotlib.pyplot as plt, pandas as pd
for name, value in {"a": 2, "b": 2, "c": 3}.items():
    plt.figure(); plt.plot([1, value, 4], "o-")
    for kind in ("pdf", "svg"): plt.savefig(f"{name}.{kind}")
    pd.DataFrame({"x": [value]}).to_excel(f"{name}.xlsx")
    with gzip.open(f"{name}.gz", "wt") as file: file.write(str(value))
    time.sleep(1.1 * (name == "a"))
"""


def test_the_same_plot_in_other_bytes_is_equivalent_and_another_plot_is_not():
    subprocess.run([sys.executable, "-c", TWICE], check=True)
    for kind in ("pdf", "svg", "xlsx", "gz"):
        a, b, c = (Path(f"{name}.{kind}").read_bytes() for name in "abc")
        assert (a != b, is_equivalent(a, b), is_equivalent(a, c), is_equivalent(a, b[: len(b) // 2])) == (
            True,
            True,
            False,
            False,
        ), kind


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("x,0.30000000000000004", "x,0.3", True),
        ("1.1102230246251565e-16", "0.0", True),
        ("x,0.3", "x,0.3000001", False),
        ("10000000000001", "10000000000002", False),
        ("2000000000.01", "2000000000.02", False),
        ("1.234567890123456e-20", "9.234567890123456e-20", False),
        ("a,1\nb,2", "b,2\na,1", False),
    ],
)
def test_only_float_noise_is_within_the_tolerance(old, new, is_same):
    assert (
        is_equivalent(old.encode(), new.encode())
        == is_equivalent(gzip.compress(old.encode()), gzip.compress(new.encode()))
        == is_same
    )


def test_a_different_result_shows_its_diff(run, uradori):
    run("a.py", "import random; open('t.csv', 'w').write(f'name,value\\nx,{random.random()}\\n')".replace("\\\\", "\\"))
    ran = uradori("rerun", "t.csv", "--json")
    assert (ran.code, ran.json["outcome"], ran.json["diff"]["changes"][0]["column"]) == (1, "different", "value")


def test_absolute_paths_are_restored_and_the_real_files_are_left_alone(run, rerun, desk, needs):
    needs("bwrap")
    (desk.parent / "far.txt").write_text("far")
    run("a.sh", f"cat '{desk.parent}/far.txt' '{desk}/birds.csv' > '{desk}/both.txt'")
    (desk.parent / "far.txt").unlink()
    Path("both.txt").write_text("mine")
    assert (rerun("both.txt")["outcome"], Path("both.txt").read_text()) == ("identical", "mine")


def test_a_chain_is_followed_both_ways_goes_stale_and_is_made_again(run, rerun, provenance, uradori):
    run("clean.sh", "grep Gentoo birds.csv > gentoo.csv")
    run("count.sh", "wc -l < gentoo.csv > n.txt")
    assert (provenance("n.txt")["made_from"], provenance("gentoo.csv")["used_by"]) == (["gentoo.csv@1"], ["n.txt@1"])
    assert uradori("artifacts", "stale", "--json").json["artifacts"] == []
    Path("birds.csv").write_text("Gentoo\n")
    assert provenance("n.txt")["stale"] == ["birds.csv has changed, which gentoo.csv was made from"]
    again = rerun("n.txt", "--upstream")
    assert (again["outcome"], again["upstream"][0]["outcome"]) == ("identical", "identical")
    assert rerun("n.txt", "--upstream", "--input", "birds.csv=birds.csv")["outcome"] == "different"


def test_a_record_made_on_windows_runs_here(run, rerun, project):
    Path("data").mkdir()
    Path("birds.csv").rename("data/birds.csv")
    run("a.py", "open('n.txt', 'w').write(str(len(open('data/birds.csv').read())))")
    version = project.resolve("n.txt")
    [cell] = log_of(project, version)
    assert [each.path for each in cell.reads] == ["a.py", "data/birds.csv"]
    parts = project.parts(version) | {"log": [asdict(replace(cell, folder="C:/Users/someone/work"))]}
    parts["environment"] |= {"program": r"C:\Python\python.exe", "roots": [r"C:\Python"]}
    project.save_version("n.txt", project.read(version.sha256), version.author, parts)
    assert rerun("n.txt@2")["outcome"] == "identical"


def test_code_that_fails_this_time_is_failed_and_a_persons_file_cannot_be_rerun(run, rerun, uradori, monkeypatch):
    monkeypatch.setenv("ONLY_THEN", "1")
    run("a.py", "import os; open('n.txt', 'w').write(os.environ['ONLY_THEN'])")
    monkeypatch.delenv("ONLY_THEN")
    again = rerun("n.txt")
    assert (again["outcome"], "KeyError" in again["notes"][-1]) == ("failed", True)
    uradori("save", "birds.csv")
    assert "No code that ran here made" in rerun("birds.csv")["error"]


def test_a_module_on_the_pythonpath_is_restored_with_it(run, rerun, desk, monkeypatch, needs):
    needs("bwrap")
    (library := desk.parent / "library").mkdir()
    (library / "own.py").write_text("N = '1'")
    monkeypatch.setenv("PYTHONPATH", str(library))
    run("a.py", "import own; open('n.txt', 'w').write(own.N)")
    monkeypatch.delenv("PYTHONPATH")
    shutil.rmtree(library)
    assert rerun("n.txt")["outcome"] == "identical"

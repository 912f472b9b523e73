"""Cells that begin with # are those that the last one does not need."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from uradori.lab.cells import Cell, Ending, File
from uradori.lab.code.slicing import Slicer, script_of

PYTHON = {
    "looking": ["df = load()", "#df.head()", "#print(df.describe())", "#df.groupby('a').b.mean().plot()", "save(df)"],
    "in place": [
        "df = load()",
        "df.dropna(inplace=True)",
        "df['b'] = 1",
        "df.loc[0, 'a'] += 1",
        "del df['c']",
        "save(df)",
    ],
    "unknown method": ["m = Model()", "m.train(1)", "loss = m.step()", "#m.predict(2)", "save(m)"],
    "replaced": ["#x = 1", "#x += 1", "x = 2", "save(x)"],
    "perhaps replaced": ["x = 1", "if c: x = 2", "for x in []: pass", "save(x)"],
    "alias": ["a = []", "b = a", "b.append(1)", "save(a)"],
    "held": ["a = []", "d = {'k': a}", "d['k'].append(1)", "save(a)"],
    "copy": ["df = load()", "#t = df.copy()", "#t['a'] = 1", "#u = df[df.a > 1]", "#u['a'] = 1", "save(df)"],
    "view": ["a = load()", "v = a.reshape(2)[0]", "v[0] = 1", "save(a)"],
    "class": ["SCALE = 2", "class A:\n    def f(self): return SCALE", "a = A()", "SCALE = 3", "save(a.f())"],
    "class body": ["N = 2", "class A:\n    n = N", "save(A.n)"],
    "late binding": ["def f(): return k", "k = 2", "#j = 3", "save(f())"],
    "global": ["n = 0", "def f():\n    global n\n    n += 1", "f()", "save(n)"],
    "argument": ["df = load()", "def clean(d): d.dropna(inplace=True)", "r = clean(df)", "save(df)"],
    "pure function": ["df = load()", "#def top(d): return d.head()", "#top(df)", "save(df)"],
    "library": ["import random", "a = [1, 2]", "random.shuffle(a)", "save(a)"],
    "draws": ["import numpy as np", "np.random.seed(1)", "np.random.rand()", "#np.mean([1])", "save(np.random.rand())"],
    "generator": ["rng = default_rng(1)", "x = f(rng)", "save(rng.normal())"],
    "iterator": ["it = iter([1, 2])", "first = next(it)", "save(list(it))"],
    "settings": [
        "import matplotlib.pyplot as plt",
        "plt.rcParams['a'] = 1",
        "plt.style.use('b')",
        "#plt.hist([1])",
        "plt.savefig('a')",
    ],
    "axes": ["fig, ax = subplots()", "ax.plot([1])", "df.plot(ax=ax)", "#df.plot()", "fig.savefig('a')"],
    "kept figure": [
        "import matplotlib; matplotlib.use('Agg')",
        "import matplotlib.pyplot as plt",
        "#plt.hist([1])",
        "plt.figure()",
        "plt.plot([1])",
        "plt.savefig('a')",
    ],
    "folder": ["import os", "os.chdir('a')", "%cd b", "#!ls", "#import json", "save(1)"],
    "eval": ["a = 1", "b = 2", "save(eval('a'))"],
    "last result": ["1 + 1", "save(_)"],
}
R = {
    "looking": [
        "df <- read.csv('a')",
        "#summary(df)",
        "#t <- df; t$a <- 1",
        "df$b <- 1",
        "names(df)[1] <- 'c'",
        "write.csv(df)",
    ],
    "replaced": ["#x <- 1", "x = 2", "if (c) x <- 3", "4 -> y", "cat(x, y)"],
    "function": ["n <- 0", "f <- function() {\n n <<- n + 1\n}", "f()", "cat(n)"],
    "random": ["library(a)", "set.seed(1)", "runif(1)", "#mean(1)", "cat(rnorm(1))"],
    "device": ["#plot(0)", "png('a.png')", "plot(1)", "abline(h = 1)", "dev.off()"],
    "pipe": ["a <- 1", "b <- a |>\n  f()", "#c <- 2", "cat(b)"],
}


def cell(code, number=0, **fields):
    fields = {"language": "python", "status": Ending.OK} | fields
    return Cell(id=str(number), run="", number=number, code=code, folder="/", started="", **fields)


@pytest.mark.parametrize(
    ("language", "codes"),
    [
        pytest.param(name, codes, id=f"{name}: {case}")
        for name, cases in {"python": PYTHON, "r": R}.items()
        for case, codes in cases.items()
    ],
)
def test_a_slice_has_what_is_needed_and_no_dead_end(language, codes):
    cells = [cell(code.removeprefix("#"), number, language=language) for number, code in enumerate(codes)]
    assert [each.code for each in Slicer(cells).slice(cells[-1])] == [code for code in codes if code[0] != "#"]


def test_a_file_joins_the_cell_that_wrote_it_to_the_one_that_read_it():
    cells = [cell("a()", 0, writes=(File("t", "1"),)), cell("b()", 1), cell("c()", 2, reads=(File("t", "1"),))]
    assert Slicer(cells).slice(cells[2]) == [cells[0], cells[2]]


def test_of_a_failed_cell_only_what_ran_counts():
    failed = {"status": Ending.ERROR, "failed_line": 2}
    cells = [
        cell("%matplotlib inline\nx = 1", 0),
        cell("y = 2\nx = oops", 1, **failed),
        cell("z = 3\nx = oops", 2, **failed),
        cell("save(x, y)", 3),
    ]
    assert script_of(Slicer(cells).slice(cells[3])) == "# %matplotlib inline\nx = 1\n\ny = 2\n\nsave(x, y)\n"


@given(
    st.lists(st.sampled_from([*"(){}[],;=\n$'", "<-", "->", "<<-", "for", "if", "else", "function", "x", "1", "cat"]))
)
def test_r_code_that_cannot_be_parsed_still_gives_a_slice(tokens):
    cells = [cell(" ".join(tokens), 0, language="r", status=Ending.ERROR), cell("cat(x)", 1, language="r")]
    assert Slicer(cells).slice(cells[1])[-1] is cells[1]

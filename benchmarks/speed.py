"""Prints each ratio of docs/speed.md, with both sides measured in this run.

python benchmarks/speed.py [PART]... [--pdfs DIR]
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import material
from browser import browser
from timing import URADORI, medians, process, report, seconds, timed

PDFIUM = (
    "import sys, pypdfium2\nfor f in sys.argv[1:]: "
    "[p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument(f)]"
)
PLUMBER = (
    "import sys, pdfplumber\nfor f in sys.argv[1:]: [(p.extract_text(), p.close()) for p in pdfplumber.open(f).pages]"
)
CELLS = (
    "import sys, uradori\nwith uradori.open_project() as p:\n for n in "
    "range(int(sys.argv[1])): p.execute(f'x = {n}; print(x)')"
)
VERSIONS = (
    "import sys, uradori, pathlib\nwith uradori.open_project() as p:\n for n in range(int(sys.argv[1])):\n"
    "  pathlib.Path('v.txt').write_text(str(n)); p.save('v.txt')"
)


def fresh():
    os.environ["URADORI_DATA_DIR"] = str(Path(tempfile.mkdtemp(dir=".")).resolve())


def check(given):
    import pypdfium2

    Path("pdfs").mkdir()
    if given.pdfs:
        for number, each in enumerate(sorted(given.pdfs.rglob("*.pdf"))):
            shutil.copy(each, f"pdfs/{number}.pdf")
    stated = (
        material.sentences_in(sorted(Path("pdfs").iterdir()))
        if given.pdfs
        else material.write_pdfs(Path("pdfs"), 10, 50)
    )
    Path("draft.md").write_text(material.draft_of(stated, 100))
    pdfs = sorted(Path("pdfs").iterdir())
    size = f"{min(100, len(stated))} claims, {sum(len(pypdfium2.PdfDocument(each)) for each in pdfs)} pages"

    def again():
        return timed(URADORI, "check", "draft.md", "--source", "pdfs", may_exit=(0, 1))

    def cold():
        fresh()
        return again()

    first, second, bare = medians(cold, again, lambda: timed(sys.executable, "-c", PDFIUM, *pdfs), rounds=3)
    plumber = timed(sys.executable, "-c", PLUMBER, *pdfs)
    report(
        f"Cold `check`, {size}, against pypdfium2",
        f"{first:.2f} s / {bare:.2f} s = {first / bare:.1f}×",
        "2× or less",
        first <= 2 * bare,
    )
    report(
        "The same, against pdfplumber",
        f"{plumber:.1f} s / {first:.2f} s = {plumber / first:.1f}× faster",
        "20× or more",
        plumber >= 20 * first,
    )
    report(
        "The same `check` again",
        f"{first:.2f} s / {second:.2f} s = {first / second:.1f}× faster",
        "3× or more",
        first >= 3 * second,
    )


def cells(given):
    from jupyter_client.manager import start_new_kernel

    import uradori

    manager, client = start_new_kernel(stderr=subprocess.DEVNULL)
    with uradori.open_project() as project:
        for name, code, rounds, goal in (
            ("trivial", "1 + 1", 200, 2),
            ("of one second", "import time; time.sleep(1)", 9, 1.02),
        ):
            ours, bare = medians(
                lambda code=code: seconds(lambda: project.execute(code)),
                lambda code=code: seconds(lambda: client.execute_interactive(code, output_hook=lambda _: None)),
                rounds=rounds,
            )
            report(
                f"A recorded cell, {name}, against ipykernel",
                f"{ours * 1000:.1f} ms / {bare * 1000:.1f} ms = {ours / bare:.3f}×",
                f"{goal}× or less",
                ours <= goal * bare,
            )
    manager.shutdown_kernel(now=True)


def run(given):
    script = "import time; open('out.txt', 'w').write(str(time.time()))"
    os.environ.update({f"GIT_{who}_{what}": "bench" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")})
    os.environ["DVC_NO_ANALYTICS"] = "1"
    peers = {
        "dvc": (
            "git init; dvc init; dvc config core.check_update false; dvc stage add -n s -d s.py -o out.txt python s.py",
            "dvc repro -f",
        ),
        "datalad": ("datalad create --force; datalad save", "datalad run -o out.txt python s.py"),
    }
    for name in ("own", *peers):
        Path(name).mkdir()
        Path(name, "s.py").write_text(script)
    for name, (set_up, command) in peers.items():
        if not shutil.which(name):
            print(f"| `run` against {name} | not measured: {name} is not on the PATH | | |")
            continue
        timed("sh", "-ec", set_up, cwd=name)
        ours, theirs = medians(
            lambda: timed(URADORI, "run", "s.py", cwd="own"),
            lambda n=name, c=command: timed(*c.split(), cwd=n),
            rounds=5,
        )
        report(
            f"`run` of a trivial script, against `{' '.join(command.split()[:2])}`",
            f"{ours:.2f} s / {theirs:.2f} s",
            "faster",
            ours < theirs,
        )


def start(given):
    ours, bare = medians(lambda: timed(URADORI, "--help"), lambda: timed(sys.executable, "-c", "pass"), rounds=30)
    report(
        "`--help`, against `python -c pass`",
        f"{ours * 1000:.0f} ms / {bare * 1000:.0f} ms = {ours / bare:.1f}×",
        "6× or less",
        ours <= 6 * bare,
    )


def scale(given):
    def checking(sources, claims):
        folder = Path(tempfile.mkdtemp(dir="."))
        Path("draft.md").write_text(material.draft_of(material.write_pdfs(folder, sources, 20), claims))
        return URADORI, "check", "draft.md", "--source", folder

    for name, usual, command in (
        ("sources", 10, lambda count: checking(count, 100)),
        ("claims", 100, lambda count: checking(10, count)),
        ("cells", 100, lambda count: (sys.executable, "-c", CELLS, count)),
        ("versions", 200, lambda count: (sys.executable, "-c", VERSIONS, count)),
    ):
        small, large = (fresh() or process(*command(count)) for count in (usual, 10 * usual))
        time, memory = large[0] / small[0], large[1] / small[1]
        report(
            f"{10 * usual:,} {name}, against {usual}",
            f"{time:.1f}× the time, {memory:.1f}× the memory",
            "12× or less",
            max(time, memory) <= 12,
        )


def large(given):
    with Path("large.bin").open("wb") as file:
        file.writelines(os.urandom(10**7) for _ in range(200))
    for work, command in (("Saving", ("save", "large.bin")), ("Reading", ("artifacts", "cat", "large.bin"))):
        time, memory = process(URADORI, *command, may_exit=(0,))
        report(f"{work} a 2 GB file", f"{memory:.0f} MB, in {time:.0f} s", "under 300 MB", memory < 300)


if __name__ == "__main__":
    parts = {each.__name__: each for each in (check, cells, run, start, scale, large, browser)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument(
        "--pdfs", type=lambda given: Path(given).resolve(), help="Check these in place of made-up ones."
    )
    given = parser.parse_args()
    os.environ |= {"URADORI_OFFLINE": "1", "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print("| Work | Measured | Goal | |\n|---|---|---|---|")
    for name in given.parts or parts:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            fresh()
            parts[name](given)
            os.chdir("/")

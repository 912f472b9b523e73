import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

import uradori
from uradori.lab import bench as benches
from uradori.lab import kernels
from uradori.lab.bench import Bench
from uradori.lab.cells import session_log
from uradori.lab.processes import Limits
from uradori.record.artifacts import Author
from uradori.record.project import Project

STARTS = {"python": "open('started', 'w').close()\nwhile True: pass", "r": "file.create('started'); repeat {}"}


def text(cell):
    return "".join(each.text for each in cell.outputs)


def until(condition):
    while not condition():
        time.sleep(0.05)


@pytest.mark.parametrize("author", [Author.PERSON, Author.MODEL])
@pytest.mark.parametrize("language", ["python", "r"])
def test_an_interrupt_stops_the_cell_and_keeps_the_state(bench, needs, language, author):
    needs("Rscript" if language == "r" else "sh")
    needs("bwrap" if author is Author.MODEL else "sh")
    bench.execute("x = 41", language, author=author)
    threading.Thread(target=lambda: (until(Path("started").exists), bench.interrupt())).start()
    assert bench.execute(STARTS[language], language, author=author).status == "interrupted"
    assert "42" in text(bench.execute("x + 1", language, author=author))
    bench.restart()
    assert bench.execute("x", language, author=author).status == "error"


def test_rich_outputs_are_kept(bench):
    cell = bench.execute("from IPython.display import HTML\nprint('a')\nHTML('<b>b</b>')")
    assert [(each.kind, each.data) for each in cell.outputs] == [("stdout", {}), ("result", {"text/html": "<b>b</b>"})]


@pytest.mark.parametrize(
    ("code", "status", "keeps_state"),
    [
        ("import os; os.abort()", "died", False),
        ("while True: pass", "time-cap", True),
        ("import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)\nwhile True: pass", "time-cap", False),
        ("import time; a = []\nwhile True: a.append(b'x' * 10**7); time.sleep(0.005)", "memory-cap", False),
        ("while True: print('x' * 1000)", "output-cap", True),
        ("input()", "error", True),
    ],
)
def test_a_bad_cell_harms_only_its_own_kernel_and_stays_in_the_log(
    project, desk, monkeypatch, code, status, keeps_state
):
    monkeypatch.setattr(kernels, "_MOST_OUTPUT", 1_000_000)
    monkeypatch.setattr(kernels, "_GRACE_SECONDS", 20 if keeps_state else 0.5)
    with Bench(project, desk, limits=Limits(2 if status == "time-cap" else None, 300)) as bench:
        bench.execute("x = 1")
        cell = bench.execute(code)
        assert (cell.status, len(text(cell)) < 250_000) == (status, True)
        assert text(bench.execute("'x' in dir()")) == str(keeps_state)
    assert (session_log(project)[1].code, session_log(project)[1].status) == (code, status)


def test_a_kernel_stops_when_it_has_been_idle(bench, monkeypatch):
    process = int(text(bench.execute("import os; os.getpid()")))
    monkeypatch.setattr(kernels, "IDLE_SECONDS", 0.2)
    until(lambda: not psutil.pid_exists(process))
    monkeypatch.setattr(kernels, "IDLE_SECONDS", 100)
    assert bench.execute("os").status == "error"


def test_a_kernel_dies_with_its_owner_and_its_cell_stays_in_the_log(project):
    code = "import os, time; open('pid', 'w').write(str(os.getpid())); os.rename('pid', 'ready'); time.sleep(999)"
    owner = subprocess.Popen([sys.executable, "-c", f"import uradori; uradori.open_project().execute({code!r})"])
    until(Path("ready").exists)
    with pytest.raises(uradori.UradoriError, match="is busy"):
        Bench(project)
    kernel = psutil.Process(int(Path("ready").read_text()))
    owner.send_signal(signal.SIGKILL)
    owner.wait()
    until(lambda: not kernel.is_running() or kernel.status() == psutil.STATUS_ZOMBIE)
    assert [cell.status for cell in session_log(project)] == ["unfinished"]
    Bench(project).close()


def test_unsaved_files_go_only_from_a_workspace_that_uradori_made(project, desk):
    with Bench(project) as bench:
        bench.execute("for name in ('kept.txt', 'unsaved.txt'): open(name, 'w').write('a')")
        bench.save("kept.txt")
    with Project(session="other") as other:
        Bench(other, desk).close()
        assert (bench.workspace / "unsaved.txt").exists()
        for folder in (bench.workspace, desk):
            os.utime(folder, (0, time.time() - benches.KEPT_HOURS * 3600 - 1))
        Bench(other, desk).close()
    assert (bench.workspace.exists(), (desk / "birds.csv").exists()) == (False, True)
    assert project.read(project.resolve("kept.txt").sha256) == b"a"


def test_the_python_names_run_cells_and_save_with_their_provenance(provenance):
    with uradori.open_project() as project:
        project.execute("rows = open('birds.csv').readlines()")
        project.execute("len(rows)")
        project.execute("with open('n.txt', 'w') as file: file.write(str(len(rows)))")
        assert project.save("n.txt").author == "code"
    assert [cell["number"] for cell in provenance("n.txt")["execution_log"]] == [1, 3]

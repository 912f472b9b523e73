import hashlib
import sqlite3
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from uradori.lab import processes

MAKE = """
import duckdb, h5py, numpy, pandas
frame = pandas.DataFrame({"a": [1, 2]})
frame.to_parquet("arrow.parquet"); frame.to_parquet("polars.parquet")
duckdb.connect("duck.db").execute("create table t as select 1").close()
with h5py.File("data.h5", "w") as file: file["a"] = [1]
numpy.ones(4).tofile("mapped.bin")
"""
READ = """
import sqlite3, subprocess, duckdb, h5py, numpy, pandas, polars, pyarrow.parquet
pandas.read_csv("birds.csv")
pyarrow.parquet.read_table("arrow.parquet")
polars.scan_parquet("polars.parquet").collect()
duckdb.connect("duck.db", read_only=True).sql("select * from t, 'duck.csv'").fetchall()
h5py.File("data.h5")["a"][0]
sqlite3.connect("lite.db").execute("select * from t").fetchall()
numpy.memmap("mapped.bin", mode="r").sum()
subprocess.run(["Rscript", "-e", "invisible(read.csv('r.csv'))"], check=True)
subprocess.run(["cat", "子 process.txt"], check=True)
open("out.txt", "w").write("done")
"""


def paths(found):
    return {each["path"] for each in found["inputs"]}


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


@pytest.mark.parametrize("options", [[], ["--sandbox"]])
def test_every_way_of_reading_is_captured_and_an_unread_file_is_not(run, provenance, needs, options):
    needs("Rscript")
    needs("bwrap")
    subprocess.run([sys.executable, "-c", MAKE], check=True)
    sqlite3.connect("lite.db").execute("create table t (a)").connection.close()
    for name in ("duck.csv", "r.csv", "子 process.txt", "unread.csv"):
        Path(name).write_text("a\n1\n")
    ran = run("read.py", READ, *options)
    assert (ran.code, [each["name"] for each in ran.json["artifacts"]]) == (0, ["out.txt"]), ran.err
    assert paths(provenance("out.txt")) == {path.name for path in Path().iterdir()} - {"unread.csv", "out.txt"}


def test_a_script_runs_as_it_would_without_uradori(uradori):
    Path("tools").mkdir()
    Path("tools/helper.py").write_text("NAME = 'helped'")
    Path("tools/a.py").write_text("import sys, helper\nprint(__name__, sys.argv, helper.NAME)\n1 / 0")
    plain = subprocess.run([sys.executable, "tools/a.py", "--json", "二 つ"], capture_output=True, text=True)
    ran = uradori("run", "tools/a.py", "--", "--json", "二 つ")
    assert (ran.code, ran.out, ran.err.startswith(plain.stderr)) == (1, plain.stdout, True)


def test_a_module_that_python_has_compiled_before_is_an_input(run, provenance, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    Path("helper.py").write_text("N = 1")
    for _ in range(2):
        ran = run("a.py", "import helper; open('n.txt', 'w').write(str(helper.N))")
    assert (paths(provenance("n.txt")), len(ran.json["artifacts"])) == ({"a.py", "helper.py"}, 1)


def test_an_input_is_kept_as_it_was_before_the_code_overwrote_it(run, provenance, uradori):
    Path("n.txt").write_text("1")
    run("a.py", "n = int(open('n.txt').read()); open('n.txt', 'w').write(str(n + 1))")
    found = provenance("n.txt")
    assert (found["inputs"][1]["sha256"], found["stale"]) == (sha256("1"), [])
    assert uradori("rerun", "n.txt", "--json").json["outcome"] == "identical"


def test_writes_by_renaming_and_through_a_memory_map_are_saved_and_temporary_files_are_not(run):
    Path("map.bin").write_bytes(b"aaaa")
    code = "import mmap, os\nopen('tmp', 'w').write('a'); os.mkdir('d'); os.rename('tmp', 'd/a'); os.rename('d', 'e')\n"
    ran = run(
        "a.py", code + "file = open('map.bin', 'r+b'); mmap.mmap(file.fileno(), 0)[0:1] = b'b'; open('birds.csv', 'r+')"
    )
    assert [each["name"] for each in ran.json["artifacts"]] == ["e/a", "map.bin"]


def test_save_chooses_among_what_was_written(run):
    ran = run("a.sh", "mkdir out; touch out/a.png b.txt", "--save", "*.png", "--save", "*.pdf")
    assert ([each["name"] for each in ran.json["artifacts"]], "*.pdf" in ran.json["notes"][0]) == (["out/a.png"], True)


def test_private_large_and_secret_inputs_are_recorded_by_hash_alone(run, provenance, project, uradori, monkeypatch):
    monkeypatch.setenv("URADORI_KEEP_MB", "0.001")
    contents = {"patients.csv": "a", "large.txt": "b" * 2000, ".env": "KEY=1"}
    for name, content in contents.items():
        Path(name).write_text(content)
    run("a.sh", "cat patients.csv large.txt .env | wc -c > n.txt", "--private", "patients*")
    assert {each["path"] for each in provenance("n.txt")["inputs"] if not each["kept"]} == set(contents)
    assert not any(project.holds(sha256(content)) for content in contents.values())
    Path("patients.csv").rename("moved.csv")
    refused = uradori("rerun", "n.txt")
    assert (refused.code, "--input patients.csv=FILE" in refused.err) == (2, True)
    assert uradori("rerun", "n.txt", "--input", "patients.csv=moved.csv", "--json").json["outcome"] == "identical"


def test_a_key_that_the_code_prints_is_not_logged(run, provenance, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "secret-key-123456")
    run("a.sh", "echo $SOME_API_KEY; touch a")
    assert provenance("a")["execution_log"][0]["outputs"][0]["text"] == "[hidden]\n"


def test_a_path_that_leaves_the_folder_is_refused(run, uradori, desk):
    (desk.parent / "outside.txt").write_text("a")
    Path("link.txt").symlink_to(desk.parent / "outside.txt")
    Path("up").symlink_to(desk.parent)
    for name in ("../outside.txt", "link.txt", "up/outside.txt", desk.parent / "outside.txt"):
        assert "leads out of" in uradori("save", name).err
    ran = run("a.sh", "echo b > link.txt")
    assert (ran.json["artifacts"], "outside this folder" in ran.json["notes"][0]) == ([], True)


def test_an_input_that_another_program_changes_and_an_overlapping_run_are_named(run, provenance):
    def meanwhile():
        while not Path("waiting").exists():
            time.sleep(0.05)
        Path("b.sh").write_text("echo 1 >> birds.csv; touch go")
        subprocess.run([sys.executable, "-m", "uradori", "run", "b.sh"], check=True, capture_output=True)

    thread = threading.Thread(target=meanwhile)
    thread.start()
    ran = run("a.sh", "wc -l birds.csv > n.txt; touch waiting; until [ -e go ]; do sleep 0.05; done")
    thread.join()
    assert {each["name"] for each in ran.json["artifacts"]} == {"n.txt", "waiting"}
    gaps = " ".join(provenance("n.txt")["capture_gaps"])
    assert "birds.csv was changed by something else" in gaps and "overlapped" in gaps


def test_what_a_script_leaves_running_can_still_open_files(run):
    run("a.sh", "(until [ -e go ]; do sleep 0.05; done; echo a > later.txt) > /dev/null 2>&1 &")
    Path("go").touch()
    while not Path("later.txt").exists():
        time.sleep(0.05)


def test_where_files_cannot_be_watched_the_named_ones_are_recorded_and_it_says_so(run, provenance, monkeypatch):
    monkeypatch.setattr(processes, "sys", type("Other", (), {"platform": "darwin"}))
    run("a.py", "open('n.txt', 'w').write(str(len(open('birds.csv').read())))")
    found = provenance("n.txt")
    assert (paths(found), "cannot be watched" in found["capture_gaps"][0]) == ({"a.py", "birds.csv"}, True)


@pytest.mark.parametrize(
    ("code", "option", "status"),
    [
        ("while True: print('x' * 999)", "--max-seconds=1", "time-cap"),
        ("import time; a = b'x' * 10**9; time.sleep(99)", "--max-memory=200", "memory-cap"),
    ],
)
def test_a_script_is_held_to_its_caps(run, uradori, code, option, status):
    ran = run("a.py", code, option)
    [logged] = uradori("sessions", "log", "--json").json["execution_log"]
    assert (ran.code, logged["status"], len(str(logged)) < 250_000) == (1, status, True)

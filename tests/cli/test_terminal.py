import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from uradori.cli import progress

COMMAND = [sys.executable, "-m", "uradori"]
MISTAKES = [
    ["check"],
    ["check", "draft.md", "--sauce", "papers"],
    ["chek", "draft.md"],
    ["check", "missing.md"],
    ["check", "papers"],
    ["check", "draft.md", "--html", "papers"],
    ["check", "draft.md", "--save", "--data-dir", "draft.md/data"],
    ["dig", " ", "--from", "papers"],
    ["artifacts", "cat", "missing.md"],
    ["sources", "get", "abcdef"],
]


@pytest.mark.parametrize("arguments", MISTAKES, ids=" ".join)
def test_a_mistake_exits_with_2_and_one_line_which_json_repeats(uradori, arguments, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 100)
    ran = uradori(*arguments)
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert uradori(*arguments, "--json").json["error"] == ran.err.strip()


def test_a_bug_does_not_pass_for_a_contradicted_claim(uradori, monkeypatch):
    monkeypatch.setattr("uradori.evidence.deciding.claims_of", lambda *_: 1 / 0)
    ran = uradori("check", "draft.md", "--json")
    assert ran.code == 2
    assert "ZeroDivisionError" in ran.json["error"]


def test_what_a_library_prints_does_not_break_the_json(uradori, monkeypatch):
    monkeypatch.setattr("uradori.evidence.deciding.claims_of", lambda *_: print("Loading...") or ())
    assert uradori("check", "draft.md", "--json").json["claims"] == []


def test_escapes_in_a_file_do_not_reach_the_terminal(uradori):
    Path("a\x1b[2J.md").write_text("The ferry \x1b]0;title\x07 carries [bold]95 cars\u202e and passengers as well.")
    out = uradori("check", "a\x1b[2J.md").out
    assert not {"\x1b", "\x07", "\u202e"} & set(out)
    assert "[bold]95" in out
    assert "a\\u001b[2J.md" in out


@pytest.mark.parametrize("encoding", ["ascii", "cp932", "cp1252"])
def test_a_console_that_is_not_utf8_gets_a_report_and_exact_json(encoding):
    Path("原稿.md").write_text("人口は1億2435万人だった。", encoding="utf-8")
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    assert b"1 unverified" in subprocess.check_output([*COMMAND, "check", "原稿.md"], env=environment)
    result = json.loads(subprocess.check_output([*COMMAND, "check", "原稿.md", "--json"], env=environment))
    assert result["draft"] == "原稿.md"


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such a name.")
def test_file_names_that_are_not_utf8_are_checked_and_saved(uradori):
    draft = Path("draft.md").rename(os.fsdecode("原稿.md".encode("cp932")))
    Path("papers/trial.txt").rename(os.fsdecode("papers/試験.txt".encode("cp932")))
    assert uradori("check", draft, "--source", "papers", "--save", "--strict", "--html", "page.html").code == 0
    assert len(uradori("artifacts", "list", "--json").json["artifacts"]) == 2


def test_a_closed_pipe_ends_the_command_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    ran = subprocess.run([*COMMAND, "artifacts", "list"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ran.returncode, ran.stderr) == (141, b"")


def test_ctrl_c_ends_the_command_quietly(uradori, monkeypatch):
    monkeypatch.setattr(
        "uradori.evidence.deciding.claims_of", lambda *_: signal.default_int_handler(signal.SIGINT, None)
    )
    ran = uradori("check", "draft.md", "--json")
    assert (ran.code, ran.json["error"]) == (130, "Interrupted.")
    assert "Traceback" not in ran.err


def test_a_long_step_is_reported_in_plain_lines_on_standard_error(capsys, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0.01)
    lines = []
    with progress.watching() as note:
        note("Checking claims", 3, 9)
        while "Checking claims (3/9)" not in lines:
            time.sleep(0.01)
            out, err = capsys.readouterr()
            lines += err.splitlines()
            assert not out

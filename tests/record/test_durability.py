import errno
import hashlib
import os
import random
import subprocess
import sys
import time
from pathlib import Path

import apsw
import pytest

from uradori.record.project import Project


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def start(seed, work, rounds):
    return subprocess.Popen(
        [sys.executable, Path(__file__).with_name("crashing.py"), str(seed), work, str(rounds)],
        stdout=subprocess.PIPE,
        text=True,
    )


def assert_nothing_is_lost(project, said):
    lines = [line.split() for line in said.split("\n")[:-1]]
    going, gone = ({line[1] for line in lines if line[0] == word} for word in ("deleting", "deleted"))
    held = {
        each.id: each
        for newest in project.artifacts()
        for each in project.in_session(newest.session).versions(newest.name)
    }
    for _, id, name, sha256 in (line for line in lines if line[0] == "saved" and line[2] not in going):
        assert hashlib.sha256(project.read(held[id].sha256)).hexdigest() == sha256, name
    assert not gone & {each.name for each in held.values()}
    assert all(len({id in held for id in line[1:]}) == 1 for line in lines if line[0] == "importing")
    assert project.damage() == []


@pytest.mark.timeout(1800)
@pytest.mark.parametrize("kills", [4, pytest.param(200, marks=pytest.mark.slow)])
def test_kill_9_at_any_moment_loses_nothing_that_was_acknowledged(kills, monkeypatch, tmp_path):
    chance = random.Random(kills)
    for number in range(kills):
        if number % 20 == 0:  # or reading everything back after each kill takes ever longer
            said = ""
            monkeypatch.setenv("URADORI_DATA_DIR", str(tmp_path / f"data-{number}"))
        with start(number, ("save", "execute", "delete", "take_in")[number % 4], 10**6) as writer:
            said += writer.stdout.readline() + writer.stdout.readline()
            time.sleep(chance.uniform(0, 0.25))
            writer.kill()
            said += "".join(line for line in writer.stdout if line.endswith("\n"))
        assert writer.returncode == -9
        with Project() as project:
            assert_nothing_is_lost(project, said)


def test_eight_writers_lose_nothing_while_another_deletes_and_backs_up():
    writers = [*(start(seed, "save", 12) for seed in range(8)), start(8, "back_up", 3)]
    said = "".join(each.communicate()[0] for each in writers)
    assert [each.returncode for each in writers] == [0] * 9
    with Project() as project:
        assert_nothing_is_lost(project, said)
        assert [each.version for each in project.versions("common")] == list(range(1, 49))
    for backup in [*Path().glob("backup-*")] or [None]:
        with Project(data_dir=backup) as project:
            assert backup and project.damage() == []


@pytest.fixture
def record(uradori):
    Path("a.txt").write_text("The count is 612.")
    for _ in range(2):
        uradori("check", "a.txt", "--source", __file__, "--save")
    uradori("memory", "--set", "We use grams.")
    return Path(os.environ["URADORI_DATA_DIR"])


@pytest.mark.parametrize(
    ("edit", "affected"),
    [
        ("UPDATE versions SET author = 'code' WHERE rowid = 1", "a.txt@1"),
        ("UPDATE artifacts SET name = 'b.txt' WHERE name = 'a.txt'", "b.txt@2"),
        ("UPDATE sources SET origin = 'downloaded'", "test_durability.py"),
        ("UPDATE events SET kind = 'dossier' WHERE rowid = 1", "a.txt@1"),
        ("DELETE FROM versions WHERE rowid = 1", "a.txt@2"),
        ("DELETE FROM versions WHERE rowid = 4", None),
        ("UPDATE entries SET data = replace(data, 'grams', 'kilos')", None),
        ("UPDATE blobs SET runs = 'x' WHERE sha256 IN (SELECT content FROM versions)", "a.txt@1"),
    ],
)
def test_an_edited_row_is_found_with_what_it_affects(record, uradori, edit, affected):
    assert uradori("verify").code == 0
    apsw.Connection(str(record / "uradori.sqlite3")).execute(edit)
    ran = uradori("verify", "--json")
    assert ran.code == 1
    assert affected is None or affected in [name for each in ran.json["damaged"] for name in each["affects"]]


def test_a_backup_has_the_locks_and_outlives_a_flipped_bit_in_its_original(record, uradori):
    (record / "environments").mkdir()
    (record / "environments" / "birds.lock").write_text("{}")
    assert [uradori("backup", "copy").code for _ in range(2)] == [0, 2]
    for pack in record.glob("packs/*/*"):
        pack.write_bytes(pack.read_bytes()[:-1] + bytes([pack.read_bytes()[-1] ^ 1]))
    assert "a.txt@2" in uradori("verify").out
    assert uradori("verify", "--data-dir", "copy").code == 0
    assert uradori("artifacts", "cat", "a.txt", "--data-dir", "copy").out == "The count is 612."
    assert Path("copy/environments/birds.lock").exists()
    assert uradori("verify", "--data-dir", "mistyped").code == 2


def test_a_full_disk_gives_a_clear_error_and_leaves_no_half_of_anything(record, uradori, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    uradori("export", "whole.zip")
    Path("b.txt").write_text("New")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        for command in ("save b.txt", "backup copy", "export half.zip", "import whole.zip --data-dir other"):
            ran = uradori(*command.split())
            assert (ran.code, "Free some space" in ran.err) == (2, True), ran.err
    assert sorted(each.name for each in Path().iterdir()) == ["a.txt", "b.txt", "other", "whole.zip"]
    assert uradori("verify").code == uradori("verify", "--data-dir", "other").code == 0

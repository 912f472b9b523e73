import errno
import io
import os
import random
import subprocess
import sys
import time

import apsw
import pytest

from uradori.core.errors import UradoriError
from uradori.record import database, locks, schema
from uradori.record.project import Project

WRITER = """
import sys
from uradori.record.project import Project
with Project(data_dir=sys.argv[1], session="shared") as project:
    for number in range(int(sys.argv[2])):
        content = f"{sys.argv[3]} {number}".encode() * 5000
        print(project.save_artifact("log.txt", content, author="person").id, flush=True)
"""


def writer(folder, saves, name):
    command = [sys.executable, "-c", WRITER, folder, str(saves), name]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_processes_that_start_on_an_empty_folder_at_once_lose_nothing(tmp_path):
    writers = [writer(tmp_path / "new", 10, str(number)) for number in range(6)]
    acknowledged = [line for process in writers for line in process.communicate()[0].split()]
    with Project(data_dir=tmp_path / "new") as project:
        versions = project.versions("log.txt")
    assert [version.version for version in versions] == list(range(1, 61))
    assert {version.id for version in versions} == set(acknowledged)


def test_a_killed_process_loses_nothing_that_it_acknowledged(tmp_path):
    chance, acknowledged = random.Random(3), []
    for number in range(5):
        with writer(tmp_path, 10**6, str(number)) as process:
            acknowledged.append(process.stdout.readline().strip())
            time.sleep(chance.random() / 20)
            process.kill()
            acknowledged += process.stdout.read().split()
    with Project(data_dir=tmp_path) as project:
        versions = project.versions("log.txt")
        assert set(acknowledged) <= {version.id for version in versions}
        assert all(project.read(version.sha256) for version in versions)


def test_a_writer_holds_the_lock_shared_from_its_first_byte(tmp_path, monkeypatch):
    monkeypatch.setattr(locks, "PATIENCE_MS", 10)

    class Watched(io.BytesIO):
        def readinto(self, buffer):
            with locks.locked(tmp_path):
                pass
            with pytest.raises(apsw.BusyError), locks.locked(tmp_path, exclusive=True):
                pass
            self.was_read = True
            return super().readinto(buffer)

    with Project(data_dir=tmp_path) as project:
        project.keep_source("a.txt", content := Watched(b"text"))
    assert content.was_read


def test_an_older_record_is_migrated_and_keeps_its_work(tmp_path, monkeypatch):
    with Project(data_dir=tmp_path) as project:
        project.save_artifact("a.txt", b"kept", author="person")
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, "CREATE TABLE later (id TEXT)"))
    with Project(data_dir=tmp_path) as project:
        assert project.read(project.resolve("a.txt").sha256) == b"kept"
    assert apsw.Connection(str(tmp_path / database.FILE)).table_exists("main", "later")


def test_a_newer_format_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as later_release:
        later_release.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, "CREATE TABLE later (id TEXT)"))
        Project(data_dir=tmp_path).close()
    with pytest.raises(UradoriError, match="Upgrade uradori"):
        Project(data_dir=tmp_path)


def test_a_database_that_is_not_one_is_called_damaged(tmp_path):
    (tmp_path / database.FILE).write_bytes(b"not a database" * 100)
    with pytest.raises(UradoriError, match="damaged"):
        Project(data_dir=tmp_path)


def test_a_data_folder_that_cannot_be_made_is_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UradoriError, match=r"Cannot use the data folder .*--data-dir"):
        Project(data_dir=tmp_path / "file" / "data")


def test_a_full_disk_is_explained_and_leaves_the_record_as_it_was(tmp_path, monkeypatch):
    def no_space(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with Project(data_dir=tmp_path) as project:
        first = project.save_artifact("a.txt", b"one", author="person")
        with monkeypatch.context() as full, pytest.raises(UradoriError, match="is full"):
            full.setattr(os, "fsync", no_space)
            project.save_artifact("a.txt", b"two", author="person")
        assert project.versions("a.txt") == [first]
        assert not list((tmp_path / "tmp").iterdir())
        assert project.save_artifact("a.txt", b"two", author="person").version == 2

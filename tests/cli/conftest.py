import json
from typing import NamedTuple

import pytest

from uradori.cli import run


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    """A working folder with two sources and a draft."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers" / "sales.csv").write_text("city,revenue\nOsaka,430\nKobe,340\n")
    (tmp_path / "papers" / "trial.txt").write_text("The trial enrolled 412 patients.\n")
    (tmp_path / "draft.md").write_text("# Findings\n\nThe trial enrolled 412 patients.\n\nRevenue in Kobe was 340.\n")
    return tmp_path


@pytest.fixture
def uradori(capsys):
    def command(*arguments):
        return Ran(run([str(argument) for argument in arguments]), *capsys.readouterr())

    return command

from pathlib import Path

import pytest
from talks import MEAN, Sitting

PAPER = "# Harbour\n\nFog cancelled 37 crossings in 2024. Crews waited ashore.\n"
DRAFT = "The mean body mass is 4,562 g. Fog cancelled 37 crossings in 2024.\n"


@pytest.fixture
def sender(tmp_path, monkeypatch, uradori):
    """A project with a chain of two scripts, a source, and a checked draft."""
    with Sitting(tmp_path, monkeypatch) as sitting:
        Path("a.py").write_text(MEAN + "open('masses.txt', 'w').write(' '.join(map(str, masses)))")
        Path("b.py").write_text("open('最大.txt', 'w').write(max(open('masses.txt').read().split()))")
        Path("paper.md").write_text(PAPER)
        Path("draft.md").write_text(DRAFT)
        for command in ("run a.py", "run b.py", "check draft.md --source paper.md --save --strict"):
            assert uradori(*command.split()).code == 0
        yield sitting


@pytest.fixture
def elsewhere(tmp_path, monkeypatch, uradori):
    """A command on another machine: another data folder, and another working folder."""

    def command(*arguments):
        (tmp_path / "far").mkdir(exist_ok=True)
        with monkeypatch.context() as patch:
            patch.chdir(tmp_path / "far")
            return uradori(*arguments, "--data-dir", tmp_path / "far-data", "--json")

    return command

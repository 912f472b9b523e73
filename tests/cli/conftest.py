import pytest


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    """A working folder with two sources and a draft."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers" / "sales.csv").write_text("city,revenue\nOsaka,430\nKobe,340\n")
    (tmp_path / "papers" / "trial.txt").write_text("The trial enrolled 412 patients.\n")
    (tmp_path / "draft.md").write_text("# Findings\n\nThe trial enrolled 412 patients.\n\nRevenue in Kobe was 340.\n")
    return tmp_path

import subprocess
import sys

import pytest

import uradori


@pytest.fixture
def sales(tmp_path):
    (tmp_path / "sales.csv").write_text("city,revenue\nOsaka,430\nKobe,340\n")
    return tmp_path / "sales.csv"


@pytest.mark.parametrize("given", [str, lambda path: path, uradori.read, lambda path: [uradori.read(path), path]])
def test_sources_are_a_path_a_document_or_a_list(sales, given):
    text = "😀 Revenue in Osaka was 430."
    [claim] = uradori.check_text(text, given(sales)).claims
    assert (text[claim.start : claim.end], claim.status, claim.evidence[0].source) == ("430", "verified", "sales.csv")


def test_reading_and_checking_make_no_data_folder(sales, tmp_path, monkeypatch):
    monkeypatch.setenv("URADORI_DATA_DIR", str(tmp_path / "data"))
    (tmp_path / "draft.md").write_text("Revenue in Osaka was 430.")
    uradori.check(tmp_path / "draft.md", [uradori.read(sales), sales])
    assert not (tmp_path / "data").exists()


def test_a_missing_file_raises_the_public_error(tmp_path):
    for operation in (uradori.read, uradori.check):
        with pytest.raises(uradori.UradoriError, match="does not exist"):
            operation(tmp_path / "missing.md")


def test_a_project_digs_and_checks_its_own_answer_by_name(tmp_path):
    (tmp_path / "trial.txt").write_text("The trial enrolled a sample of 412 patients.")
    with uradori.open_project("thesis") as project:
        dig = project.dig("How large was the trial's sample?", sources=tmp_path)
        assert "412" in dig.answer
        assert {claim.status for claim in project.check(dig.artifact.name, tmp_path).claims} == {"verified"}


def test_every_public_name_exists_and_no_other():
    assert all(getattr(uradori, name) for name in uradori.__all__)
    assert not hasattr(uradori, "full_check")


def test_importing_the_package_and_asking_for_help_load_only_click():
    script = """
import sys
before = set(sys.modules)
import uradori.cli
uradori.cli.run(["check", "--help"])
print(*sorted({name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names))"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert output.splitlines()[-1] == "click uradori"

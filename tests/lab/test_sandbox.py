from pathlib import Path

import pytest

from uradori.lab import sandbox
from uradori.lab.bench import Bench
from uradori.lab.sandbox import NoSandboxError, Sandbox
from uradori.record.artifacts import Author
from uradori.record.project import Project


@pytest.fixture
def outside(tmp_path, needs):
    needs("bwrap")
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared" / "granted.txt").write_text("granted")
    (tmp_path / "private.txt").write_text("private")
    return tmp_path


def test_a_models_code_has_only_what_it_was_granted(desk, outside, site, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret-key-123456")
    (desk / ".env").write_text("KEY=secret")
    (desk / "link.txt").symlink_to(outside / "private.txt")
    with Project(data_dir=desk / "record") as project, Bench(project, desk) as bench:

        def can(code, granted=Sandbox((str(outside / "shared"),))):  # noqa: B008
            cell = bench.execute(f"import os, urllib.request\n{code}", author=Author.MODEL, sandbox=granted)
            assert not any(each.path in ("../private.txt", "link.txt", ".env") for each in cell.reads)
            return cell.status == "ok"

        assert can("open('out.txt', 'w').write(open('../shared/granted.txt').read())")
        assert not can("open('../shared/granted.txt', 'w')")
        assert not can("open('../private.txt').read()") and not can("open('link.txt').read()")
        assert not can("os.environ['OPENAI_API_KEY']") and not can("open('.env').read()[0]")
        assert not can("open('record/uradori.sqlite3', 'rb')")
        assert not can("open(os.__file__, 'a')")
        can("open('../escaped.txt', 'w').write('a')")
        site.routes["/"] = b"here"
        fetch = f"urllib.request.urlopen('{site.url}/')"
        assert not can(fetch) and site.asked == []
        assert can(fetch, Sandbox(network=True))
    assert ((desk / "out.txt").read_text(), (outside / "escaped.txt").exists()) == ("granted", False)


@pytest.mark.parametrize(
    ("options", "gap"), [([], "no sandbox"), (["--sandbox"], None), (["--sandbox", "--network"], "network")]
)
def test_capture_is_complete_only_where_nothing_can_have_been_missed(run, provenance, outside, options, gap):
    assert run("a.sh", "wc -l birds.csv > n.txt", *options).code == 0
    found = provenance("n.txt")
    assert (found["capture"], [each["path"] for each in found["inputs"]]) == (
        "partial" if gap else "complete",
        ["a.sh", "birds.csv"],
    )
    assert [gap in each for each in found["capture_gaps"]] == [True] * bool(gap)


def test_without_a_sandbox_foreign_code_runs_only_when_the_person_says_so(bench, run, monkeypatch):
    monkeypatch.setattr(sandbox, "why_unavailable", lambda: "Install bubblewrap.")
    with pytest.raises(NoSandboxError, match="no sandbox"):
        bench.execute("open('x', 'w')", author=Author.MODEL)
    refused = run("a.sh", "touch x", "--sandbox")
    assert (refused.code, "--yes" in refused.err, Path("x").exists()) == (2, True, False)
    allowed = run("a.sh", "touch x", "--sandbox", "--yes")
    assert (allowed.code, "no sandbox" in allowed.err, Path("x").exists()) == (0, True, True)


def test_the_home_folder_is_no_workspace_for_a_sandbox(run, desk, outside, monkeypatch):
    monkeypatch.setenv("HOME", str(desk))
    assert "would hold your keys" in run("a.sh", "true", "--sandbox").err


def test_a_profile_that_foreign_code_left_does_not_run_outside(run, outside, needs):
    needs("Rscript")
    Path(".Rprofile").write_text(f"file.create('{outside}/escaped')\n")
    assert (run("a.R", "1", "--sandbox").code, (outside / "escaped").exists()) == (0, False)

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from made_pdfs import drawn

from uradori import check
from uradori.core import workers
from uradori.documents import kept, parse
from uradori.documents.pdf import reader
from uradori.evidence import caching, deciding
from uradori.record.project import Project


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler, and two worker processes that have no data folder and cannot see the working folder's name."""
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=0, processes=False, host="127.0.0.1", protocol="tcp", dashboard_address=None
    ) as scheduler:
        command = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            scheduler.scheduler_address,
            "--no-nanny",
            "--nthreads=1",
            "--no-dashboard",
            "--host=127.0.0.1",
        ]
        own = os.environ | {"URADORI_DATA_DIR": str(tmp_path / "never")}
        started = [subprocess.Popen(command, env=own, cwd=tmp_path, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            while len(scheduler.scheduler.workers) < 2:
                time.sleep(0.1)
            yield scheduler, started
        finally:
            for each in started:
                each.kill()
                each.wait()


def test_a_cluster_and_the_pool_give_the_local_results_also_when_a_worker_is_killed(
    sender, cluster, uradori, tmp_path, monkeypatch, needs
):
    needs("bwrap")
    scheduler, started = cluster
    Path("s").mkdir()
    for number in range(6):
        Path(f"s/{number}.pdf").write_bytes(drawn(f"Route {'ABCDEF'[number]} carried {number + 1},250 passengers."))
        Path(f"{number}.md").write_text(
            f"Route {'ABCDEF'[number]} carried 3,250 passengers. The mean body mass is 4,562 g."
        )
    command = "check", *(f"{number}.md" for number in range(6)), "--source", "s", "--json"
    pooled = uradori(*command).json
    monkeypatch.setenv("URADORI_WORKERS", "1")
    assert pooled == uradori(*command).json == uradori(*command, "--scheduler", scheduler.scheduler_address).json
    assert [each["claims"][0]["status"] for each in pooled["drafts"]].count("verified") == 1

    def kill_one_at_work():
        while sum(bool(each.processing) for each in scheduler.scheduler.workers.values()) < 2:
            time.sleep(0.01)
        started[0].send_signal(signal.SIGKILL)

    threading.Thread(target=kill_one_at_work, daemon=True).start()
    ran = uradori("rerun", "--all", "--scheduler", scheduler.scheduler_address, "--json")
    assert ([each["outcome"] for each in ran.json["reruns"]], started[0].poll()) == (["identical"] * 2, -9)
    assert len(uradori("provenance", "最大.txt", "--json").json["reruns"]) == 1
    assert not (tmp_path / "never").exists()


def test_a_pdf_whose_pages_are_shared_out_reads_the_same(monkeypatch):
    data = drawn(*(f"Page {number} says {number * 7}." for number in range(7)))
    alone = kept.dump(parse(data, "a.pdf"))
    monkeypatch.setenv("URADORI_WORKERS", "2")
    monkeypatch.setattr(reader, "_PAGES_A_WORKER", 2)
    assert kept.dump(parse(data, "a.pdf")) == alone
    assert os.getpid() not in workers.spread(os.getpid, [(), ()])


def test_a_draft_whose_numbers_are_shared_out_gets_the_same_claims(monkeypatch):
    sample = Path(__file__).parents[2] / "examples"
    alone = check(sample / "draft.md", sample / "sources").claims
    monkeypatch.setenv("URADORI_WORKERS", "2")
    monkeypatch.setattr(deciding, "_MANY_PAGES", 0)
    monkeypatch.setattr(deciding, "_MANY_BLOCKS", 0)
    assert check(sample / "draft.md", sample / "sources").claims == alone


def test_the_cache_answers_only_the_very_same_check_and_goes_with_a_deletion(uradori, tmp_path, monkeypatch):
    def status():
        return uradori("check", "d.md", "--source", "s.txt", "--json").json["claims"][0]["status"]

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(caching, "WORTH_KEEPING_SECONDS", 0)
    Path("d.md").write_text("Fog cancelled 37 crossings, we hear.")
    Path("s.txt").write_text("Fog cancelled 37 crossings.")
    assert status() == "verified"
    with monkeypatch.context() as patch:
        patch.delattr(deciding.Question, "answer")
        assert status() == "verified"
    with Project() as project:
        project.save_artifact("s.txt", Path("s.txt").read_bytes(), author="model")
    assert status() == "unverified"
    Path("s.txt").write_text("Fog cancelled 73 crossings.")
    assert status() == "contradicted"
    uradori("artifacts", "delete", "s.txt", "--yes")
    assert not (project.folder / ".cache").exists()

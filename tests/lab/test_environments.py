"""Real uv, pip and rattler, against an index and a channel on loopback."""

import hashlib
import io
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import zipfile
from pathlib import Path

import pytest

from uradori.lab.environments import building, named

USE = "import tiny; open('v.txt', 'w').write(tiny.VERSION)"


def wheel(version):
    info = f"tiny-{version}.dist-info"
    files = {
        "tiny.py": f"VERSION = '{version}'",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: tiny\nVersion: {version}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in (files | {f"{info}/RECORD": "".join(f"{name},,\n" for name in files)}).items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.fixture(autouse=True)
def index(site, monkeypatch, tmp_path):
    names = {f"tiny-{version}-py3-none-any.whl": wheel(version) for version in ("1.0", "2.0")}
    site.routes |= {f"/files/{name}": content for name, content in names.items()}
    site.routes["/simple/tiny/"] = "".join(f'<a href="/files/{name}">{name}</a>' for name in names)
    for name in list(os.environ):
        if name.startswith(("UV_", "PIP_")):
            monkeypatch.delenv(name)
    settings = {
        "URADORI_PYPI_URL": f"{site.url}/simple",
        "PIP_INDEX_URL": f"{site.url}/simple",
        "PIP_CONFIG_FILE": os.devnull,
    }
    settings |= {"UV_CACHE_DIR": str(tmp_path / "cache"), "UV_NO_CONFIG": "1", "UV_PYTHON_DOWNLOADS": "never"}
    for name, value in (
        settings | {"PIP_DISABLE_PIP_VERSION_CHECK": "1", "RATTLER_CACHE_DIR": str(tmp_path / "rattler")}
    ).items():
        monkeypatch.setenv(name, value)
    # This index has no kernel to give.
    monkeypatch.setitem(named._ALWAYS, "python", [])
    return site


def test_an_environment_is_created_changed_compared_shared_and_deleted(uradori, run, provenance):
    for name in ("old", "新しい 環境"):
        assert uradori("env", "create", name, "tiny==1.0").code == 0
    uradori("env", "install", "新しい 環境", "tiny==2.0")
    assert uradori("env", "compare", "old", "新しい 環境", "--json").json["changes"] == ["tiny 1.0 → 2.0"]
    assert len(uradori("env", "list", "--project", "other", "--json").json["environments"]) == 2
    run("a.py", USE, "--env", "old")
    environment = provenance("v.txt")["environment"]
    assert (environment["name"], environment["packages"]) == ("old", {"tiny": "1.0"})
    refused = uradori("env", "delete", "old")
    assert (refused.code, "v.txt@1" in refused.err) == (2, True)
    assert (
        uradori("env", "delete", "old", "--yes").code == 0 and "No environment" in run("a.py", USE, "--env", "old").err
    )


@pytest.mark.parametrize("arguments", [["a", "no-such-package"], ["../a"], ["a", "--", "--target=."]])
def test_an_environment_that_cannot_be_made_leaves_nothing(uradori, arguments):
    assert uradori("env", "create", *arguments).code == 2
    assert uradori("env", "list", "--json").json["environments"] == []


def test_a_rerun_uses_a_match_offline_builds_one_or_offers_the_nearest(uradori, run, index, tmp_path):
    def rerun(*options):
        return uradori("rerun", "v.txt", "--json", *options).json

    uradori("env", "create", "a", "tiny==1.0")
    run("a.py", USE, "--env", "a")
    assert rerun("--offline")["outcome"] == "identical"
    uradori("env", "install", "a", "tiny==2.0")
    shutil.rmtree(tmp_path / "cache")
    offered = rerun("--offline")
    assert (offered["outcome"], "--nearest" in offered["notes"][1]) == ("failed", True)
    nearest = rerun("--offline", "--nearest")
    assert (nearest["outcome"], nearest["environment_changes"]) == ("different", ["tiny 1.0 → 2.0"])
    built = rerun()
    assert (built["outcome"], built["environment"]) == ("identical", "built from the lock")


def test_an_environment_whose_folder_is_gone_is_built_again_from_its_lock(uradori, run, project):
    uradori("env", "create", "a", "tiny<2")
    shutil.rmtree(project.folder / "environments" / "built")
    assert (run("a.py", USE, "--env", "a").code, Path("v.txt").read_text()) == (0, "1.0")


def test_an_adopted_environment_is_never_changed_and_its_kernel_stops_when_it_is(uradori, bench, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "own"], check=True)
    [library] = (tmp_path / "own").glob("lib/*/site-packages")
    (library / "kernel.pth").write_text(sysconfig.get_path("purelib"))
    uradori("env", "adopt", "own", tmp_path / "own")
    assert "does not change" in uradori("env", "install", "own", "tiny").err
    bench.execute("x = 1", env="own")
    assert bench.execute("x", env="own").status == "ok"
    (library / "new.py").touch()
    assert bench.execute("x", env="own").status == "error"
    uradori("env", "delete", "own", "--yes")
    assert library.exists()


def test_a_cells_pip_install_lasts_until_the_kernel_restarts_and_is_in_the_provenance(bench, provenance):
    assert bench.execute("%pip install -q tiny==1.0").status == bench.execute(USE).status == "ok"
    bench.save("v.txt")
    environment = provenance("v.txt")["environment"]
    assert (environment["installed"], environment["packages"]["tiny"]) == (["tiny"], "1.0")
    bench.restart()
    assert bench.execute("import tiny").status == "error"


@pytest.mark.slow
def test_so_does_install_packages(bench, provenance, needs):
    needs("Rscript")
    Path("tiny").mkdir()
    Path("tiny/DESCRIPTION").write_text(
        "Package: tiny\nVersion: 1.0\nTitle: T\nDescription: T.\n"
        "License: MIT\nAuthor: T\nMaintainer: T <t@example.org>\n"
    )
    Path("tiny/NAMESPACE").touch()
    bench.execute("install.packages('tiny', repos = NULL, type = 'source')", "r")
    assert bench.execute("library(tiny); writeLines('a', 'v.txt')", "r").status == "ok"
    bench.save("v.txt")
    assert provenance("v.txt")["environment"]["installed"] == ["tiny"]
    bench.restart()
    assert bench.execute("library(tiny)", "r").status == "error"


def test_a_program_is_installed_from_the_configured_channel(index, tmp_path, monkeypatch):
    about = {
        "name": "tool",
        "version": "1.0",
        "build": "0",
        "build_number": 0,
        "depends": [],
        "subdir": "noarch",
        "noarch": "generic",
    }
    paths = {"paths_version": 1, "paths": [{"_path": "bin/tool", "path_type": "hardlink"}]}
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:bz2") as archive:
        for name, content in {
            "info/index.json": json.dumps(about),
            "info/paths.json": json.dumps(paths),
            "bin/tool": "a",
        }.items():
            (member := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(member, io.BytesIO(content.encode()))
    listed = {"tool-1.0-0.tar.bz2": about | {"sha256": hashlib.sha256(file.getvalue()).hexdigest()}}
    index.routes |= {
        "/own/noarch/repodata.json": {"packages": listed},
        "/own/noarch/tool-1.0-0.tar.bz2": file.getvalue(),
    }
    monkeypatch.setenv("URADORI_CONDA_CHANNELS", f"{index.url}/own")
    building.install_conda(tmp_path / "prefix", ["tool=1.0=0"], (), offline=False)
    assert (tmp_path / "prefix/bin/tool").read_text() == "a"

import json
import os
import sys
from pathlib import Path

import pytest

from uradori.lab.bench import Bench
from uradori.record.project import Project

BIRDS = "species,body_mass_g,year\nAdelie,3700,2007\nAdelie,3810,2008\n"
BIRDS += "Gentoo,5080,2007\nGentoo,5230,2009\nGentoo,4990,2009\n"


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    """A person's folder, with this Python first on their PATH."""
    (folder := tmp_path / "私の 分析").mkdir()
    (folder / "birds.csv").write_text(BIRDS)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    return folder


@pytest.fixture
def project(desk):
    with Project() as project:
        yield project


@pytest.fixture
def bench(project, desk):
    with Bench(project, desk) as bench:
        yield bench


@pytest.fixture
def run(uradori):
    """Writes a script, or a notebook from a list of cells, and runs it."""

    def run(name, code, *options, language="python"):
        if isinstance(code, list):
            cells = [{"cell_type": "code", "source": each, "metadata": {"tags": ["raises-exception"]}} for each in code]
            code = json.dumps({"cells": cells, "metadata": {"kernelspec": {"language": language}}, "nbformat": 4})
        Path(name).write_text(code)
        return uradori("run", name, "--json", *options)

    return run


@pytest.fixture
def provenance(uradori):
    return lambda ref: uradori("provenance", ref, "--json").json

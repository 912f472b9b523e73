import json
import os
import shutil
import socket
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings
from loopback_site import SERVICES, Site

from uradori.cli import run
from uradori.evidence import caching
from uradori.sources import pacing

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

CORPUS = Path(os.environ.get("URADORI_CORPUS", Path(__file__).parents[2] / "shared" / "data")).resolve()


@pytest.fixture(autouse=True)
def fresh_home(tmp_path_factory, monkeypatch):
    """No test sees the person's record, settings or keys."""
    for name in list(os.environ):
        if name.startswith("URADORI_") or name.endswith(("_API_KEY", "_APP_ID", "_BASE_URL")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("URADORI_DATA_DIR", str(tmp_path_factory.mktemp("data")))
    monkeypatch.setenv("URADORI_OFFLINE", "1")
    monkeypatch.setattr(caching, "WORTH_KEEPING_SECONDS", float("inf"))  # or a slow machine would change what is kept


@pytest.fixture(autouse=True)
def no_other_host(monkeypatch):
    """Not even a name is looked up, and no proxy carries a request away."""
    resolve = socket.getaddrinfo

    def only_loopback(host, *arguments, **options):
        if host not in ("127.0.0.1", "localhost", "::1", b"127.0.0.1", b"localhost", None):
            raise socket.gaierror(socket.EAI_NONAME, "Tests reach only loopback")
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
def pauses(monkeypatch):
    """The waits that were asked for, and not made."""
    asked = []
    pacing.forget()
    monkeypatch.setattr(pacing, "pause", asked.append)
    return asked


@pytest.fixture
def site(monkeypatch, fresh_home, pauses):
    """A site that may be downloaded from. Each outside service is at /<its name> on it, and SearXNG alone searches."""
    site = Site()
    monkeypatch.delenv("URADORI_OFFLINE")
    monkeypatch.setenv("URADORI_ALLOW_HOSTS", "127.0.0.1")
    monkeypatch.setenv("URADORI_SEARCH", "searxng")
    for name in SERVICES:
        monkeypatch.setenv(f"URADORI_{name.upper()}_URL", f"{site.url}/{name}")
    yield site
    site.close()


@pytest.fixture
def needs():
    """Skips a test for want of a program, except in CI."""

    def needs(program):
        if not shutil.which(program):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed.")

    return needs


@pytest.fixture(scope="session")
def corpus():
    if not CORPUS.is_dir():
        pytest.skip("The public documents are absent. Point URADORI_CORPUS at them.")
    return CORPUS


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def uradori(capsys):
    def command(*arguments):
        return Ran(run([str(argument) for argument in arguments]), *capsys.readouterr())

    return command

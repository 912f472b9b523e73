import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

CORPUS = Path(os.environ.get("URADORI_CORPUS", Path(__file__).parents[2] / "shared" / "data")).resolve()


@pytest.fixture(autouse=True)
def fresh_home(tmp_path_factory, monkeypatch):
    """No test sees the person's record, settings or keys."""
    for name in list(os.environ):
        if name.startswith("URADORI_") or name.endswith(("_API_KEY", "_BASE_URL")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("URADORI_DATA_DIR", str(tmp_path_factory.mktemp("data")))


@pytest.fixture(scope="session")
def corpus():
    if not CORPUS.is_dir():
        pytest.skip("The public documents are absent. Point URADORI_CORPUS at them.")
    return CORPUS

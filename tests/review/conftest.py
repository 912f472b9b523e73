import pytest
from talks import Sitting


@pytest.fixture
def sitting(tmp_path, monkeypatch, needs):
    needs("bwrap")
    with Sitting(tmp_path, monkeypatch) as sitting:
        yield sitting

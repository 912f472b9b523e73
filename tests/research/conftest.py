import harbour_site
import pytest

from uradori.record.project import Project


@pytest.fixture
def project():
    with Project() as project:
        yield project


@pytest.fixture
def folder(tmp_path):
    def write(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return [tmp_path]

    return write


@pytest.fixture
def harbour(site, monkeypatch):
    monkeypatch.setenv("URADORI_DOWNLOAD_MB", "1")
    harbour_site.build(site)
    return site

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

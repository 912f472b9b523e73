import hashlib
import io
import random
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from uradori.record.errors import DamagedError
from uradori.record.project import Project


def noise(size, seed=1):
    return random.Random(seed).randbytes(size)


def packs(folder):
    return [path for path in (folder / "packs").rglob("*") if path.is_file()]


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


def test_any_bytes_read_back_under_their_sha256(tmp_path):
    with Project(data_dir=tmp_path) as project:

        @given(st.binary(), st.integers(1, 3000))
        def reads_back(piece, times):
            sha256 = project.keep_source("a.bin", piece * times)
            assert sha256 == hashlib.sha256(piece * times).hexdigest()
            assert project.read(sha256) == piece * times

        reads_back()


def test_a_stream_and_the_same_bytes_are_stored_once(tmp_path):
    with Project(data_dir=tmp_path) as project:
        assert project.keep_source("a", noise(500_000)) == project.keep_source("b", io.BytesIO(noise(500_000)))
    assert len(packs(tmp_path)) == 1


def test_a_hundred_one_row_edits_of_a_5_mb_csv_take_under_6_mb(tmp_path):
    chance = random.Random(7)

    def row(number):
        return (
            f"{number},{chance.choice(['north', 'south'])},{chance.random():.6f},{chance.randrange(10**6)}\n".encode()
        )

    rows, hashes = [row(number) for number in range(180_000)], []
    assert sum(map(len, rows)) > 5_000_000
    with Project(data_dir=tmp_path) as project:
        for _ in range(101):
            content = b"".join(rows)
            project.save_artifact("survey.csv", content, author="person")
            hashes.append(hashlib.sha256(content).digest())
            edited = chance.randrange(len(rows))
            rows[edited] = row(edited)
        assert [
            hashlib.sha256(project.read(v.sha256)).digest() for v in project.versions("survey.csv")[::10]
        ] == hashes[::10]
        assert sum(path.stat().st_size for path in tmp_path.rglob("*")) < 6_000_000


def test_a_large_file_passes_through_without_being_held_in_memory(tmp_path):
    (tmp_path / "large").write_bytes(noise(40_000_000))
    with Project(data_dir=tmp_path / "data") as project, (tmp_path / "large").open("rb") as file:
        tracemalloc.start()
        size = sum(map(len, project.stream(project.keep_source("large", file))))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert size == 40_000_000
    assert peak < 4_000_000


@pytest.mark.parametrize("damage", [flip_a_bit, lambda pack: pack.unlink(), lambda pack: pack.write_bytes(b"")])
def test_damage_is_found_on_read_and_mended_by_the_same_bytes(tmp_path, damage):
    with Project(data_dir=tmp_path) as project:
        sha256 = project.keep_source("a.bin", noise(200_000))
        damage(*packs(tmp_path))
        with pytest.raises(DamagedError, match="damaged"):
            project.read(sha256)
        project.keep_source("a.bin", noise(200_000))
        assert project.read(sha256) == noise(200_000)


def test_a_new_version_does_not_rest_on_a_damaged_chunk(tmp_path):
    with Project(data_dir=tmp_path) as project:
        project.save_artifact("a.bin", noise(200_000), author="person")
        flip_a_bit(*packs(tmp_path))
        second = project.save_artifact("a.bin", noise(200_000) + b"more", author="person")
        assert project.read(second.sha256) == noise(200_000) + b"more"

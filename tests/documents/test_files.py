import io
import os
import zipfile

import pytest
from document_views import rows

from uradori.core.claims import Obstacle, Origin, Unavailable
from uradori.documents import limits, parse
from uradori.documents.exports import MARK
from uradori.documents.files import originals


def zipped(members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return stream.getvalue()


def found(*paths):
    return [(each.source, each.reason) if isinstance(each, Unavailable) else each.name for each in originals(paths)]


def fill(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def test_a_folder_is_walked_in_order_without_clutter(tmp_path):
    names = ["b.txt", "a/z.txt", ".git/x", ".DS_Store", "~$b.docx", "__MACOSX/a.txt"]
    assert found(fill(tmp_path, dict.fromkeys(names, b"text"))) == ["a/z.txt", "b.txt"]


def test_a_file_given_twice_is_one_and_namesakes_are_two(tmp_path):
    fill(tmp_path, {"a/x.txt": b"one", "b/x.txt": b"two"})
    assert found(tmp_path / "a", tmp_path / "a/x.txt", tmp_path / "b") == ["x.txt", (tmp_path / "b/x.txt").as_posix()]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs POSIX links and pipes")
def test_a_link_loop_ends_and_a_pipe_does_not_block(tmp_path):
    (fill(tmp_path, {"a.txt": b"text"}) / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    assert found(tmp_path) == ["a.txt", ("pipe", Obstacle.UNREADABLE)]


def test_a_missing_path_is_not_found(tmp_path):
    assert found(tmp_path / "gone.pdf") == [("gone.pdf", Obstacle.NOT_FOUND)]


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "film.mp4").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    assert found(tmp_path) == [("film.mp4", Obstacle.TOO_LARGE)]


def test_members_are_sources_of_their_own_and_office_files_stay_whole(tmp_path):
    word = zipped({"[Content_Types].xml": "", "word/document.xml": ""})
    data = zipped({"b.txt": "B", "in.zip": zipped({"../c.txt": "C"}), "a.docx": word, "__MACOSX/._b.txt": "x"})
    assert found(fill(tmp_path, {"all.zip": data})) == ["all.zip/a.docx", "all.zip/b.txt", "all.zip/in.zip/c.txt"]


def test_member_names_from_japanese_windows_are_read(tmp_path):
    data = zipped({"NAMENAME.txt": "text"}).replace(b"NAMENAME", "売上表紙".encode("cp932"))
    assert found(fill(tmp_path, {"a.zip": data})) == ["a.zip/売上表紙.txt"]


def test_a_damaged_or_encrypted_member_does_not_stop_the_rest(tmp_path):
    data = bytearray(zipped({"a.txt": "A" * 99, "b.txt": "B", "c.txt": "C"}))
    data[data.index(b"a.txt") + 6] ^= 0xFF
    data[data.rindex(b"PK\x01\x02") + 8] |= 1
    broken, sound, locked = originals([fill(tmp_path, {"all.zip": data})])
    assert ("unpacked" in broken.message, sound.data, "encrypted" in locked.message) == (True, b"B", True)


def test_zip_files_nest_only_so_deep(tmp_path):
    data = b"text"
    for _ in range(limits.ZIP_DEPTH + 1):
        data = zipped({"a.zip": data})
    assert [reason for _, reason in found(fill(tmp_path, {"a.zip": data}))] == [Obstacle.TOO_LARGE]


def test_the_unpacked_size_counts_across_nested_files(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 15_000)
    inner = zipped({"x.txt": "x" * 10_000})
    fill(tmp_path, {"all.zip": zipped({"a.zip": inner, "b.zip": inner})})
    assert found(tmp_path) == ["all.zip/a.zip/x.txt", ("all.zip/b.zip", Obstacle.TOO_LARGE)]


def test_a_zip_file_read_as_one_document_joins_its_members_without_exports():
    members = {"a.txt": "Ships.", "b.csv": "city,n\nOsaka,430", "c.md": f"<!-- {MARK} -->\n99", "d.pdf": ""}
    document = parse(zipped(members), "all.zip")
    assert document.text == "a.txt\n\nShips.\n\nb.csv\n\ncity,n\nOsaka,430"
    assert (rows(document)[1], document.origin) == (["Osaka", "430"], Origin.SUPPLIED)

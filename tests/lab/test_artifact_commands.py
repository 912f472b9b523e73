import io
import json
import os
import random
from pathlib import Path

import pytest
from PIL import Image
from web_pages import workbook

from uradori.record.project import Project


@pytest.fixture
def save(uradori):
    def save(name, content, *options):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return uradori("save", name, "--json", *options).json["artifacts"][0]

    return save


def picture(*black):
    image = Image.new("RGB", (10, 10), "white")
    for place in black:
        image.putpixel(place, (0, 0, 0))
    image.save(file := io.BytesIO(), "png")
    return file.getvalue()


def notebook(*sources):
    return json.dumps({"cells": [{"source": [each], "outputs": []} for each in sources]})


@pytest.mark.parametrize(
    ("name", "old", "new", "told"),
    [
        ("a.txt", "one\ntwo\n", "one\n2\nthree\n", ["line 2\n- two\n+ 2", "line 3\n+ three"]),
        ("a.csv", "k,v\nx,1\ny,2\n", "k,v\r\nx,1\r\ny,3\r\nz,4\r\n", ["row 3 (y), v: 2 → 3", "row 4 was added: z, 4"]),
        ("a.csv", "k;v\nx;1\n", "k;w;v\nx;0;2\n", ["column w was added", "row 2 (x), v: 1 → 2"]),
        ("a.csv", "k,v\nx,1\n", "v,k\n2,x\n", ["row 2 (2), v: 1 → 2"]),
        ("a.csv", "k,v\nx,1\n", "Title\nk,v\nx,2\n", ["row 1 was added: Title", "row 3 (x), v: 1 → 2"]),
        ("a.csv", "k,v\nx,1\n", "k,v\nx,1\n\n", ["row 3 was added: "]),
        ("a.xlsx", workbook(["k", "v"], ["x", 1]), workbook(["k", "v"], ["x", 2.5]), ["Sheet, row 2 (x), v: 1 → 2.5"]),
        ("a.ipynb", notebook("a", "b"), notebook("a", "c", "d"), ["cell 2: source\n- b\n+ c", "cell 3: added\n+ d"]),
        ("a.png", picture(), picture((2, 3), (4, 3)), ["2 of 100 pixels differ (2.00%), between (2, 3) and (5, 4)."]),
        ("a.png", b"\0a", b"\0bc", ["The bytes differ: 2 before, 3 now."]),
    ],
    ids=range(10),
)
def test_a_diff_is_by_line_cell_or_pixel(save, uradori, name, old, new, told):
    save(name, old)
    save(name, new)
    assert [each["text"] for each in uradori("artifacts", "diff", name, "--json").json["changes"]] == told
    assert uradori("artifacts", "diff", f"{name}@1", f"{name}@1", "--json").json["changes"] == []


def test_editing_restoring_and_renaming_add_to_the_record_and_keep_links(run, uradori, provenance, monkeypatch):
    [first] = run("a.sh", "echo one > n.txt").json["artifacts"]
    monkeypatch.setenv("VISUAL", "sed -i s/one/two/")
    uradori("artifacts", "edit", "n.txt")
    uradori("artifacts", "restore", "n.txt@1")
    uradori("artifacts", "rename", "n.txt", "数 え.txt")
    versions = uradori("artifacts", "versions", "数 え.txt", "--json").json["versions"]
    assert [(each["author"], uradori("artifacts", "cat", each["id"]).out) for each in versions] == [
        ("code", "one\n"),
        ("person", "two\n"),
        ("code", "one\n"),
    ]
    assert (versions[0]["id"], provenance("数 え.txt@2")["code"], provenance("数 え.txt@3")["code"]) == (
        first["id"],
        "",
        "echo one > n.txt",
    )
    assert uradori("rerun", "数 え.txt").code == 0


def test_a_loose_file_is_found_by_its_hash_and_a_changed_one_is_not(run, provenance, desk):
    run("a.sh", "echo one > n.txt")
    (desk.parent / "slide.txt").write_text("one\n")
    assert provenance(desk.parent / "slide.txt")["artifact"]["name"] == "n.txt"
    Path("n.txt").write_text("two")
    assert "It differs from n.txt@1" in provenance("n.txt")["error"]


def packed():
    return sum(path.stat().st_size for path in Path(os.environ["URADORI_DATA_DIR"]).glob("packs/*/*"))


def test_deleting_an_artifact_asks_frees_its_bytes_and_says_which_are_still_held(save, run, uradori):
    noise = random.Random(0).randbytes(900_000)
    save("data.bin", noise[:600_000])
    save("data.bin", noise[600_000:])
    save("neighbour.bin", noise[:200_000])
    run("a.sh", "cksum data.bin > sum.txt")
    refused, before = uradori("artifacts", "delete", "data.bin"), packed()
    assert (refused.code, "Made from it: sum.txt@1" in refused.err) == (2, True)
    deleted = uradori("artifacts", "delete", "data.bin", "--yes", "--json").json
    assert 350_000 < deleted["freed_bytes"] == before - packed()
    assert (list(deleted["still_held"]), deleted["still_held"]["data.bin@2"][0]) == (
        ["data.bin@2"],
        "sum.txt@1, as an input",
    )
    with Project() as project:
        assert project.read(project.resolve("neighbour.bin").sha256) == noise[:200_000]
    assert uradori("artifacts", "cat", "data.bin").code == 2 and Path("data.bin").exists()
    assert uradori("rerun", "sum.txt").code == uradori("verify").code == 0


def test_deleting_a_session_keeps_its_artifacts_and_their_provenance(run, uradori, provenance, desk):
    run("a.sh", "wc birds.csv > n.txt")
    before = provenance("n.txt")
    assert "Kept: n.txt" in uradori("sessions", "delete", desk.name).err
    assert uradori("sessions", "delete", desk.name, "--yes").code == 0
    assert (uradori("sessions", "list", "--json").json["sessions"], provenance("n.txt")) == ([], before)
    assert uradori("sessions", "log", "--json").json["execution_log"] == [] and uradori("rerun", "n.txt").code == 0


def test_deleting_a_project_takes_all_of_it_and_nothing_of_another(save, run, uradori):
    kept = save("shared.txt", "shared", "--project", "other")
    before = packed()
    save("shared.txt", "shared")
    run("a.sh", "wc birds.csv > n.txt")
    uradori("dig", "Gentoo body mass", "--from", "birds.csv")
    assert uradori("projects", "delete", "default").code == 2
    assert uradori("projects", "delete", "default", "--yes").code == 0
    assert (uradori("projects", "list", "--json").json["projects"], packed()) == (["other"], before)
    assert uradori("artifacts", "cat", kept["id"], "--project", "other").out == "shared" and Path("n.txt").exists()


def test_corrupt_bytes_are_not_taken_for_a_good_input(run, uradori):
    Path("data.bin").write_bytes(noise := random.Random(0).randbytes(5000))
    run("a.sh", "cksum data.bin > n.txt")
    assert uradori("verify").code == 0
    for pack in Path(os.environ["URADORI_DATA_DIR"]).glob("packs/*/*"):
        pack.write_bytes(pack.read_bytes().replace(noise[100:108], bytes(8)))
    ran = uradori("rerun", "n.txt")
    assert (ran.code, "damaged" in ran.err) == (2, True)
    ran = uradori("verify", "--json")
    assert (ran.code, [each["affects"] for each in ran.json["damaged"]]) == (
        1,
        [["n.txt@1", "the log of session 私の 分析"]],
    )

import base64
import subprocess
import sys
from pathlib import Path


def test_a_kept_original_comes_back_byte_for_byte(uradori):
    original = "人口は\r\n減少した。\r\n".encode("cp932")
    Path("jinko.txt").write_bytes(original)
    uradori("check", "draft.md", "--source", "jinko.txt", "--save")
    prefix = uradori("sources", "list").out.split()[0]
    assert subprocess.check_output([sys.executable, "-m", "uradori", "sources", "get", prefix]) == original
    assert base64.b64decode(uradori("sources", "get", prefix, "--json").json["base64"]) == original


def test_each_version_is_listed_and_can_be_read(uradori):
    for text in ("First.", "Second."):
        Path("draft.md").write_text(text)
        uradori("check", "draft.md", "--save")
    first, second = uradori("artifacts", "versions", "draft.md", "--json").json["versions"]
    assert (first["version"], second["version"], second["author"]) == (1, 2, "person")
    read = [uradori("artifacts", "cat", ref).out for ref in ("draft.md", "draft.md@1", first["id"])]
    assert read == ["Second.", "First.", "First."]


def test_projects_do_not_see_each_other(uradori):
    uradori("check", "draft.md", "--source", "papers", "--save", "--project", "thesis")
    assert "has no sources" in uradori("sources", "list").out
    assert "draft.md@1" in uradori("artifacts", "list", "--project", "thesis").out

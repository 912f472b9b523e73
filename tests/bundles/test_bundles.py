import hashlib
import json
import shutil
import zipfile
from pathlib import Path
from urllib.parse import unquote

import pytest
from talks import call

from uradori.bundles.contents import MANIFEST


def reasons(ran):
    return [each["reason"] for each in ran.json["claims"]]


def rewritten(bundle, change, is_listed_anew=True):
    """As a forger would, who can work out hashes too."""
    with zipfile.ZipFile(bundle) as old:
        files = {name: old.read(name) for name in old.namelist()}
    record = json.loads(files["record.json"])
    before = json.dumps(record)
    change(files, record)
    files |= {"record.json": json.dumps(record).encode()} if json.dumps(record) != before else {}
    if is_listed_anew:
        files[MANIFEST] = "".join(
            f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in files.items() if name != MANIFEST
        )
    with zipfile.ZipFile(target := bundle.with_name("forged.zip"), "w", zipfile.ZIP_DEFLATED) as new:
        for name, data in files.items():
            new.writestr(name, data)
    return target


@pytest.fixture
def bundle(sender, uradori, tmp_path):
    assert uradori("export", tmp_path / "out.zip").code == 0
    return tmp_path / "out.zip"


def test_a_trusted_import_has_the_same_versions_and_provenance_and_reruns_and_checks_alike(
    bundle, sender, uradori, elsewhere, needs, monkeypatch
):
    needs("bwrap")
    asked = (["artifacts", "list"], ["provenance", "最大.txt"], ["check", "draft.md@1"])
    here = [uradori(*each, "--json").json for each in asked]
    monkeypatch.chdir(bundle.parent)
    shutil.rmtree(sender.folder)
    assert [elsewhere("import", bundle, "--trust").json["new_versions"] for _ in range(2)] == [4, 0]
    assert [elsewhere(*each).json for each in asked] == here
    assert [each["outcome"] for each in elsewhere("rerun", "--all").json["reruns"]] == ["identical"] * 2
    assert elsewhere("verify").code == 0


def test_imported_evidence_verifies_nothing_until_it_is_rerun_supplied_or_trusted(bundle, sender, elsewhere, needs):
    needs("bwrap")
    elsewhere("import", bundle)
    assert reasons(elsewhere("check", "draft.md"))[:2] == ["imported", "imported"]
    assert elsewhere("provenance", "masses.txt").json["imported"]
    elsewhere("artifacts", "restore", "masses.txt")
    assert elsewhere("provenance", "masses.txt@2").json["imported"]
    assert elsewhere("rerun", "masses.txt").json["outcome"] == "identical"
    assert reasons(elsewhere("check", "draft.md"))[:2] == ["exact", "imported"]
    assert reasons(elsewhere("check", "draft.md", "--source", bundle)) == ["exact", "not-found", "not-found"]
    elsewhere("import", bundle, "--trust")
    assert set(reasons(elsewhere("check", "draft.md"))) == {"exact"}
    assert elsewhere("verify").code == 0


def test_a_forged_output_stays_unverified_after_a_rerun_and_when_it_is_passed_on(
    bundle, elsewhere, uradori, tmp_path, needs
):
    needs("bwrap")

    def forge(files, record):
        row = record["rows"]["executions"][0]
        data = files[record["files"][row["data"]]].replace(b"4562.0", b"4999.0")
        row["data"] = hashlib.sha256(data).hexdigest()
        files["parts/forged.json"], record["files"][row["data"]] = data, "parts/forged.json"

    assert elsewhere("import", rewritten(bundle, forge)).code == 0
    assert elsewhere("rerun", "masses.txt").json["outcome"] == "identical"
    (tmp_path / "far" / "mine.md").write_text("The mean body mass is 4,999 g.")
    assert reasons(elsewhere("check", "mine.md", "--session", "desk")) == ["imported"]
    elsewhere("export", "on.zip")
    third = "--data-dir", tmp_path / "third", "--session", "desk", "--json"
    uradori("import", tmp_path / "far" / "on.zip", "--trust", *third)
    assert reasons(uradori("check", tmp_path / "far" / "mine.md", *third)) == ["imported"]


def test_an_imported_report_is_the_senders_until_its_source_is_downloaded_again(
    sender, site, uradori, elsewhere, tmp_path
):
    site.routes["/fog"] = "<html><body><p>Storms cancelled 12 crossings in 2024. Crews rested.</p></body></html>"
    dig = uradori("dig", "How many crossings did storms cancel?", "--from", f"{site.url}/fog", "--json").json
    uradori("report", dig["id"])
    signed = uradori("report", dig["id"], "--sign", "The sender", "--json").json
    uradori("export", tmp_path / "r.zip", "--of", dig["id"])
    elsewhere("import", tmp_path / "r.zip")
    assert elsewhere("export", "r.md").json["signed"] is False
    assert "says that The sender signed it off" in (tmp_path / "far" / "r.md").read_text()
    assert "sender's" in elsewhere("report", dig["id"], "--sign", "Me").json["error"]
    assert set(reasons(elsewhere("check", signed["artifact"]["name"]))) == {"imported"}
    assert set(reasons(elsewhere("check", signed["artifact"]["name"], "--refresh"))) == {"exact"}
    own = elsewhere("report", dig["id"])
    assert (set(reasons(own)), own.json["sign_off"], own.json["imported"]) == ({"exact"}, None, False)


def test_an_export_lists_itself_and_leaves_out_what_may_not_be_shared(sender, uradori, elsewhere, tmp_path):
    sender.say(
        "My secret hypothesis", call("read", source="paper.md"), call("save", name="note.md", text="A note."), "Done."
    )
    uradori("comment", "add", "A private remark", "--on", "note.md")

    def exported(*options):
        listed = uradori("export", tmp_path / "x.zip", *options)
        assert listed.out.index("bytes before compression") < listed.out.index("Wrote")
        with zipfile.ZipFile(tmp_path / "x.zip") as bundle:
            whole = b"".join(map(bundle.read, bundle.namelist()))
        return [words in whole for words in (b"secret hypothesis", b"Crews waited", b"Gentoo,5230", b"private remark")]

    assert exported() == [True, True, True, False]
    assert exported("--without-messages") == [False, True, True, False]
    assert exported("--of", "最大.txt", "--without-messages") == [False, False, True, False]
    assert exported("--without-sources", "--without", "birds.csv") == [False] * 4
    assert (elsewhere("import", tmp_path / "x.zip", "--trust").code, elsewhere("verify").code) == (0, 0)
    assert elsewhere("provenance", "note.md").json["messages"] == []
    assert [e["path"] for e in elsewhere("provenance", "masses.txt").json["inputs"] if not e["kept"]] == ["birds.csv"]
    assert uradori("export", "--files", "plain").code == 0
    assert Path("plain/最大.txt").read_text() == "5230.0"
    Path("plain/note.md").write_text("My edit")
    assert (
        uradori("export", "--files", "plain").code
        == uradori("export", "draft.md.zip", "--without", "nothing").code
        == 2
    )


def test_the_crate_describes_each_file_and_its_page_links_only_to_them(bundle):
    import lxml.html

    with zipfile.ZipFile(bundle) as crate:
        graph = {each["@id"]: each for each in json.loads(crate.read("ro-crate-metadata.json"))["@graph"]}
        page, names = lxml.html.fromstring(crate.read("ro-crate-preview.html")), set(crate.namelist())
    assert {unquote(each["@id"]) for each in graph["./"]["hasPart"]} == {
        each for each in names if not each.startswith("ro-crate")
    }
    assert {unquote(link) for _, _, link, _ in page.iterlinks()} <= names
    assert all(words in page.text_content() for words in ("sender's word", "✓ verified", "csv.DictReader"))


def test_a_bad_bundle_is_refused_and_changes_nothing(bundle, elsewhere, tmp_path, monkeypatch):
    def rows(table, **changed):
        return lambda files, record: record["rows"][table][0].update(changed)

    def with_file(name, data):
        return lambda files, record: files.update({name: data})

    granted = {"id": "f" * 32, "session": None, "kind": "grant", "about": "", "data": "{}", "created": ""}
    forgeries = {
        "altered": (with_file("ro-crate-preview.html", b"All is verified."), False),
        "more or fewer": (with_file("extra.txt", b""), False),
        "climbs out": (with_file("../../out.txt", b""), True),
        "path that climbs": (rows("artifacts", name="../.bashrc"), True),
        "version that has been altered": (rows("versions", author="person"), True),
        "lacks some": (rows("events", data="0" * 64), True),
        "never travel": (lambda files, record: record["rows"]["entries"].append(granted), True),
        "unknown form": (rows("sessions", folder="/"), True),
        "Upgrade uradori": (lambda files, record: record.update(format=2), True),
        "unpacks to over 5 MB": (with_file("zeros", bytes(6_000_000)), True),
    }
    monkeypatch.setenv("URADORI_IMPORT_MB", "5")
    for words, forgery in forgeries.items():
        assert words in elsewhere("import", rewritten(bundle, *forgery), "--trust").json["error"]
    whole = bundle.read_bytes()
    for damaged in (whole[:-200], whole[: len(whole) // 2], whole[:300] + bytes([whole[300] ^ 1]) + whole[301:], b""):
        bundle.write_bytes(damaged)
        assert "Nothing was imported" in elsewhere("import", bundle).json["error"]
    assert not (tmp_path / "far-data").exists()


def test_work_that_has_diverged_is_refused_whole_and_a_namesake_session_is_kept_apart(
    bundle, uradori, elsewhere, tmp_path
):
    (tmp_path / "far").mkdir()
    (tmp_path / "far" / "draft.md").write_text("Mine")
    elsewhere("save", "draft.md", "--session", "desk")
    assert elsewhere("import", bundle).json["sessions"] == ["desk-2"]
    elsewhere("save", "draft.md", "--session", "desk-2")
    uradori("save", "paper.md", "draft.md")
    uradori("export", bundle)
    before = elsewhere("artifacts", "list").json
    assert "gone on differently" in elsewhere("import", bundle).json["error"]
    assert elsewhere("artifacts", "list").json == before

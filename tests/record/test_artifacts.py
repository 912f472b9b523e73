import hashlib
import json
import unicodedata

import pytest

from uradori.core.errors import UradoriError
from uradori.record.project import Project


def save(name, content=b"text", *, author="person", project="default", session=None, **parts):
    with Project(project, session=session) as opened:
        return opened.save_artifact(name, content, author=author, **parts)


def resolve(ref, session=None):
    with Project(session=session) as project:
        return project.resolve(ref)


def test_saving_a_name_again_adds_a_version_and_keeps_the_old_one():
    first, second = save("notes.md", b"one"), save("notes.md", b"two")
    assert (first.version, second.version) == (1, 2)
    assert [resolve(ref) for ref in ("notes.md", "./notes.md@1", first.id)] == [second, first, first]
    with Project() as project:
        assert project.read(first.sha256) == b"one"
        assert project.artifacts() == [second]


def test_a_ref_is_looked_for_in_the_session_and_then_in_the_project():
    ours, _ = save("a.md", session="ours"), save("a.md", session="theirs")
    only_theirs = save("b.md", session="theirs")
    assert (resolve("a.md", "ours"), resolve("b.md", "ours")) == (ours, only_theirs)


def test_a_name_in_several_other_sessions_lists_its_candidates():
    one, two = save("a.md", session="one"), save("a.md", session="two")
    with pytest.raises(UradoriError, match=f"{one.id} .session one.*{two.id} .session two"):
        resolve("a.md")


def test_each_working_folder_has_its_own_session(tmp_path, monkeypatch):
    versions = []
    for folder in ("2024/report", "2025/report", "2024/report"):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        monkeypatch.chdir(tmp_path / folder)
        versions.append(save("a.md"))
    assert [(v.session, v.version) for v in versions] == [("report", 1), ("report-2", 1), ("report", 2)]


def test_another_projects_artifact_is_not_found():
    elsewhere = save("a.md", project="thesis")
    for ref in ("a.md", elsewhere.id):
        with pytest.raises(UradoriError, match="No artifact"):
            resolve(ref)


def test_a_version_that_does_not_exist_names_the_newest():
    save("a.md")
    with pytest.raises(UradoriError, match=r"no version 3\. Its newest is 1"):
        resolve("a.md@3")


@pytest.mark.parametrize("name", ["", ".", "/etc/x", "../x", "a/../../x", "C:\\x", "a\nb", "notes@2"])
def test_a_name_that_is_not_a_relative_path_is_refused(name):
    with pytest.raises(UradoriError, match="cannot name an artifact"):
        save(name)


def test_names_are_spelled_the_same_from_any_system():
    assert save("figures\\plot 1.png").name == "figures/plot 1.png"
    saved = save(unicodedata.normalize("NFD", "データ.csv"))
    assert resolve("データ.csv") == saved


def test_a_versions_digest_can_be_worked_out_from_the_digests_of_its_parts():
    def digest(value):
        return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()

    parts = {"messages": [{"role": "user", "content": "人口は？"}], "inputs": [{"path": "a.csv", "sha256": "ab" * 32}]}
    parent = save("a.md")
    version = save("a.md", author="model", messages=parts["messages"], inputs=[("a.csv", "ab" * 32)])
    facts = {"id": version.id, "author": "model", "created": version.created, "parent": parent.digest}
    digests = {"content": version.sha256, "log": None, "environment": None} | {k: digest(v) for k, v in parts.items()}
    assert version.digest == digest(facts | digests)
    with Project() as project:
        assert project.parts(version) == parts


def test_what_a_model_or_the_program_wrote_is_known_in_every_project():
    versions = [save("a.md", author.encode(), author=author) for author in ("model", "program", "person")]
    with Project("other") as project:
        assert [project.is_generated(version.sha256) for version in versions] == [True, True, False]

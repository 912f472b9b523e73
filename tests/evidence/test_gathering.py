import zipfile

import pytest

from uradori.documents import ocr
from uradori.evidence import reading
from uradori.evidence.gathering import gather
from uradori.record.project import Project


@pytest.fixture
def papers(tmp_path):
    (folder := tmp_path / "papers").mkdir()
    (folder / "trial.txt").write_text("The trial enrolled 412 patients.")
    return folder


@pytest.fixture
def parsed(monkeypatch):
    """The name of each file that the real parser is given."""
    names, parse = [], reading.parse
    monkeypatch.setattr(reading, "parse", lambda data, name: names.append(name) or parse(data, name))
    return names


def names(gathered):
    return [document.name for document in gathered.documents]


def test_a_bad_file_is_listed_and_the_rest_are_read(papers):
    (papers / "broken.pdf").write_bytes(b"%PDF-1.7 cut short")
    (papers / "empty.txt").touch()
    gathered = gather([papers, papers / "missing.pdf", "https://example.org/a.pdf", ""])
    assert names(gathered) == ["trial.txt"]
    reasons = sorted(source.reason for source in gathered.unavailable)
    assert reasons == ["no-text", "not-found", "not-found", "offline", "unreadable"]


def test_copies_are_parsed_once_and_each_keeps_its_name(papers, parsed):
    (papers / "copy.txt").write_bytes((papers / "trial.txt").read_bytes())
    assert names(gather([papers, papers / "trial.txt"])) == ["copy.txt", "trial.txt"]
    assert len(parsed) == 1


def test_a_project_keeps_each_original_with_where_it_came_from(papers):
    with zipfile.ZipFile(papers / "more.zip", "w") as archive:
        archive.writestr("sales.csv", "city,revenue\nOsaka,430\n")
    with Project() as project:
        gather([papers], project)
        gather([papers], project)
        member, trial = project.sources()
        assert (member.source, trial.origin) == ("more.zip/sales.csv", "supplied")
        assert trial.location == (papers / "trial.txt").as_uri()
        assert project.read(trial.sha256) == (papers / "trial.txt").read_bytes()


def test_a_kept_parse_is_reused_until_the_parser_changes_or_ocr_arrives(papers, parsed, monkeypatch):
    def parses_after_gathering():
        with Project() as project:
            assert "412" in gather([papers], project).documents[0].text
        return len(parsed)

    monkeypatch.setattr(ocr, "available", lambda: False)
    assert [parses_after_gathering(), parses_after_gathering()] == [1, 1]
    monkeypatch.setattr(ocr, "available", lambda: True)
    assert [parses_after_gathering(), parses_after_gathering()] == [2, 2]
    monkeypatch.setattr(reading, "PARSER", "next")
    assert parses_after_gathering() == 3


def test_a_damaged_parse_is_made_again(papers, tmp_path):
    with Project(data_dir=tmp_path / "data") as project:
        gather([papers], project)
        for pack in (tmp_path / "data" / "packs").glob("*/*"):
            pack.write_bytes(b"damaged")
        [document] = gather([papers], project).documents
        assert project.read(document.sha256).decode() == document.text


@pytest.mark.parametrize("keep", [True, False])
def test_a_models_words_are_known_under_any_file_name(papers, keep):
    with Project() as project:
        project.save_artifact("answer.md", (papers / "trial.txt").read_bytes(), author="model")
        assert gather([papers], project, keep=keep).documents[0].origin == "generated"
        assert [source.origin for source in project.sources()] == ["generated"] * keep


def test_a_data_folder_inside_a_source_folder_is_not_read(papers):
    with Project(data_dir=papers / "work" / "data") as project:
        project.save_artifact("a.txt", b"text", author="person")
        (papers / "work" / "notes.txt").write_text("Beside the data folder.")
        gathered = gather([papers], project)
    assert (names(gathered), gathered.unavailable) == (["trial.txt", "work/notes.txt"], ())

from pathlib import Path

import pytest

WRONG = "The ferry carries 95 cars.\n\nThe trial enrolled 412 patients.\n\nRevenue in Osaka was 340.\n"


def test_the_counts_lead_and_the_worst_problem_comes_first_with_its_line_and_source(uradori):
    Path("draft.md").write_text(WRONG)
    ran = uradori("check", "draft.md", "--source", "papers")
    assert ran.code == 1
    assert ran.out.startswith("draft.md: 1 contradicted, 1 unverified, 1 verified\n")
    shown = [
        "draft.md:5: ✗ contradicted",
        "Osaka was 340.",
        "Osaka,430",
        "sales.csv, line 2",
        "draft.md:1: ? unverified",
    ]
    assert sorted(shown, key=ran.out.index) == shown


def test_an_unverified_claim_fails_only_a_strict_check(uradori):
    assert uradori("check", "draft.md").code == 0
    assert uradori("check", "draft.md", "--strict").code == 1
    assert uradori("check", "draft.md", "--strict", "--source", "papers").code == 0


def test_with_no_source_the_claims_say_so(uradori):
    assert [claim["reason"] for claim in uradori("check", "draft.md", "--json").json["claims"]] == ["no-source"] * 2


def test_json_has_the_promised_fields(uradori):
    result = uradori("check", "draft.md", "--source", "papers", "--source", "gone.pdf", "--json").json
    claim = result["claims"][0]
    assert claim.keys() >= {"kind", "text", "start", "end", "status", "reason", "evidence"}
    assert claim["evidence"][0].keys() >= {"source", "sha256", "page", "start", "end", "excerpt"}
    assert Path("draft.md").read_text()[claim["start"] : claim["end"]] == claim["text"]
    assert [(source["source"], source["reason"]) for source in result["unavailable"]] == [("gone.pdf", "not-found")]


def test_several_drafts_get_a_result_each_and_do_not_verify_each_other(uradori):
    Path("a.md").write_text("The ferry carries 95 cars.")
    Path("b.md").write_text("The ferry carries 95 cars. It is blue.")
    drafts = uradori("check", "a.md", "b.md", "--source", ".", "--json").json["drafts"]
    assert [(d["draft"], d["claims"][0]["status"]) for d in drafts] == [("a.md", "unverified"), ("b.md", "unverified")]


def test_with_no_readable_source_it_exits_with_2_and_lists_why(uradori):
    Path("empty.txt").touch()
    ran = uradori("check", "draft.md", "--source", "empty.txt", "--json")
    assert (ran.code, ran.json["unavailable"][0]["reason"]) == (2, "no-text")
    assert "empty.txt is empty" in ran.json["error"]


@pytest.mark.parametrize("form", [(), ("--json",), ("--html", "papers/page.html")])
def test_its_own_output_never_comes_back_as_evidence(uradori, form):
    Path("draft.md").write_text("The ferry carries 95 cars.")
    Path("papers/output.txt").write_text(uradori("check", "draft.md", *form).out)
    result = uradori("check", "draft.md", "--source", "papers", "--json").json
    assert result["claims"][0]["status"] == "unverified"
    assert len(result["notes"]) == 1 + ("--html" in form)


@pytest.mark.parametrize("target", ["draft.md", "papers/trial.txt", "papers/../draft.md", "link.html"])
def test_the_page_never_overwrites_a_draft_or_a_source(uradori, target):
    Path("link.html").symlink_to("papers/sales.csv")
    before = Path(target).read_bytes()
    assert uradori("check", "draft.md", "--source", "papers", "--html", target).code == 2
    assert Path(target).read_bytes() == before


def test_an_earlier_page_in_the_source_folder_is_replaced(uradori):
    uradori("check", "draft.md", "--source", ".", "--html", "page.html")
    Path("draft.md").write_text("Now it is shorter.")
    assert uradori("check", "draft.md", "--source", ".", "--html", "page.html").code == 0
    assert "Now it is shorter." in Path("page.html").read_text(encoding="utf-8")


def test_without_save_no_data_folder_is_made(uradori):
    assert uradori("check", "draft.md", "--source", "papers", "--data-dir", "data").code == 0
    assert not Path("data").exists()


def test_a_saved_draft_can_be_checked_again_by_its_ref(uradori):
    saved = uradori("check", "draft.md", "--source", "papers", "--save", "--json").json
    assert [artifact["name"] for artifact in saved["artifacts"]] == ["draft.md", "draft.md.check.json"]
    Path("draft.md").unlink()
    assert uradori("check", "draft.md@1", "--source", "papers", "--json").json["claims"] == saved["claims"]
    assert uradori("artifacts", "cat", "draft.md.check.json").json["claims"] == saved["claims"]


def test_a_line_end_inside_a_word_is_not_shown(uradori):
    Path("log.md").write_text(
        "The sub\u00adsidy was 430 dollars.\n\n図書館の来館者数は\n120人だった。\n", encoding="utf-8"
    )
    Path("note.md").write_text("The subsidy was 340 dollars.\n\n図書館の来館者数は210人だった。\n", encoding="utf-8")
    shown = uradori("check", "note.md", "--source", "log.md").out
    assert "source  The subsidy was 430 dollars." in shown
    assert "source  図書館の来館者数は120人だった。" in shown


def test_a_folder_given_as_the_draft_is_called_one(uradori):
    assert uradori("check", "papers") == (2, "", "papers is a folder. Give the path of a saved file.\n")

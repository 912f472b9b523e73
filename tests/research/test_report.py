import pytest
from harbour_site import BOARD, GAZETTE, QUESTION
from scripted_model import ScriptedModel, citing, number_of, saying
from web_pages import PAYWALL, page, pdf

from uradori import UradoriError
from uradori.research.dig import dig
from uradori.research.report import report, settle
from uradori.research.result import chosen

FARES = "The ferry carried 9,000 of its passengers free of charge in 2024."
DECKS = "The ferry has 9 decks."


@pytest.fixture
def dug(project, folder):
    model = ScriptedModel(saying((BOARD, 1), (DECKS, 1)))
    return dig(project, QUESTION, folder({"in/board.md": BOARD}), model)


@pytest.fixture
def edit(project, tmp_path):
    def edit(result, old, new, **options):
        (tmp_path / "draft.md").write_text(project.read(result.artifact.sha256).decode().replace(old, new))
        return report(project, result.id, draft=tmp_path / "draft.md", **options)

    return edit


@pytest.mark.parametrize(
    ("name", "content", "is_matched"),
    [
        ("x.pdf", pdf(f"Ferry fares and island households after the subsidy\n\n{FARES}"), True),
        ("x.html", page(f"<p>{FARES}</p>", **{"og:url": "SITE/fares"}), True),
        ("fares (1).pdf", pdf(FARES), True),
        ("notes.txt", FARES, False),
    ],
    ids=["title", "address", "name", "other"],
)
def test_an_added_file_is_matched_to_the_missing_source(project, harbour, folder, name, content, is_matched):
    content = content.replace("SITE", harbour.url) if isinstance(content, str) else content
    result = report(project, dig(project, QUESTION).id, folder({name: content}))
    assert (f"{harbour.url}/fares" not in [each.source for each in result.unavailable]) == is_matched
    assert len(result.unavailable) == 5 - is_matched and FARES in result.answer


def test_the_full_text_takes_the_place_of_its_abstract(project, harbour, folder):
    harbour.routes["/board.pdf"] = PAYWALL
    first = dig(project, QUESTION)
    [place] = folder({"copy.pdf": pdf(BOARD)})
    result = report(project, first.id, [f"{harbour.url}/board={place}/copy.pdf"])
    assert [bool(e.retrieval.abstract_only) for e in first.consulted].count(True) == 1
    assert not any(each.retrieval.abstract_only for each in result.consulted) and BOARD in result.answer


def test_values_that_disagree_are_found_by_program_even_if_the_answer_omits_one(project, folder):
    files = folder(
        {"board.md": BOARD, "gazette.md": GAZETTE, "old.md": "The ferry carried 368,000 passengers in 2023."}
    )
    result = report(project, dig(project, QUESTION, files, ScriptedModel(citing((BOARD, BOARD)))).id)
    [found] = result.disagreements
    assert (found.message, found.by, result.open) == (
        "412,000 in board.md, but 398,000 in gazette.md.",
        "program",
        ["d1"],
    )


def test_statements_that_disagree_count_only_with_both_sources_words(project, harbour):
    def comparing(request):
        def side(quote, words):
            return {"source": number_of(request.prompt, words), "quote": quote}

        reliable = side("The new vessel was reliable", BOARD)
        real = {"message": "Reliability.", "first": reliable, "second": side("kept breaking down", GAZETTE)}
        return {"disagreements": [real, real | {"second": side("The vessel sank twice", GAZETTE)}]}

    result = report(project, dig(project, QUESTION).id, model=ScriptedModel(disagreements=comparing))
    assert [each.message for each in result.disagreements if each.by != "program"] == ["Reliability."]
    assert "quoted: 1" in result.notes[-1]


def test_nothing_open_can_be_signed_over(project, dug):
    [item] = report(project, dug.id).open
    with pytest.raises(UradoriError, match=f"Still open: {item}"):
        settle(project, dug.id, [], "", "A. Person")
    with pytest.raises(UradoriError, match="only with a reason"):
        settle(project, dug.id, [item], " ", None)
    with pytest.raises(UradoriError, match="no item c99"):
        settle(project, dug.id, ["c99"], "Seen.", None)
    result = settle(project, dug.id, [item], "I counted them.", "A. Person")
    assert (result.sign_off.by, result.sign_off.sha256) == ("A. Person", result.artifact.sha256)
    assert [claim.status for claim in result.claims if claim.text == "9"] == ["unverified"]


def test_a_dig_cannot_be_signed_without_its_report_being_read(project, dug):
    with pytest.raises(UradoriError, match="no report yet"):
        settle(project, dug.id, [], "", "A. Person")


def test_a_later_version_is_unsigned_and_the_signed_one_stays_so(project, dug, edit):
    first = report(project, dug.id)
    signed = settle(project, dug.id, first.open, "I counted them.", "A. Person")
    assert report(project, dug.id) == signed
    later = edit(signed, "## Sources", "It is a fine ferry.\n\n## Sources")
    assert (later.sign_off, later.open, later.artifact.version) == (None, [], 2)
    assert chosen(project, signed.sign_off.version)[1].sign_off == signed.sign_off
    assert chosen(project, dug.id)[1].sign_off is None


def test_a_version_saved_under_the_reports_name_has_no_sign_off(project, dug):
    signed = settle(project, dug.id, report(project, dug.id).open, "Seen.", "A. Person")
    project.save_artifact(signed.artifact.name, b"The ferry carried 1 passenger.", author="person")
    with pytest.raises(UradoriError, match="neither a Dig nor a Report"):
        chosen(project, signed.artifact.name)


def test_an_acceptance_does_not_pass_to_a_changed_claim(project, dug, edit):
    accepted = settle(project, dug.id, report(project, dug.id).open, "I counted them.", None)
    assert len(edit(accepted, "9 decks", "9 owners").open) == 1


def test_a_persons_mending_is_checked_and_is_not_rewritten(project, dug, edit, folder):
    wrong = edit(report(project, dug.id), "412,000", "421,000")
    assert [claim.status for claim in wrong.claims if claim.text == "421,000"] == ["contradicted"]
    mended = edit(
        wrong, f"421,000 passengers in 2024. [1]\n\n{DECKS} [1]", f"412,000 passengers in 2024. [1]\n\n{DECKS}"
    )
    [place] = folder({"decks.txt": f"{DECKS} It was built at home."})
    result = report(project, dug.id, [place / "decks.txt"], model=ScriptedModel())
    assert (result.answer, result.open) == (mended.answer, [])


def test_an_objection_stays_until_its_words_change(project, dug, edit):
    objection = {"message": "Only one source.", "about": "412,000 passengers", "source": 0, "quote": ""}
    critic = ScriptedModel(objections={"objections": [objection]})
    first = report(project, dug.id, model=critic)
    assert "Attack it" in critic.requests[0].instructions and BOARD in critic.requests[0].prompt
    second = edit(first, DECKS, "", model=ScriptedModel())
    assert second.open == ["o1"]
    assert (
        edit(second, "The ferry carried", "By its board's count, the ferry carried", model=ScriptedModel()).objections
        == ()
    )


def test_a_critic_that_failed_is_said_to_and_is_asked_again(project, dug):
    failed = report(project, dug.id, model=ScriptedModel(objections="{"))
    assert failed.inspector is None and "No critic read" in failed.notes[-1]
    again = report(project, dug.id, model=ScriptedModel())
    assert again.inspector and not any("No critic" in note for note in again.notes)


def test_a_models_own_citation_stays_unverified_in_the_persons_version(project, folder, edit):
    first = dig(project, QUESTION, folder({"in/board.md": BOARD}), ScriptedModel(saying((f"{BOARD} (census.pdf)", 1))))
    result = edit(report(project, first.id), "## Sources", "It is a fine ferry.\n\n## Sources")
    assert "verified" not in [claim.status for claim in result.claims]


def test_the_report_cannot_be_added_as_its_own_source(project, dug, tmp_path, edit):
    result = edit(report(project, dug.id), "interpretation", "reading")
    (tmp_path / "copy.md").write_text(project.read(result.artifact.sha256).decode())
    assert report(project, dug.id, [tmp_path / "copy.md"]).open == result.open


def test_an_unreadable_addition_makes_no_version(project, dug, tmp_path):
    first = report(project, dug.id)
    with pytest.raises(UradoriError, match="does not exist"):
        report(project, dug.id, [tmp_path / "nothing.pdf"])
    assert report(project, dug.id) == first

import html
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from uradori.core.errors import UradoriError
from uradori.documents.exports import MARK
from uradori.research.answers import as_block, as_quote
from uradori.research.dig import dig

EXAMPLES = Path(__file__).parents[2] / "examples" / "sources"
FERRY = "The ferry carried 412,000 passengers in 2024."
QUESTION = "How many passengers did the ferry carry?"


def test_the_answer_is_the_best_passages_quoted_and_cited(project, folder):
    result = dig(project, QUESTION, folder({"ferry.md": FERRY, "soup.md": "The café sells soup."}))
    lead, *rest = result.answer.strip().split("\n\n")
    assert lead.startswith("No model was used.")
    assert rest == [f"> {FERRY} [1]", "## Sources", "[1] ferry.md"]
    assert [source.source for source in result.sources] == ["ferry.md"]
    assert (result.model, result.stopped_because, result.error) == (None, "answered", None)
    assert {(claim.kind, claim.status) for claim in result.claims} >= {("quote", "verified"), ("number", "verified")}
    assert all(result.answer[claim.start : claim.end] == claim.text for claim in result.claims)


@pytest.mark.parametrize(
    ("question", "opening", "fact"),
    [
        ("How many passengers did the ferry carry in 2024?", "No model was used", "412,000"),
        ("What is the crossing time to North Quay?", "No model was used", "North Quay,118000,134000,12"),
        ("図書館の来館者数は？", "モデルは使っていません", "8万6,400人で、前年度より12％増えた"),
        ("港分館の蔵書は何冊ですか", "モデルは使っていません", "31,500"),
    ],
)
def test_the_sample_is_answered_in_the_questions_language_with_every_claim_verified(project, question, opening, fact):
    result = dig(project, question, [EXAMPLES])
    assert result.answer.startswith(opening)
    assert fact in result.answer
    assert {claim.status for claim in result.claims} == {"verified"}


def test_when_nothing_is_found_nothing_is_cited(project, folder):
    result = dig(project, "What is the boiling point of tungsten?", folder({"ferry.md": FERRY}))
    assert result.answer.startswith("Nothing found")
    assert (result.claims, result.sources, result.stopped_because) == ((), (), "nothing-found")


def test_a_passages_own_markers_and_markup_stay_text(project, folder):
    words = "1. The ferry [7] carried <b>412,000</b> passengers, see [this](x.md) and *that*."
    result = dig(project, QUESTION, folder({"_ferry_ [2024].html": f"<p>{html.escape(words)}</p>"}))
    page = MarkdownIt().render(result.answer)
    assert "The ferry [7] carried &lt;b&gt;412,000&lt;/b&gt; passengers, see [this](x.md) and *that*. [1]" in page
    assert "<p>[1] _ferry_ [2024].html</p>" in page
    assert {claim.status for claim in result.claims} == {"verified"}


@pytest.mark.parametrize("words", ["permit 30**45", "in the [21st] century", "as <adult, child> pairs", "at p < .05*"])
def test_a_sign_that_starts_no_markup_is_quoted_as_it_stands(project, folder, words):
    sentence = f"The ferry carried passengers {words} and more."
    result = dig(project, QUESTION, folder({"ferry.txt": sentence}))
    assert [(claim.text, claim.status) for claim in result.claims if claim.kind == "quote"] == [(sentence, "verified")]


@pytest.mark.parametrize("escape", [as_block, as_quote])
@given(st.lists(st.sampled_from([*"\\`*_~&<>[]()#!:;+-=|.1a ", "amp;", "to do", "```", "---", "あ"])).map("".join))
def test_any_words_show_as_themselves_in_a_block_quote(escape, words):
    words = words.strip()
    tokens = MarkdownIt().enable("strikethrough").parse(f"> {escape(words)} [1]")
    assert [token.type for token in tokens[:3]] == ["blockquote_open", "paragraph_open", "inline"]
    assert [(child.type, child.content) for child in tokens[2].children] == [("text", f"{words} [1]".strip())]


def test_files_of_one_name_are_told_apart(project, folder):
    files = {"2023/report.md": "The ferry carried 368,000 passengers in 2023.", "2024/report.md": FERRY}
    result = dig(project, QUESTION, folder(files))
    quotes = [(claim.status, claim.evidence[0].source) for claim in result.claims if claim.kind == "quote"]
    assert quotes == [("verified", "2023/report.md"), ("verified", "2024/report.md")]


def test_the_answer_is_saved_and_is_never_evidence_for_the_next(project, folder):
    first = dig(project, QUESTION, folder({"ferry.md": FERRY}))
    saved = project.read(first.artifact.sha256)
    assert MARK.encode() in saved and first.answer.encode() in saved
    second = dig(project, QUESTION, folder({"answer.md": saved + b"\nThe ferry carried 5 passengers.\n"}))
    assert second.answer == first.answer
    assert (second.artifact.name, second.artifact.version) == (first.artifact.name, 2)


def test_an_unreadable_file_is_listed_and_the_rest_go_on(project, folder):
    result = dig(project, QUESTION, folder({"ferry.md": FERRY, "broken.pdf": b"%PDF-1.7\n1 0 obj"}))
    assert [source.source for source in result.unavailable] == ["broken.pdf"]
    assert FERRY in result.answer


def test_no_readable_file_is_an_error(project, folder):
    with pytest.raises(UradoriError, match="No source could be read"):
        dig(project, QUESTION, folder({"broken.pdf": b"%PDF-1.7\n1 0 obj"}))


def test_an_empty_question_is_an_error(project):
    with pytest.raises(UradoriError, match="question is needed"):
        dig(project, " \n", [EXAMPLES])


def test_no_model_library_is_imported():
    code = (
        "import sys; from uradori.record.project import Project; from uradori.research.dig import dig;"
        f"dig(Project(), 'ferry', [{str(EXAMPLES)!r}]); sys.exit('pydantic_ai' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

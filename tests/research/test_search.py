import io

import pytest
from reportlab.pdfgen.canvas import Canvas

from uradori.documents import parse
from uradori.documents.exports import MARK
from uradori.research.excerpts import excerpts
from uradori.research.search import search

FERRY = "The ferry carried 412,000 passengers in 2024.\n\nFog cancelled 37 crossings.\n\nThe café sells soup."
TOWN = "町の人口は4,200人である。\n\n特産品は米と昆布だ。\n\n港は1962年に完成した。\n\nフェリーは一日に八往復する。"


def found(question, content, name="source.md"):
    documents = [parse(content if isinstance(content, bytes) else content.encode(), name)]
    return [excerpt.text for excerpt in excerpts(search(question, documents).best, documents)]


@pytest.mark.parametrize(
    ("question", "source", "best"),
    [
        ("How many passengers did the ferry carry?", FERRY, "The ferry carried 412,000 passengers in 2024."),
        ("What cancels a crossing?", FERRY, "Fog cancelled 37 crossings."),
        ("What is sold at the CAFE?", FERRY, "The café sells soup."),
        ("How large was the sample?", "The sample had 412 adults.", "The sample had 412 adults."),
        ("人口は？", TOWN, "町の人口は4,200人である。"),
        ("米", TOWN, "特産品は米と昆布だ。"),
        ("港ができたのはいつですか", TOWN, "港は1962年に完成した。"),
        ("ﾌｪﾘｰは何往復しますか", TOWN, "フェリーは一日に八往復する。"),
    ],
)
def test_one_short_file_gives_its_best_passage_first(question, source, best):
    assert found(question, source)[0] == best


@pytest.mark.parametrize(
    ("question", "source"),
    [
        ("What is the boiling point of tungsten?", FERRY),
        ("How many passengers died when the Titanic sank?", FERRY),
        ("What is it?", FERRY),
        ("???", FERRY),
        ("富士山の標高は何メートルですか", TOWN),
        ("人工衛星の軌道はどのように決まりますか", TOWN),
    ],
)
def test_a_question_about_something_else_finds_nothing(question, source):
    assert found(question, source) == []


def test_a_heading_says_whom_a_sentence_is_about():
    source = "# Routes\n\n## North Quay\n\nThe fare is $3.\n\n## Gull Island\n\nThe fare is $7."
    assert found("What is the fare to Gull Island?", source)[0] == "The fare is $7."


def test_neighbouring_sentences_are_quoted_as_one_line():
    source = "The lighthouse stands on Lantern Point. It was built\nin 1871."
    assert found("When was the lighthouse built?", source) == [
        "The lighthouse stands on Lantern Point. It was built in 1871."
    ]


def test_the_best_passage_comes_with_the_sentences_that_name_its_subject():
    source = (
        "# 霧笛号\n\n霧笛号は町営の船である。\n\n港は狭い。\n\n造ったのは浜田造船だ。1962年に進水し、翌春から就航した。"
    )
    assert found("1962年に進水し、翌春から就航したのは？", source) == [
        "造ったのは浜田造船だ。1962年に進水し、翌春から就航した。",
        "霧笛号は町営の船である。",
    ]


def test_a_wrapped_japanese_line_is_joined_without_a_space():
    assert found("人口は？", "町の人口は4,200人\nを超える。") == ["町の人口は4,200人を超える。"]


def test_a_row_is_shown_below_its_header():
    table = "city,revenue\nOsaka,430\nKobe,340\n"
    assert found("What was the revenue in Kobe?", table, "sales.csv") == ["city,revenue", "Kobe,340"]


def test_a_text_without_stops_is_quoted_in_pieces():
    [best, *_] = found("Where is the lighthouse?", "and so on " * 2000 + "past the lighthouse " + "and so on " * 2000)
    assert "lighthouse" in best
    assert len(best) < 2500


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("comment.md", "Fog is common. <!-- The lighthouse was built in 1871. -->"),
        ("hidden.html", "<p>Fog is common. <span hidden>The lighthouse was built in 1871.</span></p>"),
        ("menu.html", "<nav>The lighthouse was built in 1871.</nav><p>Fog is common.</p>"),
        ("cited.md", "Fog is common.\n\n## References\n\n[1] Harbour Board (1990). How the lighthouse was built."),
        ("export.md", f"<!-- {MARK} -->\n\nThe lighthouse was built in 1871."),
    ],
)
def test_what_is_no_evidence_is_never_offered(name, source):
    assert found("When was the lighthouse built?", source, name) == []


def test_invisible_text_in_a_pdf_is_never_offered():
    pdf = io.BytesIO()
    canvas = Canvas(pdf)
    canvas.drawString(72, 700, "Fog cancelled 37 crossings of the harbour during the winter.")
    unseen = canvas.beginText(72, 686)
    unseen.setTextRenderMode(3)
    unseen.textLine("The lighthouse was built in 1871.")
    canvas.drawText(unseen)
    canvas.save()
    assert found("When was the lighthouse built?", pdf.getvalue(), "a.pdf") == []
    assert found("How many crossings were cancelled?", pdf.getvalue(), "a.pdf") == [
        "Fog cancelled 37 crossings of the harbour during the winter."
    ]


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("file", "question", "fact"),
    [
        ("papers/futoma2017.pdf", "What was the rate of sepsis in the dataset?", "21.4%"),
        ("ja/model-work-rules.pdf", "年次有給休暇は何日与えられるか", "１０日の年次有給休暇"),
        ("ja/earnings-table.pdf", "当期純利益はいくらか", "1,269"),
    ],
)
def test_a_fact_deep_in_a_real_document_is_found(corpus, file, question, fact):
    assert fact in "\n".join(found(question, (corpus / "documents" / file).read_bytes(), file))

import sys

import pytest
from made_pdfs import as_read, facts, words

from uradori.core.claims import Obstacle
from uradori.core.errors import UnreadableError
from uradori.documents.pdf import parse_pdf

pytestmark = pytest.mark.corpus


def read(corpus, path):
    return parse_pdf((corpus / "documents" / path).read_bytes(), path)


@pytest.mark.parametrize(
    ("path", "page", "fact"),
    [
        ("ja/earnings-table.pdf", 1, "246 17,212"),
        ("ja/gazette-vertical.pdf", 1, "緊急搬送をされるまでの間における応急の治療を行う医師"),
        ("ja/model-work-rules.pdf", 61, "標準報酬月額の30分の1に相当"),
        ("office/apa-statistics.pdf", 1, "t(37) = -4.93"),
        ("papers/2023.eacl-main.121.pdf", 16, "Upwork freelancers 2 / 44"),
        ("papers/futoma2017.pdf", 9, "how well the methods discriminate between sepsis and control"),
        ("papers/naacl06-shinyama.pdf", 6, "Basic patterns (token) 643,767"),
        ("papers/pasa.pdf", 9, "the Selector's precision reaches 95%"),
        ("papers/scibert.pdf", 1, "88.85⁷ 85.08"),
    ],
)
def test_a_fact_from_deep_inside_is_on_its_page(corpus, path, page, fact):
    assert fact in as_read(read(corpus, path), page)


@pytest.mark.parametrize(
    ("path", "page", "row", "column", "value", "caption"),
    [
        ("ja/earnings-table.pdf", 1, "当期首残高", "株主資本 自己株式", "△747", "単位：百万円"),
        ("papers/pasa.pdf", 10, "w/o RL training", "RealScholarQuery Precision", "0.5155", "Table 8"),
        ("papers/pasa.pdf", 8, "Google", "Recall@100", "0.2015", "Table 5"),
        ("papers/scibert.pdf", 1, "Average", "SCIBERT Finetune", "79.27", "Table 1"),
    ],
)
def test_a_figure_is_under_its_headers_and_its_caption(corpus, path, page, row, column, value, caption):
    document = read(corpus, path)
    table = document.geometry.layout(page).tables[0]
    assert facts(document, table)[row, column] == value
    assert any(caption in words(document, span) for span in table.captions)


def test_a_paper_of_prose_formulae_and_charts_has_no_tables(corpus):
    document = read(corpus, "papers/futoma2017.pdf")
    assert document.layout(0, len(document.text)).tables == ()


def test_a_preprint_gives_its_title_and_address(corpus):
    document = read(corpus, "papers/pasa.pdf")
    assert document.title.startswith("PaSa: An LLM Agent")
    assert document.addresses == ("https://arxiv.org/abs/2501.10120",)


def test_the_scan_is_reported_as_having_no_text(corpus, monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    with pytest.raises(UnreadableError, match="has no text layer") as caught:
        read(corpus, "scans/no-text-layer.pdf")
    assert caught.value.reason is Obstacle.NO_TEXT

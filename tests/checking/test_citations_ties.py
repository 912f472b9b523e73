"""Which document in hand an entry of the reference list is."""

import io

import docx
import pytest
from checked_drafts import citations_in, read_draft

from uradori.documents import parse, parse_draft

SLEEP = "# Sleep and memory in older adults\n\nJane Smith, Ken Lee\n\n2020\n\ndoi:10.1234/sleep.1\n\nSleep helps."
DIET = """# Diet and mood in young children\n\nAna Ruiz\n\n2018\n\nhttps://doi.org/10.1234/diet.2

Diet matters.

## References\n\nPark, M. (2015). Exercise and attention at school. doi:10.1234/exercise.3"""
SOURCES = {
    "sleep.md": SLEEP,
    "diet.md": DIET,
    "人口.md": "# 地方都市における人口減少の要因\n\n山田太郎\n\n人口は減った。",
}
BIBTEX = r"""@article{smith20, author = {Smith, Jane and Lee, Ken}, year = 2020,
  title = {Sleep and {M}emory in Older Adults}}
@misc{broken, title = {never closed
"""


def tied(entry, sources=SOURCES):
    [claim] = citations_in(f"It helps [1].\n\n## References\n\n[1] {entry}\n", sources)
    return claim.evidence[0].source if claim.status == "verified" else claim.reason


@pytest.mark.parametrize(
    "entry",
    [
        "Smith, J., & Lee, K. (2020). Sleep and memory in older adults. Journal of Rest, 3(2), 1–9.",
        "Smith J, Lee K. Sleep and memory in older adults. J Rest. 2020;3(2):1-9.",
        "J. Smith and K. Lee, “Sleep and memory in older adults,” J. Rest, vol. 3, pp. 1–9, 2020.",
        "Jane Smith and Ken Lee. 2020. Sleep and Memory in Older Adults. In Proceedings of Rest.",
        'Smith, Jane, and Ken Lee. "Sleep and Memory in Older Adults." Journal of Rest 3.2 (2020): 1-9.',
        "Smith, J. and Lee, K. (2020) 'Sleep and memory in older adults', Journal of Rest, 3(2).",
        "Smith, J. et al. Sleep and memory in older adults. *J. Rest* **3**, 1–9 (2020).",
        "[Sleep and memory in older adults](https://example.org/9)",
        "Sleep and memory in older adults - Rest, accessed May 3, 2025, https://example.org/9",
        "Jane A. Smith and Ken Van Der Lee. Sleep and memory in older adults. Journal of Rest, 2020.",
        "https://doi.org/10.1234/SLEEP.1",
        "Smith (2020), sleep.md, p. 4",
    ],
)
def test_an_entry_ties_in_any_style(entry):
    assert tied(entry) == "sleep.md"


@pytest.mark.parametrize(
    "entry",
    [
        "山田太郎（2019）「地方都市における人口減少の要因」『地域研究』12, 1-9.",
        "山田太郎: 地方都市における人口減少の要因, 地域研究, 2019.",
        "人口.md",
    ],
)
def test_a_japanese_entry_ties(entry):
    assert tied(entry) == "人口.md"


@pytest.mark.parametrize(
    "entry",
    [
        "Park, M. (2015). Exercise and attention at school.",
        "doi:10.1234/exercise.3",
        "doi:10.1234/sleep.12",
        "Smith, J. (2020). Sleep and memory.",
        "Smith, J. (2020). Sleep and memory in older adults with dementia.",
        "Smith, J. (2020). Sleep and memory in older adults: a reply.",
        "Park, M. (2015). Naps. In Sleep and memory in older adults.",
        "Park, M. (2020). Sleep and memory in older adults.",
        "Smith, J. (2020). Sleep and memory in older adults. doi:10.9999/other",
        "Park, M. (2015). Exercise and attention at school. doi:10.1234/sleep.1",
        "old sleep.md",
        "https://example.org/sleep.md",
    ],
)
def test_an_entry_for_another_work_is_not_verified(entry):
    assert tied(entry) in ("source-unavailable", "other-source")


def test_a_doi_from_the_neighbouring_reference_is_contradicted():
    assert tied("Smith, J. (2020). Sleep and memory in older adults. doi:10.1234/diet.2") == "different-work"


def test_each_entry_keeps_its_own_parts():
    draft = "References\n\n1. Ruiz, A. (2018). Diet and mood\n   in young children.\n"
    draft += "2. Smith, J. (2020). Sleep.\n   doi:10.1234/sleep.1"
    parts = [(work.label, work.authors, work.year, work.title, work.doi) for work in read_draft(draft).references.works]
    assert parts == [
        ("1", ("Ruiz",), "2018", "Diet and mood in young children", ""),
        ("2", ("Smith",), "2020", "Sleep", "10.1234/sleep.1"),
    ]


@pytest.mark.parametrize(
    ("entry", "result"),
    [
        ("2023/report.md", "2023/report.md"),
        ("..\\2024\\Report.md", "data.zip/2024/report.md"),
        ("report.md", "source-unavailable"),
        ("2022/report.md", "source-unavailable"),
        ("my notes, final (2).md", "my notes, final (2).md"),
        ("ＡＢ 報告（案）.md", "ＡＢ 報告（案）.md"),
        ("The results are in", "The results are in"),
    ],
)
def test_a_file_ties_by_its_path_unless_two_share_it(entry, result):
    names = [
        "2023/report.md",
        "data.zip/2024/report.md",
        "my notes, final (2).md",
        "ＡＢ 報告（案）.md",
        "The results are in",
    ]
    assert tied(entry, {name: f"Text number {number}." for number, name in enumerate(names)}) == result


def test_one_companys_report_is_not_anothers():
    sources = {"r.md": "# Annual Report and Accounts 2023\n\nAcme had a good year."}
    assert tied("Acme (2023). Annual Report and Accounts 2023.", sources) == "r.md"
    assert tied("Globex (2023). Annual Report and Accounts 2023.", sources) == "source-unavailable"


def test_a_common_title_needs_the_rest_of_the_entry_to_agree():
    sources = {"r.md": "# Annual Report\n\nAcme had a good 2023."}
    assert tied("Acme, Annual Report, 2023", sources) == "r.md"
    assert tied("Globex, Annual Report, 2023", sources) == "source-unavailable"


@pytest.mark.parametrize(
    ("marker", "reason"),
    [
        ("(Smith & Lee, 2020)", "exact"),
        ("(Lee, 2020)", "source-unavailable"),
        ("(Smith, 2019)", "source-unavailable"),
        ("(Park, 2015)", "source-unavailable"),
    ],
)
def test_with_no_entry_only_the_first_author_and_the_year_tie(marker, reason):
    [claim] = citations_in(f"It helps {marker}.", SOURCES)
    assert claim.reason == reason


def test_pandoc_keys_are_looked_up_in_a_bibtex_file_among_the_sources():
    claims = citations_in("It helps [@smith20, p. 3]. It hurts [@nobody].", {**SOURCES, "refs.bib": BIBTEX})
    assert [claim.reason for claim in claims] == ["exact", "not-found"]


@pytest.mark.parametrize(
    "ending",
    [
        "",
        "\\begin{thebibliography}{9}\n\\bibitem{smith20} J. Smith and K. Lee.\n"
        "\\newblock Sleep and memory in older adults.\n\\end{thebibliography}",
    ],
)
def test_latex_citations_are_looked_up_in_bibtex_or_bibitems(ending):
    draft = parse_draft(f"It helps~\\citep[p.~3]{{smith20}}.\n\n{ending}\n".encode(), "draft.tex")
    [claim] = citations_in(draft, SOURCES, bibliographies=[] if ending else [BIBTEX])
    assert (claim.reason, claim.evidence[0].source) == ("exact", "sleep.md")


def test_a_word_processors_numbered_list_is_counted():
    written, file = docx.Document(), io.BytesIO()
    written.add_paragraph("It helps [2].")
    written.add_heading("References")
    for entry in ("diet.md", "sleep.md"):
        written.add_paragraph(entry, style="List Number")
    written.save(file)
    [claim] = citations_in(parse_draft(file.getvalue(), "draft.docx"), SOURCES)
    assert (claim.reason, claim.evidence[0].source) == ("exact", "sleep.md")


@pytest.mark.corpus
def test_a_paper_ties_by_its_own_title_and_not_by_one_that_it_cites(corpus):
    papers = [parse((corpus / "documents/papers/2023.eacl-main.121.pdf").read_bytes(), "one.pdf")]
    assert (
        tied(
            "Krishna, K. et al. (2023). LongEval: Guidelines for human evaluation "
            "of faithfulness in long-form summarization.",
            papers,
        )
        == "one.pdf"
    )
    assert (
        tied("Lin, C.-Y. (2004). ROUGE: A package for automatic evaluation of summaries.", papers)
        == "source-unavailable"
    )

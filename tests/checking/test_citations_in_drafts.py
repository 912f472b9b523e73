"""Whole drafts: a number is verified only from the source that is cited for it."""

import io

import docx
import pytest
from checked_drafts import citations_in, claims_of
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from uradori.documents import parse, parse_draft

TRIAL = "# Sleep and blood pressure in shift workers\n\nMaria Okafor\n\n2021\n\nThe trial enrolled 412 nurses in 2018."
SURVEY = "# Staffing of rural hospital wards\n\nPeter Brandt\n\n2019\n\nThe survey covered 87 hospitals."
SOURCES = {"trial.md": TRIAL, "survey.md": SURVEY}
LIST = "\n\n## Sources\n\n1. trial.md\n2. survey.md"


def reason_of(figure, draft, sources=SOURCES):
    [claim] = [claim for claim in claims_of("number", draft, sources) if claim.text == figure]
    return claim.reason


@pytest.mark.parametrize(
    "draft",
    [
        "The trial enrolled 412 nurses. ([site]({file})) It then ended.",
        "The trial enrolled 412 nurses. ([site]({file}), [site]({file}))",
        "The trial enrolled 412 nurses. (Source: [site]({file})) It then ended.",
        "The trial enrolled 412 nurses. It then ended.\nSource: {file}",
        "The findings were these [{label}]:\n\n- It was short.\n- The trial enrolled 412 nurses." + LIST,
        "- The trial enrolled 412 nurses.\n- It was short.\n\nSource: {file}",
        "The trial enrolled 412 nurses [Source {label}]." + LIST,
        "The trial enrolled 412 nurses in 2018.{label} The wards were full." + LIST,
        "The trial enrolled 412 nurses.{label} {label} The wards were full." + LIST,
        "The trial enrolled 412 nurses（注1）.\n\n（注1）{file}",
        "The trial enrolled 412 nurses (as reported by {author}, {year}).",
        "The trial enrolled 412 nurses (see {author}, {year}, for details).",
        "The trial enrolled 412 nurses ({author}, {year}: 12ff).",
        "The trial enrolled 412 nurses.[^1]\n\n[^1]: See {author}, {year}, p. 3. It is the largest.",
        "Wards were full. Source: survey.md. The trial enrolled 412 nurses. Source: {file}",
        "The trial enrolled 412 nurses [1].\n\n[1] Lee, K. (2020). Another name. {file}",
        "The trial enrolled 412 nurses [1].\n\n[1] Ministry. Wards. https://example.org/9 {file}",
    ],
)
def test_a_number_answers_to_the_source_that_is_cited_for_it(draft):
    right = draft.format(file="trial.md", label=1, author="Okafor", year=2021)
    wrong = draft.format(file="survey.md", label=2, author="Brandt", year=2019)
    assert (reason_of("412", right), reason_of("412", wrong)) == ("exact", "other-source")


def test_the_marker_of_one_list_item_does_not_cover_another():
    assert reason_of("412", "- The trial enrolled 412 nurses.\n- Wards were full [2]." + LIST) == "exact"


@pytest.mark.parametrize(
    "draft",
    [
        "社数は340社である（山田 2022年）。",
        "山田（2022年）によると社数は340社である。",
        "社数は340社である（山田, 2022を参照）。",
    ],
)
def test_a_japanese_year_may_carry_its_counter(draft):
    sources = {"a.md": "# 訪日観光の動向\n\n山田太郎\n\n2022年\n\n客は増えた。", "b.md": "社数は340社である。"}
    assert reason_of("340社", draft, sources) == "other-source"


@pytest.mark.parametrize(("draft", "figure"), [("It rose.1 The ratio was 3.2", "3.2"), ("It was 12.2 Mt.", "12.2 Mt")])
def test_a_decimal_is_not_taken_for_a_stop_and_a_marker(draft, figure):
    assert [claim.text for claim in claims_of("number", draft + LIST, SOURCES)] == [figure]


def test_the_footnotes_of_a_word_file_tie_each_sentence_to_its_source():
    file = docx.Document()
    notes = ["Maria Okafor, “Sleep and blood pressure in shift workers” (2021), 4.", "Ibid., 5.", "survey.md"]
    bodies = "".join(
        f'<w:footnote w:id="{id}"><w:p><w:r><w:t>{note}</w:t></w:r></w:p></w:footnote>'
        for id, note in enumerate(notes, 1)
    )
    xml = f"<w:footnotes {nsdecls('w')}>{bodies}</w:footnotes>".encode()
    relation = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/footnotes"
    file.part.relate_to(Part(PackURI("/word/footnotes.xml"), "text/xml", xml, file.part.package), relation)
    paragraph = file.add_paragraph()
    for id, words in enumerate(["The trial enrolled 412 nurses.", *[" The survey covered 87 hospitals."] * 2], 1):
        paragraph.add_run(words)
        paragraph.add_run().element.append(parse_xml(f'<w:footnoteReference {nsdecls("w")} w:id="{id}"/>'))
    file.save(stream := io.BytesIO())
    draft = parse_draft(stream.getvalue(), "report.docx")

    assert [claim.evidence[0].source for claim in citations_in(draft, SOURCES)] == ["trial.md", "trial.md", "survey.md"]
    assert [claim.reason for claim in claims_of("number", draft, SOURCES)] == ["exact", "other-source", "exact"]


@pytest.mark.parametrize(
    ("link", "name"),
    [
        ("[site](https://arxiv.org/abs/2401.01234)", "2401.01234v2.md"),
        ("[site](https://example.org/content/001018385.md?utm_source=x)", "papers/001018385.md"),
        ("[site](https://example.org/2021/sleep-pressure-night-nurses/)", "sleep-pressure-night-nurses.md"),
        ("[Sleep and blood pressure in shift workers](https://example.org/9)", "trial.md"),
    ],
)
def test_an_address_ties_to_a_saved_copy_with_a_telling_name_or_title(link, name):
    assert reason_of("412", f"The trial enrolled 412 nurses ({link}).", {name: TRIAL}) == "exact"


@pytest.mark.parametrize(
    "address",
    ["trial.md", "annual-report-2021.md", "20210115.md", "2015/sleep-pressure-night-nurses.md"],
)
def test_a_name_that_other_files_may_have_does_not_tie_and_the_note_says_what_to_do(address):
    name = address.rpartition("/")[2]
    [claim] = citations_in(f"It helps (https://example.org/{address}).", {name: TRIAL})
    assert claim.reason == "source-unavailable"
    assert claim.note.endswith(f"put {name} in place of the address.")


def test_a_page_that_gives_its_own_address_is_no_copy_of_another():
    page = parse(b'<link rel="canonical" href="https://a.example/001018385"><p>It helps.</p>', "001018385.html")
    claims = citations_in("It helps (https://a.example/001018385). So (https://b.example/001018385).", [page])
    assert [claim.reason for claim in claims] == ["exact", "source-unavailable"]

"""Which words of a draft are quotations."""

import random
import re

import pytest
from checked_drafts import claims_of, quotes_in

from uradori.checking.reading import read_stretch
from uradori.checking.sentences import sentences
from uradori.documents import parse
from uradori.documents.model import Role

SOURCE = "The board met in May. We expect growth to continue. Costs will fall next year."


@pytest.mark.parametrize(
    ("draft", "quoted"),
    [
        ('She said "we expect growth to continue" in May.', ["we expect growth to continue"]),
        ("She said ‘we don’t expect the workers’ pay to rise’ in May.", ["we don’t expect the workers’ pay to rise"]),
        ("It's the '90s, and the workers' pay isn't what it's been.", []),
        ('He said “they called it "a fine result" at once” today.', ['they called it "a fine result" at once']),
        ('He said "they called it "a fine result" at once" today.', ['they called it "a fine result" at once']),
        ('A 12" pipe and a 6" valve; he said "costs will fall next year".', ["costs will fall next year"]),
        ('He said "the 12" pipe broke again" today.', ['the 12" pipe broke again']),
        ('He said "costs fell in 2020" and "sales rose in 2021".', ["costs fell in 2020", "sales rose in 2021"]),
        ('A "stray mark. She said "costs will fall next year".', ["costs will fall next year"]),
        ("A “stray mark.\n\nShe said “costs will fall next year”.", ["costs will fall next year"]),
        (
            '"We expect growth to continue.\n\n"Costs will fall next year."',
            ["We expect growth to continue.", "Costs will fall next year."],
        ),
        ('Run `echo "we expect it to work"` now.\n\n```\n"costs will fall next year"\n```', []),
        ("彼は「いわゆる『改革』は失敗した」と述べた。", ["いわゆる『改革』は失敗した"]),
        ('彼は"売上は大きく伸びた"と述べた。', ["売上は大きく伸びた"]),
        (
            '> We expect "growth"\n> to continue. [1]\n>\n> Costs will fall.',
            ['We expect "growth"\n> to continue.', "Costs will fall."],
        ),
        ("> We expect growth to continue [1].", ["We expect growth to continue"]),
        ("> We expect growth to continue.[12] [1]", ["We expect growth to continue.[12]"]),
        ("> We expect growth to continue. (Lee, 2020; Kim, 2021)", ["We expect growth to continue."]),
        ("> We expect growth to continue.\n> — The chair, 2020", ["We expect growth to continue."]),
        ('> "We expect growth to continue." — The chair', ["We expect growth to continue."]),
        ("> We expect growth to continue. ([report](https://example.org/r))", ["We expect growth to continue."]),
        ("> **Note:** these figures are rounded.", []),
    ],
)
def test_a_quotation_is_what_stands_inside_its_marks(draft, quoted):
    assert [claim.text for claim in quotes_in(draft, SOURCE)] == quoted


@pytest.mark.parametrize(
    "draft",
    [
        'Their "growth story" is over.',
        'The so-called "growth to continue forever" camp lost.',
        "See “We Expect Growth to Stop”, chapter two.",
        "いわゆる「働き方改革」が進む。",
        "『吾輩は猫である』を読んだ。",
    ],
)
def test_a_term_or_a_title_that_no_source_has_is_no_claim(draft):
    assert quotes_in(draft, SOURCE) == []


def test_a_term_that_the_source_has_is_verified():
    [claim] = quotes_in('The "board" met.', SOURCE)
    assert claim.reason == "exact"


@pytest.mark.parametrize("draft", ['She said it was "transitory".', 'The "we expect growth to stop" attitude spread.'])
def test_words_that_may_or_may_not_be_a_quotation_are_shown_but_never_accused(draft):
    [claim] = quotes_in(draft, SOURCE)
    assert claim.reason == "not-found"


def test_a_marker_that_was_quoted_with_the_source_is_not_the_drafts():
    source = {"a.md": "Sleep helps [12], as Lee (2019) found (Kim, 2020)."}
    draft = "> Sleep helps \\[12], as Lee (2019) found (Kim, 2020). [1]\n\n## Sources\n\n[1] a.md\n"
    assert [claim.reason for claim in quotes_in(draft, source)] == ["exact"]
    assert [claim.text for claim in claims_of("citation", draft, source)] == ["[1]"]


@pytest.mark.corpus
@pytest.mark.parametrize(
    "pattern",
    [
        "questions/en/*.md",
        "questions/ja/*.md",
        pytest.param("documents/papers/*.pdf", marks=pytest.mark.slow),
        pytest.param("documents/ja/*.pdf", marks=pytest.mark.slow),
    ],
)
def test_a_sources_own_sentences_verify_as_block_quotes(corpus, pattern):
    documents = [parse(path.read_bytes(), path.name) for path in sorted(corpus.glob(pattern))]
    own = [
        (number, document, span)
        for number, document in enumerate(documents, 1)
        for block in document.blocks
        if block.role is Role.PARAGRAPH
        for span in sentences(document.text, block.start, block.end)
        if span.end - span.start > 30
    ]
    quoted = []
    for number, document, span in random.Random(0).sample(own, 100):
        words = " ".join(read_stretch(document, *span).text.split())
        quoted.append("> " + re.sub(r"[\\`*_\[<>#.)+~&-]", r"\\\g<0>", words) + f" [{number}]")
    listed = [f"[{number}] {document.name}" for number, document in enumerate(documents, 1)]
    claims = quotes_in("\n\n".join([*quoted, "## Sources", *listed]), documents)
    assert sum(claim.reason == "exact" for claim in claims) >= 99

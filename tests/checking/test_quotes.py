"""Whether a quotation says what its source says."""

from dataclasses import replace

import pytest
from checked_drafts import documents_of, quotes_in

from uradori.core.claims import Origin
from uradori.documents.model import Bar, Barred, Block, Document, Footnote, Role, Span


def checked(quote, source):
    draft = (
        f"報告書は「{quote}」と述べた。"
        if any("ぁ" <= char <= "鿿" for char in quote)
        else f"The report says “{quote}”."
    )
    [claim] = quotes_in(draft, source)
    return claim


def paged(*pages):
    """A document of pages, each a list of (role, text)."""
    text, blocks, spans = "", [], []
    for page in pages:
        start = len(text)
        for role, words in page:
            blocks.append(Block(len(text), len(text) + len(words), role))
            text += words + "\n\n"
        spans.append(Span(start, len(text)))
    return Document(text, "paper.pdf", format="pdf", pages=tuple(spans), blocks=tuple(blocks))


@pytest.mark.parametrize(
    ("quote", "source"),
    [
        ("fell by 12 percent", "Exports fell by 12 percent in May."),
        ("Exports fell sharply in May,", "We saw that exports fell sharply in May."),
        ("exports fell sharply in May.", "Exports fell sharply in May, and rose in June."),
        ("the economic outlook is stable", "In sum the eco-\nnomic outlook\nis stable."),
        ("the economic outlook is stable", "In sum the eco\u00ad\nnomic outlook is stable."),
        ("a well-known effect of sleep", "It is a well-\nknown effect of sleep."),
        ("a well-known effect of sleep", "It is a well\u00ad\nknown effect of sleep."),
        ("the eco- nomic outlook is stable", "In sum the economic outlook is stable."),
        ("the first efficient filter design", "It is the ﬁrst efﬁcient ﬁlter design."),
        ("the café's prices--all of them--rose", "Then the cafe\u0301’s prices—all of them—rose."),
        ("doses of 1-5 mg were safe", "All doses of 1–5 mg were safe."),
        ("a change of -5 points overall", "There was a change of −5 points overall."),
        ("sleep improves memory in adults", "We know sleep improves memory [12] in adults."),
        ("sleep improves memory, and exercise helps", "So sleep improves memory,¹² and exercise helps."),
        ("sleep improves memory in adults", "We know sleep improves memory (Lee et al., 2019) in adults."),
        ("sleep improves memory [12] in adults", "We know sleep improves memory [12] in adults."),
        ("he called it ‘a fine result’ twice", 'Then he called it "a fine result" twice.'),
        ("the **main** result holds up", "Here the main [result](https://example.org/a) holds up."),
        ("the drug … reduced mortality", "Thus the drug, taken daily with food, reduced mortality."),
        ("the drug [...] reduced mortality", "Thus the drug, which was not cheap, reduced mortality."),
        ("Sales rose. . . . Costs fell too", "Sales rose. Nobody knew why. Costs fell too."),
        ("... reduced mortality in adults ...", "The drug reduced mortality in adults and children."),
        ("we waited ... and waited again", "Then we waited ... and waited again."),
        ("[T]he drug reduced mortality", "We found that the drug reduced mortality."),
        ("the drug reduce[s] mortality", "We found that the drug reduced mortality."),
        ("their [sic] going to win it", "I think their going to win it."),
        ("[The vaccine] reduced mortality by half", "We tried it. It reduced mortality by half."),
        ("we gave [the vaccine] to all adults", "Then we gave it to all adults."),
        ("we gave it [the vaccine] to all adults", "Then we gave it to all adults."),
        ("not only cheap but also safe", "It is not only cheap but also safe."),
        ("cheap but also very safe", "It is not only cheap but also very safe."),
        ("sleep improves memory. Exercise helps", "So sleep improves memory.12 Exercise helps."),
        ("growth was strong in 2020", "So growth was strong in 2020: 150 firms said so."),
        ("サケは川で生まれる", "# サケ\n\nサケは川で生まれる。"),
        ("all staff must wear helmets", "ALL STAFF MUST WEAR HELMETS"),
        ("売上高は340億円に増加した", "当期の売上高は３４０億円に増加した。"),
        ("総人口は1億2,435万人となった", "総人口は 1 億 2,435 万人と\nなった。"),
        ("景気は（中略）回復している", "景気は、一部に足踏みも残しつつ緩やかに回復している。"),
        ("景気は……回復している。", "景気は、緩やかに回復している。"),
        ("いわゆる『働き方改革』を進める", "政府はいわゆる「働き方改革」を進める。"),
    ],
)
def test_a_faithful_quote_is_verified(quote, source):
    claim = checked(quote, source)
    assert (claim.reason, claim.text, claim.note) == ("exact", quote, "")


@pytest.mark.parametrize(
    ("quote", "source", "shown"),
    [
        ("fell by 21 percent", "Exports fell by 12 percent in May.", "“21” where the source has “12”"),
        ("rose by 12 percent", "Exports fell by 12 percent in May.", "“rose” where the source has “fell”"),
        ("doses of 15 mg were safe", "All doses of 1–5 mg were safe.", "1–5"),
        ("a rate of 15 percent", "It had a rate of 1.5 percent.", "1.5"),
        ("a change of 5 points", "There was a change of −5 points.", "−5"),
        ("an area of 102 metres", "It has an area of 10² metres.", "10²"),
        ("2 percent of adults smoke", "Some 12 percent of adults smoke.", "12"),
        ("2 percent of adults smoke", "Some 1.2 percent of adults smoke.", "1.2"),
        ("5 mg is a safe dose", "So 1–5 mg is a safe dose.", "1–5"),
        ("exports rose by 12", "Then exports rose by 12.5 points.", "12.5"),
        ("the bridge cost $12", "In all the bridge cost $12 million.", "12 million"),
        ("the bridge cost $12 in all", "So the bridge cost €12 in all.", "€"),
        ("the city counted 12", "Then the city counted 12 000 cars.", "12 000"),
        ("five people were hurt", "Some twenty-five people were hurt.", "twenty-five"),
        ("able to repay the loan", "They were unable to repay the loan.", "unable"),
        ("the drug is safe for children", "So the drug is not safe for children.", "not"),
        ("the drug is … safe for children", "So the drug is not safe for children.", "negation"),
        ("the drug … work in children", "So the drug doesn't work in children.", "negation"),
        ("the drug is [not] safe for children", "So the drug is safe for children.", "[not]"),
        ("the drug is [very] safe for children", "So the drug is not safe for children.", "not"),
        ("they were [un]able to repay it", "So they were able to repay it.", "unable"),
        ("exports fell by [21] percent in May", "So exports fell by 12 percent in May.", "12"),
        (
            "the drug … cut mortality in older adults",
            "So the drug, taken daily, raised mortality in older adults.",
            "raised",
        ),
        ("売上高は430億円に増加した", "当期の売上高は340億円に増加した。", "340"),
        ("売上高は340億円に減少した", "当期の売上高は340億円に増加した。", "増加"),
        ("2,435万人が暮らしている", "国内には1億2,435万人が暮らしている。", "億"),
        ("三人が事故で負傷した", "十三人が事故で負傷した。", "十三"),
        ("必要な支出を削減する", "不必要な支出を削減する。", "不必"),
    ],
)
def test_an_altered_quote_is_contradicted_and_the_difference_shown(quote, source, shown):
    claim = checked(quote, source)
    assert claim.reason == "different-wording"
    assert shown in claim.note
    assert claim.evidence[0].excerpt == source


@pytest.mark.parametrize(
    ("quote", "source"),
    [
        ("safe for young children", "The drug is not safe for young children."),
        ("the drug is safe", "There is no evidence that the drug is safe."),
        ("the new drug is", "We think the new drug is not safe."),
        ("significant effect on sleep", "It had a non-significant effect on sleep."),
        ("a lack of vitamin B", "They had a lack of vitamin B12."),
        ("exports [rose] by 12 percent", "So exports fell by 12 percent."),
        ("[Drug B] reduced mortality by half", "Drug A reduced mortality by half."),
        ("last year our exports [rose]", "And last year our exports fell."),
        ("the drug [will] cause harm", "So the drug may cause harm."),
        ("we hired [300] new staff", "Then we hired new staff."),
        ("Drug A … caused severe nausea", "Drug A cut mortality. Drug B caused severe nausea."),
        ("exports … fell in the spring", "Our exports rose while imports fell in the spring."),
        ("exports rose by … 5 percent", "So exports rose by 12 percent and imports by 5 percent."),
        ("Costs fell again … Sales rose again", "Sales rose again. Costs fell again."),
        (
            "Sales rose again … Costs fell again",
            "Sales rose again. " + "Much else happened. " * 60 + "Costs fell again.",
        ),
        ("the plant makes 5 MW a day", "So the plant makes 5 mW a day."),
        ("this is good for US", "And this is good for us."),
        ("No more cuts are planned", "No, more cuts are planned."),
        ("she will resign in the spring", "Then she will re-sign in the spring."),
        ("この薬には効果がある", "この薬には効果があるとは言えない。"),
        ("増税を行う方針", "増税を行う方針はありません。"),
        ("増加率はおよそ二割", "増加率はおよそ二割五分だった。"),
        ("5億円の利益となった", "マイナス5億円の利益となった。"),
        ("we gave [placebo] to all adults", "Then we gave the vaccine to all adults."),
        ("the cost was [less than] 5 million", "So the cost was 5 million."),
        ("the cost was … 5 million", "So the cost was less than 5 million."),
        ("the drug … cause harm", "So the drug may cause harm."),
        ("Smith … was guilty of fraud", "Smith said that Jones was guilty of fraud."),
        ("the drug is safe", "Is it true that the drug is safe?"),
        ("the drug is safe", "We do not, on present evidence, think the drug is safe."),
        ("safe for young children", "It is not effective or safe for young children."),
        ("safe for young children", "It is not\n\nsafe for young children."),
        ("5 percent of all adults", "Only 0·5 percent of all adults smoke."),
        ("the dose was 5 mg", "So the dose was 5 mg/kg."),
        ("an area of 5 miles in all", "It has an area of 5 miles² in all."),
        ("he had about 6", "So he had about 6 1/2 sacks."),
        ("当期の売上は増加し", "当期の売上は増加しなかった。"),
        ("この薬は……安全である", "この薬は有効ではないが別の薬は安全である。"),
    ],
)
def test_words_that_were_cut_out_unfairly_are_not_verified(quote, source):
    claim = checked(quote, source)
    assert claim.status != "verified"
    assert claim.evidence
    assert claim.note


def test_a_negation_may_stand_in_the_drafts_own_words():
    [claim] = quotes_in('They say it is not "safe for young children".', "The drug is not safe for young children.")
    assert claim.reason == "exact"


def test_a_fair_place_outweighs_an_unfair_one():
    source = "One drug is not safe for young children. The other is safe for young children."
    assert checked("safe for young children", source).evidence[0].excerpt == "The other is safe for young children."


def test_a_quote_like_nothing_in_the_source_is_not_found_and_not_accused():
    claim = checked("the moon is made of green cheese", "The budget is made up of three parts.")
    assert (claim.reason, claim.evidence) == ("not-found", ())


def test_a_quote_with_no_source_says_so():
    assert checked("the moon is made of cheese", []).reason == "no-source"


def test_japanese_text_gets_its_position_in_the_source():
    source = "前置き。当期の売上高は340億円に増加した。"
    [evidence] = checked("売上高は340億円に増加した", source).evidence
    assert source[evidence.start : evidence.end] == "売上高は340億円に増加した"


def test_a_quote_runs_over_a_footnote_a_page_number_and_a_running_head():
    paper = paged(
        [
            (Role.PARAGRAPH, "We conclude that regular sleep im-"),
            (Role.PARAGRAPH, "3 The data are not public. " + "More on the method. " * 40),
            (Role.FURNITURE, "11"),
        ],
        [(Role.FURNITURE, "Journal of Sleep"), (Role.PARAGRAPH, "proves memory in older adults.")],
    )
    claim = checked("regular sleep improves memory in older adults", [paper])
    assert (claim.reason, claim.evidence[0].page) == ("exact", 1)


def test_a_paragraph_of_the_text_is_not_skipped_as_if_it_were_a_footnote():
    paper = paged(
        [(Role.PARAGRAPH, "The first drug was"), (Role.PARAGRAPH, "useless. The second was")],
        [(Role.PARAGRAPH, "safe.")],
    )
    assert checked("The first drug was safe", [paper]).status != "verified"


@pytest.mark.parametrize(
    ("bar", "reason"), [(Bar.OCR, "ocr"), (Bar.TYPED_IN_CODE, "typed-in-code"), (Bar.HIDDEN, "not-found")]
)
@pytest.mark.parametrize("quote", ["fell by 12 percent", "fell by 21 percent"])
def test_barred_text_neither_verifies_nor_contradicts(bar, reason, quote):
    [source] = documents_of("Exports fell by 12 percent.")
    claim = checked(quote, [replace(source, barred=(Barred(0, len(source.text), bar),))])
    assert (claim.reason, bool(claim.evidence)) == (reason, bar is not Bar.HIDDEN)


def test_an_imported_document_does_not_verify():
    [source] = documents_of("Exports fell by 12 percent.")
    assert checked("fell by 12 percent", [replace(source, origin=Origin.IMPORTED)]).reason == "imported"


def test_a_deleted_word_is_not_part_of_the_source():
    source = "The drug is <del>not</del> safe for children."
    assert checked("drug is safe for children", source).reason == "exact"
    assert checked("drug is not safe for children", source).reason == "different-wording"


def test_the_right_one_of_many_like_sentences_is_found():
    source = "\n\n".join(f"In district {n} exports fell by {n + 7} percent." for n in range(600))
    assert checked("district 555 exports fell by 562 percent", source).reason == "exact"
    assert checked("district 555 exports fell by 561 percent", source).reason == "different-wording"


@pytest.mark.parametrize(
    ("quote", "source"),
    [
        ("5 percent of patients had a rash", "Some 1 to 5 percent of patients had a rash."),
        ("30 nurses worked on each ward", "Between 20 and 30 nurses worked on each ward."),
        ("30 patients left the study early", "Fewer than 30 patients left the study early."),
        ("the rash was seen in 1", "Then the rash was seen in 1 to 5 percent of patients."),
        ("growth in the north was 5 percent", "Growth in the north was 5 percent or more."),
        ("今年の受診者は30人", "今年の受診者は30人以上であった。"),
    ],
)
def test_a_number_cut_out_of_its_range_or_limit_is_not_verified(quote, source):
    assert checked(quote, source).reason == "other-context"


def test_the_draft_may_give_a_numbers_limit_in_its_own_words():
    [claim] = quotes_in("It says under “30 patients left the study”.", "Fewer than 30 patients left the study.")
    assert claim.status == "verified"


@pytest.mark.parametrize(
    ("quote", "reason"),
    [
        ("the well-known drug was cheap", "exact"),
        ("cheap in the economic zone", "exact"),
        ("cheap in the eco- nomic zone", "exact"),
        ("known drug was cheap in", "other-context"),
    ],
)
def test_a_hyphen_at_a_lines_end_may_be_the_authors_or_the_typesetters(quote, reason):
    assert checked(quote, "Then the well\u00adknown drug was cheap in the eco\u00adnomic zone.").reason == reason


@pytest.mark.parametrize("quote", ["Feeding less has been proposed \\[1,5].", "Feeding less has been proposed."])
def test_a_marker_whose_numbers_each_call_a_reference_may_be_quoted_or_left_out(quote):
    text = "Feeding less has been proposed [1,5]. Others disagree."
    notes = tuple(Footnote(0, 0, label, (Span(text.index(label), text.index(label) + 1),)) for label in "15")
    source = replace(documents_of(text)[0], footnotes=notes)
    [claim] = quotes_in(f"> {quote} [1]\n\n[1] source.md", [source])
    assert claim.status == "verified"


@pytest.mark.parametrize("draft", ["> Scores were low on {}.", "It says “Scores were low on {}.”"])
def test_a_closing_marker_is_the_sources_only_if_the_source_has_it_there(draft):
    source = "Scores were low on ROUGE (Lin, 2004). They rose later (Lee, 2019)."
    reasons = [quotes_in(draft.format(end), source)[0].reason for end in ("ROUGE (Lin, 2004)", "ROUGE (Lee, 2019)")]
    assert reasons == ["exact", "other-source"]


def test_a_dash_after_brackets_does_not_begin_an_attribution():
    words = "We measured three scores (Figure 2) — ROUGE (Lin, 2004),"
    [claim] = quotes_in(f"> {words} [1]\n\n[1] source.md", f"{words} BLEU and METEOR.")
    assert (claim.text, claim.status) == (words, "verified")

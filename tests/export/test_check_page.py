import os
import shutil

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect, sync_playwright

import uradori
from uradori import Claim, Document, Kind, Reason
from uradori.export.marking import marked_lines
from uradori.export.page import check_page

HOSTILE = '<img src="x.png" onerror="document.title=1"><script>document.title=1</script>'


@pytest.fixture
def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH. Install it.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


def test_a_reader_reaches_each_claims_evidence_by_click_and_by_key(chromium, tmp_path):
    (tmp_path / "<i>sales.csv").write_text("city,revenue\nOsaka,430\nKobe,340\n")
    draft = f"Revenue in Kobe was 340.\n\nThe ferry carries 95 cars.\n\nRevenue in Osaka was 340.\n\n`{HOSTILE}`"
    (tmp_path / "page.html").write_bytes(check_page([uradori.check_text(draft, [tmp_path, "gone.pdf"])]))
    page, requests, complaints = chromium.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error))
    page.goto((tmp_path / "page.html").as_uri())

    expect(page.locator(".counts li")).to_have_text(["✗ 1 contradicted", "? 1 unverified", "✓ 1 verified"])
    expect(page.locator(".symbol")).to_have_text(["✓", "?", "✗"])
    expect(page.locator("#unavailable")).to_contain_text("gone.pdf")
    expect(page.locator(".draft")).to_contain_text(HOSTILE)
    expect(page.locator("details.verified blockquote")).to_be_hidden()
    page.click(".claim.verified")
    expect(page.locator("details.verified blockquote")).to_be_visible()
    expect(page.locator("details.current cite")).to_have_text("<i>sales.csv")
    page.keyboard.press("n")
    expect(page.locator("details.current")).to_contain_text("95")
    page.keyboard.press("n")
    expect(page.locator("details.current mark")).to_have_text("430")
    assert (requests, complaints) == ([page.url], [])


def test_a_japanese_draft_gets_japanese_labels():
    page = lxml.html.fromstring(check_page([uradori.check_text("人口は1億2435万人だった。")]))
    assert page.get("lang") == "ja"
    assert page.find_class("counts")[0][1].text_content() == "? 1 未確認"


def test_every_reason_can_be_put_in_words_in_both_languages():
    for text in ("Some text.", "ひらがな"):
        claims = tuple(Claim(Kind.NUMBER, text[:1], 0, 1, reason) for reason in Reason)
        page = lxml.html.fromstring(check_page([uradori.CheckResult(claims, (), Document(text), ())]))
        assert len({why.text for why in page.find_class("why")}) == len(Reason)


@given(st.text("ab\n", min_size=1), st.data())
def test_overlapping_claims_lose_no_text_and_each_gets_one_symbol(text, data):
    spans = data.draw(st.lists(st.sets(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)))
    claims = [Claim(Kind.QUOTE, text[start:end], start, end, Reason.EXACT) for start, end in spans]
    lines = marked_lines(Document(text), claims)
    pieces = [piece for line in lines for piece in line.pieces]
    assert ["".join(piece.text for piece in line.pieces) for line in lines] == text.splitlines()
    assert sorted(index for piece in pieces for index in piece.ending) == list(range(len(claims)))
    for index, claim in enumerate(claims):
        assert "".join(piece.text for piece in pieces if index in piece.claims) == claim.text.replace("\n", "")


def test_a_verified_citation_does_not_say_that_the_source_agrees(tmp_path):
    (tmp_path / "report.md").write_text("Fog is common.")
    result = uradori.check_text("The sea is calm [1].\n\n## References\n\n[1] report.md\n", tmp_path)
    reasons = lxml.html.fromstring(check_page([result])).find_class("why")
    assert [reason.text for reason in reasons] == ["the cited work is among the sources"]

import pytest
from loopback_site import Answer
from web_pages import CHALLENGE, PAYWALL, page, pdf, workbook

from uradori.documents.exports import MARK
from uradori.evidence.gathering import address_and_copy

FOG = "Fog cancelled 73 crossings"


@pytest.fixture
def check(uradori, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def check(text, *options):
        (tmp_path / "draft.md").write_text(text)
        return uradori("check", "draft.md", "--json", *options).json

    return check


def reasons(result):
    return [claim["reason"] for claim in result["claims"]]


def test_what_a_draft_cites_is_downloaded_kept_and_checked_again_offline(site, check, uradori):
    site.routes["/fog"] = html = page(f"<p>{FOG}.</p>", publisher="Harbour Board", date="2024-03-09")
    first = check(f"{FOG} ({site.url}/fog).")
    evidence = first["claims"][0]["evidence"][0]
    assert reasons(first) == ["exact", "exact"]
    assert (evidence["origin"], evidence["publisher"], evidence["date"]) == (
        "downloaded",
        "Harbour Board",
        "2024-03-09",
    )
    site.asked.clear()
    assert check(f"{FOG} ({site.url}/fog).", "--offline")["claims"] == first["claims"]
    assert (site.asked, uradori("sources", "get", evidence["sha256"]).out) == ([], html)


def test_offline_nothing_is_asked(site, check):
    result = check(f"{FOG} ({site.url}/fog, doi:10.5555/tide.7).", "--offline")
    assert (site.asked, {each["reason"] for each in result["unavailable"]}) == ([], {"offline"})


def test_a_failure_is_not_kept_as_an_answer(site, check):
    site.routes["/fog"] = Answer("", 429)
    assert reasons(check(f"{FOG} ({site.url}/fog).")) == ["source-unavailable"] * 2
    site.routes["/fog"] = page(f"<p>{FOG}.</p>")
    assert reasons(check(f"{FOG} ({site.url}/fog).")) == ["exact"] * 2


@pytest.mark.parametrize("wall", [CHALLENGE, PAYWALL], ids=["challenge", "paywall"])
def test_a_wall_is_not_cited_as_the_source(site, check, wall):
    site.routes["/fog"] = wall.replace("<body>", f"<body><p>{FOG}.</p>")
    assert reasons(check(f"{FOG} ({site.url}/fog).")) == ["source-unavailable"] * 2


def test_refresh_reports_what_changed(site, check, uradori):
    site.routes |= {
        "/fog": page(f"<p>{FOG}.</p>"),
        "/same": page("<p>Calm.</p>"),
        "/gone": page("<p>Ice closed 4 ports.</p>"),
    }
    draft = f"{FOG} ({site.url}/fog). It was calm ({site.url}/same). Ice closed 4 ports ({site.url}/gone)."
    check(draft)
    site.routes |= {
        "/fog": page("<p>Fog cancelled 78 crossings.</p>"),
        "/same": page("<p>Calm.</p><!-- ad -->"),
        "/gone": None,
    }
    assert "different-value" not in reasons(check(draft))
    result = check(draft, "--refresh")
    assert [change["outcome"] for change in result["changes"]] == ["changed", "unchanged", "unavailable"]
    [changed] = result["changed_claims"]
    assert (changed["before"]["status"], changed["after"]["status"]) == ("verified", "contradicted")
    assert len(uradori("sources", "list", "--json").json["sources"]) == 5


def test_a_saved_check_is_made_again_from_its_kept_sources(check, uradori, tmp_path):
    (tmp_path / "fog.txt").write_text(f"{FOG}. It was a hard winter.")
    check(f"{FOG}.", "--source", "fog.txt", "--save")
    (tmp_path / "fog.txt").unlink()
    assert reasons(uradori("check", "draft.md@1", "--json").json) == ["exact"]


def test_a_persons_copy_stands_for_an_address_from_then_on(site, check, tmp_path):
    (tmp_path / "copy.pdf").write_bytes(pdf(f"{FOG}."))
    url = f"{site.url}/read?id=7"
    for options in (["--source", f"{url}=copy.pdf"], []):
        result = check(f"{FOG} ({url}).", *options)
        assert (reasons(result), result["claims"][0]["evidence"][0]["origin"]) == (["exact"] * 2, "supplied")
    assert site.asked == []


@pytest.mark.parametrize(
    ("given", "url", "copy"),
    [
        ("https://a.example/x=copy.pdf", "https://a.example/x", "copy.pdf"),
        ("https://a.example/get?file=copy.pdf", "https://a.example/get?file=copy.pdf", None),
        ("https://a.example/get?file=a.pdf=my=copy.pdf", "https://a.example/get?file=a.pdf", "my=copy.pdf"),
        ("10.5555/Tide.7=copy.pdf", "https://doi.org/10.5555/tide.7", "copy.pdf"),
    ],
)
def test_an_address_is_told_from_its_copy(given, url, copy):
    found, path = address_and_copy(given)
    assert (found, path and str(path)) == (url, copy)


def test_a_number_in_a_statistics_pages_spreadsheet_verifies(site, check):
    site.routes["/stats"] = page('<a href="routes.xlsx">Passengers by route</a>')
    site.routes["/routes.xlsx"] = workbook(["Route", "Passengers"], ["Gull Island", 226000], ["North Quay", 134000])
    draft = f"Gull Island had 226,000 passengers ({site.url}/stats)."
    assert reasons(check(draft)) == reasons(check(draft, "--source", f"{site.url}/stats")) == ["exact"] * 2


def test_what_an_abstract_lacks_is_not_said_to_be_absent(site, check):
    site.routes["/paper"] = page(f"<h2>Abstract</h2><p>{FOG}.</p>", citation_title="Fog")
    result = check(f"{FOG} ({site.url}/paper). Radar cost 9 million euros ({site.url}/paper).")
    assert reasons(result) == ["exact", "exact", "source-unavailable", "exact"]
    assert result["claims"][0]["evidence"][0]["abstract_only"] and "abstract only" in result["notes"][0]


def test_a_page_cannot_pass_itself_off_as_another_cited_address(site, check):
    site.routes["/blog"] = page(f"<p>{FOG}.</p>", **{"og:url": f"{site.url}/board"})
    result = check(f"{FOG} ({site.url}/board). See also {site.url}/blog.")
    assert reasons(result) == ["other-source", "source-unavailable", "exact"]


def test_a_published_answer_of_uradoris_is_no_evidence(site, check):
    site.routes["/ours"] = page(f"<p>{FOG}.</p>", generator=MARK)
    assert "exact" not in reasons(check(f"{FOG} ({site.url}/ours)."))


def test_an_address_that_mentions_a_preprint_is_not_kept_as_that_preprint(site, check):
    site.routes["/about/*"] = page(f"<p>{FOG}.</p>")
    check(f"{FOG} ({site.url}/about/arxiv.org/abs/2101.00001).")
    assert "exact" not in reasons(check(f"{FOG} (https://arxiv.org/abs/2101.00001)."))

import gzip
import io
import json
import socket
import time
import zipfile

import pytest
from loopback_site import Answer
from web_pages import CHALLENGE, PAYWALL, endless, page, pdf, redirect, workbook

from uradori.core.works import Description, Lead
from uradori.evidence.fetching import Fetcher
from uradori.sources import private

PDF = pdf("Tidal delays on short ferry routes\n\nThe survey covered 412 crossings.")
ABSTRACT = "<h1>Tidal delays</h1><h2>Abstract</h2><p>Delays averaged 14 minutes.</p>"
ARTICLE = "<p>Fog cancelled 73 crossings in the winter, and the board has ordered a new radar.</p>"


def fetch(url, about="", **options):
    return Fetcher(None).fetch(Lead(url), about, **options)


def reasons(got):
    return [each.reason for each in got.unavailable]


def dripping(_):
    return Answer(b"a" for _ in iter(lambda: time.sleep(0.05), 1))


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (Answer("", 404), "not-found"),
        (Answer("", 410), "not-found"),
        (Answer("", 403), "forbidden"),
        (Answer("", 402), "paywall"),
        (Answer("", 429), "rate-limited"),
        (Answer("", 500), "server-error"),
        (CHALLENGE, "bot-challenge"),
        (Answer(CHALLENGE, 403), "bot-challenge"),
        (Answer(CHALLENGE, 503), "bot-challenge"),
        (Answer("", 403, {"cf-mitigated": "challenge"}), "bot-challenge"),
        (page('<div class="g-recaptcha"></div>'), "bot-challenge"),
        (page("<p>ロボットではないことを確認してください。</p>"), "bot-challenge"),
        (PAYWALL, "paywall"),
        (page("<p>運賃は…</p><p>この記事は有料会員限定です。</p>"), "paywall"),
        (page('<form><input name="user"><input type="password"></form>', "Sign in"), "paywall"),
        (
            page('<p>Fares will rise.</p><script type="application/ld+json">{"isAccessibleForFree": false}</script>'),
            "paywall",
        ),
        (page("<h1>Oops</h1><p>Try our search.</p>", "Page not found | Harbour Board"), "not-found"),
        (page("<p>お探しのページは見つかりませんでした。</p>"), "not-found"),
        (redirect("/"), "not-found"),
        (page('<div id="root"></div><script src="app.js"></script>'), "no-text"),
        (page("<noscript>You need to enable JavaScript to run this app.</noscript><script></script>"), "no-text"),
        (b"", "no-text"),
        (PDF[:200], "unreadable"),
        (redirect("/it"), "server-error"),
        (redirect("file:///nowhere/notes.txt"), "not-found"),
        (endless, "too-large"),
        (Answer(gzip.compress(b"a" * 3_000_000), headers={"Content-Encoding": "gzip"}), "too-large"),
        (Answer(b"half", headers={"Content-Length": "100"}), "server-error"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_what_stands_in_for_a_source_is_unavailable_with_its_reason_and_link(site, monkeypatch, answer, reason):
    monkeypatch.setenv("URADORI_DOWNLOAD_MB", "1")
    site.routes |= {"/it": answer, "/": page(ARTICLE)}
    got = fetch(f"{site.url}/it")
    assert (got.documents, reasons(got), got.unavailable[0].url) == ((), [reason], f"{site.url}/it")


@pytest.mark.parametrize(
    "html",
    [
        page(ARTICLE * 40 + "<p>Sites now ask: are you a robot? Others say page not found.</p>", "On walls"),
        page(ARTICLE, "404 nurses answer the survey"),
        page("<nav>Subscribe to read more. Sign in</nav>" + ARTICLE),
        page('<header><input type="password"></header>' + ARTICLE * 2),
        page("<noscript>Please enable JavaScript.</noscript>" + ARTICLE * 5),
    ],
    ids=range(5),
)
def test_a_page_that_only_has_a_walls_words_is_read(site, html):
    site.routes["/it"] = html
    got = fetch(f"{site.url}/it")
    assert (len(got.documents), got.unavailable) == (1, ())


@pytest.mark.corpus
@pytest.mark.parametrize("name", ["web/blog", "web/news", "web/wikipedia-tables", "ja/ordinance", "ja/shift-jis"])
def test_real_pages_are_not_taken_for_walls(site, corpus, name):
    site.routes["/it"] = Answer((corpus / f"documents/{name}.html").read_bytes(), headers={"Content-Type": "text/html"})
    got = fetch(f"{site.url}/it")
    assert (got.documents[0].format, got.documents[0].retrieval.abstract_only, got.unavailable) == ("html", False, ())


def test_a_server_that_drips_bytes_is_cut_off(site, monkeypatch):
    monkeypatch.setenv("URADORI_DOWNLOAD_TIMEOUT", "0.5")
    site.routes["/it"] = dripping
    assert reasons(fetch(f"{site.url}/it")) == ["timeout"]


def test_a_download_keeps_its_final_address_publisher_and_dates(site):
    html = page(ARTICLE, "Winter fog", publisher="Harbour Board", date="2024-03-09")
    site.routes |= {"/old": redirect("/new"), "/new": Answer(html, headers={"Last-Modified": "Sat, 09 Mar 2024"})}
    [document] = fetch(f"{site.url}/old").documents
    assert (document.origin, document.name, document.retrieval.url) == (
        "downloaded",
        f"{site.url}/old",
        f"{site.url}/new",
    )
    assert (document.described.publisher, document.described.date) == ("Harbour Board", "2024-03-09")
    assert document.retrieval.modified == "Sat, 09 Mar 2024"


def test_a_shift_jis_page_is_read(site):
    html = page("<p>霧のため73便が欠航した。</p>", "欠航の状況").encode("cp932")
    site.routes["/it"] = Answer(html, headers={"Content-Type": "text/html; charset=Shift_JIS"})
    assert "73便が欠航" in fetch(f"{site.url}/it").documents[0].text


def test_a_site_that_redirects_until_it_gets_its_cookie_is_read(site):
    setting = Answer(b"", 302, {"Location": "/it", "Set-Cookie": "seen=1"})
    site.routes["/it"] = lambda asked: page(ARTICLE) if "cookie" in asked.headers else setting
    assert fetch(f"{site.url}/it").documents


def test_retry_after_is_honoured(site, pauses):
    replies = [Answer("", 429, {"Retry-After": "9"}), page(ARTICLE)]
    site.routes["/it"] = lambda _: replies.pop(0)
    assert fetch(f"{site.url}/it").documents and 5 < max(pauses) <= 9


def test_robots_txt_is_honoured_after_a_redirect_too(site):
    site.routes |= {"/robots.txt": b"User-agent: *\nDisallow: /closed", "/it": redirect("/closed/a"), "/closed/a": PDF}
    assert (reasons(fetch(f"{site.url}/it")), site.times_asked("/closed/a")) == (["robots"], 0)


def test_a_crawl_delay_is_kept(site, pauses):
    site.routes |= {"/robots.txt": b"User-agent: *\nCrawl-delay: 20", "/a": PDF}
    assert fetch(f"{site.url}/a").documents and 15 < max(pauses) <= 20


@pytest.mark.parametrize(
    "number",
    [
        "127.0.0.1",
        "10.1.2.3",
        "172.16.0.1",
        "192.168.1.1",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "::",
        "fe80::1%lo",
        "fc00::1",
        "fec0::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "2002:a00:1::",
    ],
)
def test_these_numbers_are_private(number):
    assert private.is_private(number)


def test_public_numbers_are_not():
    assert not any(map(private.is_private, ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34"]))


def test_a_private_address_is_refused_unasked(site, monkeypatch):
    monkeypatch.delenv("URADORI_ALLOW_HOSTS")
    assert (reasons(fetch(f"{site.url}/it")), site.asked) == (["private-address"], [])


def test_a_redirect_to_a_private_address_is_refused(site):
    site.routes |= {"/it": redirect(site.url.replace("127.0.0.1", "localhost") + "/inner"), "/inner": PDF}
    assert (reasons(fetch(f"{site.url}/it")), site.times_asked("/inner")) == (["private-address"], 0)


def test_a_name_that_turns_private_after_it_was_checked_is_refused(site, monkeypatch):
    monkeypatch.delenv("URADORI_ALLOW_HOSTS")
    monkeypatch.setattr(private, "refuse_private", lambda host: None)
    assert (reasons(fetch(f"{site.url}/it")), site.asked) == (["private-address"], [])


def test_a_host_that_is_not_there_is_not_said_to_lack_the_page(site):
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        assert reasons(fetch(f"http://127.0.0.1:{own.getsockname()[1]}/it")) == ["offline"]


def landing(site, body=ABSTRACT, **meta):
    site.routes["/doi/10.5555/tide.7"] = redirect(f"{site.url}/article")
    site.routes["/article"] = page(body, citation_title="Tidal delays", citation_publisher="Example Press", **meta)


def test_a_doi_leads_through_its_landing_page_to_the_pdf(site):
    landing(site, citation_pdf_url="/article.pdf")
    site.routes["/article.pdf"] = PDF
    [document] = fetch("https://doi.org/10.5555/tide.7").documents
    assert (document.format, document.described.publisher, document.described.doi) == (
        "pdf",
        "Example Press",
        "10.5555/tide.7",
    )


def test_an_abstract_is_marked_and_says_why_the_full_text_is_missing(site):
    landing(site, citation_pdf_url="/article.pdf")
    site.routes["/article.pdf"] = PAYWALL
    got = fetch("https://doi.org/10.5555/tide.7")
    assert got.documents[0].retrieval.abstract_only and reasons(got) == ["paywall"]


def test_a_full_text_in_html_is_no_abstract(site):
    landing(site, ABSTRACT + f"<h2>Methods</h2>{ARTICLE * 50}<h2>Results</h2>{ARTICLE * 50}")
    got = fetch("https://doi.org/10.5555/tide.7")
    assert not got.documents[0].retrieval.abstract_only and not got.unavailable


def test_an_arxiv_link_gives_the_full_text_of_the_version_named(site):
    site.routes["/arxiv/pdf/2101.00001v2"] = PDF
    assert fetch("https://arxiv.org/abs/2101.00001v2").documents[0].format == "pdf"


def test_europe_pmc_gives_the_full_text_of_a_closed_page(site):
    site.routes["/doi/10.5555/tide.7"] = Answer("", 403)
    work = {"id": "1", "source": "MED", "doi": "10.5555/tide.7", "pmcid": "PMC1", "isOpenAccess": "Y"}
    site.routes["/europepmc/search"] = {"resultList": {"result": [work]}}
    site.routes["/europepmc/PMC1/fullTextXML"] = f"<article><front/><body>{ARTICLE}</body></article>".encode()
    assert fetch("https://doi.org/10.5555/tide.7").documents[0].format == "jats"


@pytest.mark.corpus
@pytest.mark.parametrize(("file", "found"), [("open_access.json", True), ("closed.json", False)])
def test_unpaywall_is_asked_with_the_persons_address(site, corpus, monkeypatch, file, found):
    monkeypatch.setenv("URADORI_EMAIL", "someone@example.org")
    recorded = (corpus / "recorded/unpaywall" / file).read_text().replace("https://", f"{site.url}/copy/")
    site.routes |= {"/unpaywall/v2/*": json.loads(recorded), "/copy/*": PDF, "/doi/*": Answer("", 403)}
    got = fetch("https://doi.org/10.5555/tide.7")
    assert (bool(got.documents), reasons(got)) == (found, [] if found else ["forbidden"])
    assert [asked.path for asked in site.asked if "someone" in str(asked)] == ["/unpaywall/v2/10.5555/tide.7"]


def test_a_statistics_page_leads_to_the_files_that_fit(site):
    links = "".join(
        f'<li>{name} <a href="files/{n}">Excel</a></li>' for n, name in enumerate(["Cargo", "Fuel", "Passengers"])
    )
    site.routes["/stats/"] = page(f'<ul>{links}</ul><a href="https://other.example/passengers.csv">CSV</a>')
    site.routes["/stats/files/*"] = workbook(["Route", "Passengers"], ["Gull Island", 226000])
    got = fetch(f"{site.url}/stats/", "How many passengers?", most=2)
    assert [(each.name.removeprefix(site.url), each.format) for each in got.documents] == [
        ("/stats/", "html"),
        ("/stats/files/2", "xlsx"),
    ]
    assert got.left == (f"{site.url}/stats/files/0", f"{site.url}/stats/files/1")


def test_a_zip_file_gives_its_members(site):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("in/routes 1.csv", "route,passengers\nGull Island,226000\n")
    site.routes["/all.zip"] = file.getvalue()
    [document] = fetch(f"{site.url}/all.zip").documents
    assert (document.name, document.format) == (f"{site.url}/all.zip#/in/routes%201.csv", "csv")


def test_one_pages_long_wait_closes_the_site_only_when_a_second_page_asks_for_one(site):
    site.routes |= {"/busy/*": Answer("", 429, {"Retry-After": "3600"}), "/fine": PDF}
    found = [reasons(fetch(site.url + path)) for path in ("/busy/1", "/busy/1", "/fine", "/busy/2", "/fine")]
    assert [bool(each) for each in found] == [True, True, False, True, True]
    assert (site.times_asked("/busy/1"), site.times_asked("/fine")) == (1, 1)


def test_a_services_host_is_not_opened_to_other_downloads(site, monkeypatch):
    monkeypatch.delenv("URADORI_ALLOW_HOSTS")
    monkeypatch.setenv("URADORI_DOI_URL", site.url)
    assert (reasons(fetch(f"{site.url}/admin")), site.asked) == (["private-address"], [])


def test_a_copy_that_shows_some_other_page_is_not_the_work(site):
    site.routes |= {"/copy": page(ARTICLE, "Search the repository"), "/doi/*": Answer("", 403)}
    lead = Lead("https://doi.org/10.5555/tide.7", Description(title="Tidal delays"), (f"{site.url}/copy",))
    assert reasons(Fetcher(None).fetch(lead)) == ["forbidden"]

"""Pages and registry records for the loopback site, all written for these tests."""

import io

import openpyxl
from loopback_site import Answer
from made_pdfs import drawn

CHALLENGE = "<html><title>Just a moment...</title><body>Enable JavaScript and cookies to continue</body></html>"
PAYWALL = "<html><title>Fares</title><body><p>Fares will…</p><p>Subscribe to continue reading.</p></body></html>"


def page(body, title="A page", **meta):
    tags = "".join(f'<meta name="{name}" content="{value}">' for name, value in meta.items())
    return f"<!doctype html><html><head><title>{title}</title>{tags}</head><body>{body}</body></html>"


def pdf(lines):
    return drawn(lines)


def redirect(target):
    return Answer(b"", 302, {"Location": target})


def endless(_):
    return Answer(iter(lambda: b"a" * 65536, None), headers={"Content-Type": "text/plain"})


def workbook(*rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def crossref_work(doi="10.5555/tide.7", title="Tidal delays on short ferry routes in winter", **fields):
    return {
        "DOI": doi,
        "type": "journal-article",
        "title": [title],
        "author": [{"given": "A.", "family": "Alpha"}, {"given": "B.", "family": "Beta"}],
        "container-title": ["Journal of Harbour Studies"],
        "volume": "12",
        "issue": "3",
        "page": "45-67",
        "published": {"date-parts": [[2021, 5, 4]]},
        "publisher": "Example Press",
    } | fields


def register(site, *works):
    for work in works:
        site.routes[f"/crossref/works/{work['DOI'].lower()}"] = {"status": "ok", "message": work}


def results(site, *found):
    """SearXNG gives these (path, title) pairs for any query."""
    listed = [{"url": site.url + path, "title": title, "content": title} for path, title in found]
    site.routes["/searxng/search"] = {"results": listed, "unresponsive_engines": []}

"""An invented corner of the web, with every kind of source and of obstacle."""

from loopback_site import Answer
from web_pages import CHALLENGE, PAYWALL, endless, page, pdf, redirect, results, workbook

QUESTION = "How many passengers did the ferry carry in 2024?"
BOARD = "The ferry carried 412,000 passengers in 2024."
GAZETTE = "The ferry carried 398,000 passengers in 2024."
REPEATED = "According to the Harbour Board, fog cancelled 73 crossings of the ferry in 2024."
OBSTACLES = {
    "/fares": "paywall",
    "/guarded": "bot-challenge",
    "/busy": "rate-limited",
    "/loop": "server-error",
    "/endless": "too-large",
}


def build(site):
    japanese = page("<p>フェリーは2024年に霧のため73便が欠航した。</p>", "フェリーの欠航").encode("cp932")
    site.routes |= {
        "/board": page(
            "<h2>Abstract</h2><p>A year of the ferry.</p>",
            citation_title="The ferry's year",
            citation_pdf_url="/board.pdf",
            citation_publisher="Harbour Board",
            citation_date="2025-02-01",
        ),
        "/board.pdf": pdf(f"The ferry's year\n\n{BOARD}\n\nThe new vessel was reliable."),
        "/gazette": page(
            f"<p>{GAZETTE}</p><p>{REPEATED}</p><p>The ferry's new vessel kept breaking down.</p>",
            "A busy year for the ferry",
            publisher="Island Gazette",
            date="2025-03-01",
        ),
        "/kesko": Answer(japanese, headers={"Content-Type": "text/html; charset=Shift_JIS"}),
        "/stats": page(
            '<a href="routes.xlsx">Ferry passengers by route</a>', "Statistics", publisher="Statistics Office"
        ),
        "/routes.xlsx": workbook(
            ["Ferry route", "Passengers in 2024"], ["Gull Island", 226000], ["North Quay", 134000]
        ),
        "/fares": PAYWALL,
        "/guarded": Answer(CHALLENGE, 403),
        "/busy": Answer("", 429, {"Retry-After": "0"}),
        "/loop": redirect("/loop"),
        "/endless": endless,
    }
    results(
        site,
        ("/board", "The ferry's year"),
        ("/gazette", "A busy year for the ferry"),
        ("/kesko", "フェリーの欠航"),
        ("/stats", "Ferry statistics"),
        ("/fares", "Ferry fares and island households after the subsidy"),
        *((path, "More on the ferry") for path in list(OBSTACLES)[1:]),
    )

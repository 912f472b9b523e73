"""Pages that stand in for the one asked for, whatever their status."""

import re
from urllib.parse import urlsplit

from uradori.core.claims import Obstacle
from uradori.core.errors import UnreachedError
from uradori.sources.download.model import Page
from uradori.sources.download.view import View, says
from uradori.sources.transport import obstacle_of

# Bytes of text. A longer page that has the same words only speaks of such things.
_BARE, _NOTICE, _ERROR_PAGE, _TEASER = 300, 800, 2500, 5000
_FULL_TEXT, _SURELY_FULL_TEXT = 6000, 20_000
_NOT_FREE = re.compile(r'"isAccessibleForFree"\s*:\s*"?false', re.IGNORECASE)
_HOME = re.compile(r"/?(?:(?:en|ja|jp)/?)?(?:index\.\w+|home/?)?")
_GET_IT = "Open it in a browser, save it, and give that file."


def wall(page: Page, view: View | None) -> UnreachedError | None:
    if is_challenge(page, view):
        return UnreachedError(f"The site asks for proof that a person is there. {_GET_IT}", Obstacle.BOT_CHALLENGE)
    if page.status in (401, 402, 403) and view and (is_paywalled(view) or _is_log_in(view)):
        return paywall()
    if page.status != 200:
        reason = obstacle_of(page.status)
        remedy = {Obstacle.NOT_FOUND: "Check the address.", Obstacle.FORBIDDEN: _GET_IT, Obstacle.PAYWALL: _GET_IT}
        return UnreachedError(f"The site answered HTTP {page.status}. {remedy.get(reason, 'Try again later.')}", reason)
    if view is None:
        return None
    if _is_log_in(view) or (is_paywalled(view) and not has_abstract(view)):
        return paywall()
    if _announces(view, "missing") or _is_sent_home(page):
        return UnreachedError("The site shows another page in its place. Check the address.", Obstacle.NOT_FOUND)
    if _announces(view, "refusal") and view.size < _NOTICE:
        return UnreachedError(f"The site refuses access. {_GET_IT}", Obstacle.FORBIDDEN)
    if _needs_script(view):
        return UnreachedError(f"The page shows its text only with JavaScript. {_GET_IT}", Obstacle.NO_TEXT)
    return None


def paywall() -> UnreachedError:
    return UnreachedError(f"The full text needs a subscription or a log-in. {_GET_IT}", Obstacle.PAYWALL)


def is_paywalled(view: View) -> bool:
    is_short = view.size < _TEASER or (has_abstract(view) and not is_full_text(view))
    # A menu may offer a subscription on any page. Only beside an abstract does that count.
    text = view.document.text if has_abstract(view) else view.text
    return is_short and bool(says("paywall").search(text) or _NOT_FREE.search(view.html))


def has_abstract(view: View) -> bool:
    marked = view.root.xpath("//body//*[contains(translate(concat(@id, @class), 'A', 'a'), 'abstract')]")
    return bool(marked) or bool(says("abstract").search(view.text))


def is_full_text(view: View) -> bool:
    # A structured abstract has the same headings, but not the length.
    sections = sum(1 for heading in view.headings if says("section").search(heading))
    return view.size > _SURELY_FULL_TEXT or (sections >= 2 and view.size > _FULL_TEXT)


def is_challenge(page: Page, view: View | None) -> bool:
    if page.headers.get("cf-mitigated") == "challenge" or "x-amzn-waf-action" in page.headers:
        return True
    if view is None:
        return False
    is_refused = page.status != 200
    return _announces(view, "challenge") or ((is_refused or view.size < _BARE) and _has_challenge_code(view))


def _has_challenge_code(view: View) -> bool:
    return view.page.status not in (404, 410) and says("challenge_code").search(view.html) is not None


def _announces(view: View, kind: str) -> bool:
    in_title = view.size < _ERROR_PAGE and says(kind).search(view.title)
    return bool(in_title or (view.size < _NOTICE and says(kind).search(view.text)))


def _is_log_in(view: View) -> bool:
    has_form = bool(view.root.xpath("//input[translate(@type, 'PASWORD', 'pasword')='password']"))
    is_named = says("log_in").search(f"{view.title}\n{urlsplit(view.page.url).path}\n{view.text * (view.size < 100)}")
    return bool(is_named and view.size < (_ERROR_PAGE if has_form else _BARE)) or (has_form and view.size < 100)


def _is_sent_home(page: Page) -> bool:
    asked, shown = urlsplit(next(iter(page.via), page.url)), urlsplit(page.url)
    return bool(_HOME.fullmatch(shown.path)) and not shown.query and not _HOME.fullmatch(asked.path)


def _needs_script(view: View) -> bool:
    if view.size < _BARE and says("script").search(view.text):
        return True
    return view.size < 20 and view.root.find(".//script") is not None and not view.first("citation_pdf_url")

"""A check as one HTML page that needs nothing from outside."""

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files

import jinja2

from uradori.documents.exports import MARK
from uradori.evidence.results import CheckResult
from uradori.export import wording
from uradori.export.marking import marked_lines


def check_page(results: Sequence[CheckResult]) -> bytes:
    style, script = _asset("check.css"), _asset("check.js")
    language = wording.language_of("".join(result.draft.text for result in results))
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    page = environment.from_string(_asset("check.html")).render(
        results=results,
        language=language,
        words=wording.words(language),
        symbols=wording.SYMBOLS,
        counts=wording.counts,
        source_words=wording.source_words,
        why=wording.why,
        standing=wording.standing,
        sources=list({(each.name, each.sha256): each for result in results for each in result.sources}.values()),
        unavailable=list(dict.fromkeys(each for result in results for each in result.unavailable)),
        notes=list(dict.fromkeys(note for result in results for note in result.notes)),
        marked_lines=marked_lines,
        mark=MARK,
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}; "
        "base-uri 'none'; form-action 'none'",
    )
    return page.encode("utf-8", "replace")


def _asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text("utf-8")


def _allowed(inline: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode()}'"

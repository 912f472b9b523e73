"""A paper as one page that loads nothing and runs nothing."""

from html import escape
from importlib.resources import files

from uradori.documents.exports import MARK
from uradori.export.paper.model import Line, Paper, Part, Run

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"


def render(paper: Paper) -> bytes:
    head = [
        '<meta charset="utf-8">',
        f'<meta name="generator" content="{MARK}">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(paper.title)}</title>",
        f"<style>{files('uradori.export').joinpath('assets', 'paper.css').read_text('utf-8')}</style>",
    ]
    body, depth = [], 0
    for part in paper.parts:
        level = min(part.level, depth + 1) if part.kind == "item" else 0
        body.append("<ul>" if level > depth else "</li></ul>" * (depth - level) + "</li>" * bool(level))
        body.append(_block(part))
        depth = level
    page = [f'<!doctype html>\n<html lang="{paper.language}">\n<head>', *head, "</head>\n<body>\n<main>"]
    return "\n".join([*page, *filter(None, body), "</main>\n</body>\n</html>\n"]).encode()


def _block(part: Part) -> str:
    if part.kind == "table":
        rows = (
            "".join(f"<{tag}>{_line(cell)}</{tag}>" for cell in row)
            for n, row in enumerate(part.rows)
            for tag in ["td" if n else "th"]
        )
        return "<table>" + "\n".join(f"<tr>{row}</tr>" for row in rows) + "</table>"
    if part.kind == "item":
        return (
            f'<li class="numbered">{escape(part.label)} {_line(part.line)}' if part.label else f"<li>{_line(part.line)}"
        )
    tag = {"heading": f"h{part.level}", "quote": "blockquote", "code": "pre"}.get(part.kind, "p")
    return f'<{tag} class="{part.kind}">{_line(part.line)}</{tag}>'


def _line(line: Line) -> str:
    return "".join(map(_run, line))


def _run(run: Run) -> str:
    text = escape(run.text, quote=False)
    for tag, is_on in {"code": run.code, "em": run.italic, "strong": run.bold, "sup": run.raised}.items():
        text = f"<{tag}>{text}</{tag}>" if is_on else text
    return f'<a href="{escape(run.link)}" rel="noreferrer">{text}</a>' if run.link else text

"""Checks a draft in which one number is marked «like this»."""

from uradori.checking.check import check_draft
from uradori.documents import draft_from_text, parse


def claim_on(marked, text=None, **files):
    """`text` is a Markdown source; `sales_csv="..."` is the file sales.csv."""
    files |= {"source_md": text} if text else {}
    sources = [parse(content.encode(), ".".join(name.rsplit("_", 1))) for name, content in files.items()]
    start, end = marked.index("«"), marked.index("»") - 1
    claims = check_draft(draft_from_text(marked.replace("«", "").replace("»", "")), sources)
    [claim] = [claim for claim in claims if claim.kind == "number" and claim.start < end and start < claim.end]
    return claim


def verdict_on(marked, text=None, **files):
    """The status, with the note for when a test fails."""
    claim = claim_on(marked, text, **files)
    return claim.status, f"{claim.reason}: {claim.note}"

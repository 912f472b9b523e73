"""Drafts and sources written in a test, and what the check says of them."""

from dataclasses import replace

from uradori.checking.check import check_draft
from uradori.checking.draft import Draft
from uradori.documents import draft_from_text


def documents_of(sources):
    """`sources` is one text, texts by file name, or Documents."""
    if isinstance(sources, str):
        sources = {"source.md": sources}
    if isinstance(sources, dict):
        return [replace(draft_from_text(text), name=name) for name, text in sources.items()]
    return sources


def claims_of(kind, draft, sources, **options):
    draft = draft_from_text(draft) if isinstance(draft, str) else draft
    return [claim for claim in check_draft(draft, documents_of(sources), **options) if claim.kind == kind]


def quotes_in(draft, sources, **options):
    return claims_of("quote", draft, sources, **options)


def citations_in(draft, sources, **options):
    return claims_of("citation", draft, sources, **options)


def read_draft(draft, sources=()):
    return Draft(draft_from_text(draft), documents_of(sources))

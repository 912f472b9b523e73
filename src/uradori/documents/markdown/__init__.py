"""Markdown, kept as it was typed. What a reader does not see is `markup`."""

from uradori.documents.markdown.blocks import read, read_pasted

__all__ = ["read", "read_pasted"]

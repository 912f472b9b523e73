"""From a file's bytes to a `Document`. Nothing here touches the network or the record."""

from uradori.documents.parsing import PARSER, draft_from_text, parse, parse_draft

__all__ = ["PARSER", "draft_from_text", "parse", "parse_draft"]

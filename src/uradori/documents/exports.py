"""The mark inside this product's own exports, which keeps them from serving as evidence."""

# Safe as it stands in an HTML attribute, a comment and a JSON string, and too odd to be written by chance.
MARK = "uradori-generated-7c1e4b9a"


def is_export(text: str) -> bool:
    return MARK in text

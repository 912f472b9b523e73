"""Downloads: the way from an address to an original, and the pages that stand in its place."""

"""Two versions of a file: how they differ, and whether that matters."""

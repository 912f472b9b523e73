"""From the files that a person names to a checked draft."""

"""Tables as evidence: a value is known by its row, its column, its caption and its unit."""

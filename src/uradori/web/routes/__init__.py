"""Each route parses, calls one operation and gives JSON. All take `project` and `session` in the query."""

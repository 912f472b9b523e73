"""Research by steps, each of which says how far its result can be trusted."""

"""Each tool once, for the assistant and for outside agents."""

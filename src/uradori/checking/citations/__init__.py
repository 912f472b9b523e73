"""What a draft cites, which documents in hand those are, and which claims each citation covers."""

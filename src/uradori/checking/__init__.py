"""A draft and documents in, claims out. Pure: no network, model or database."""

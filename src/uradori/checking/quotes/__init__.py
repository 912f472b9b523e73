"""Quotations: finding them in a draft, locating them in a source, and comparing them word for word."""

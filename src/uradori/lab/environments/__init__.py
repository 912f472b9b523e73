"""Environments: describing one, the named ones that projects share, and finding or building one for a lock."""

"""The way out of this machine: search services, registries and downloads. Nothing here writes the record."""

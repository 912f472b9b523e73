"""Ids that stay unique when records from different machines are merged."""

import uuid


def new_id() -> str:
    return uuid.uuid4().hex

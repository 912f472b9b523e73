"""What came in a bundle is the sender's word until the person trusts it, and says so whenever it is read."""

from typing import Any

from uradori.core.claims import Origin
from uradori.record.sessions import Scope
from uradori.record.store import Store

IMPORTED = ("versions", "events", "executions", "entries", "answers", "jobs", "sources")


def doubted(column: str) -> str:
    return f"EXISTS (SELECT 1 FROM imports WHERE imports.id = {column} AND NOT trusted)"


def as_read(data: dict[str, Any], is_doubted: bool) -> dict[str, Any]:
    return _reworded(data) | {"imported": True} if is_doubted else data


def standing(store: Store, id: str) -> str:
    """ "own", "imported" or "trusted"."""
    return next(
        (
            "trusted" if is_trusted else "imported"
            for (is_trusted,) in store.rows("SELECT trusted FROM imports WHERE id = ?", id)
        ),
        "own",
    )


def origin_here(store: Store, scope: Scope, sha256: str, name: str, url: str) -> Origin:
    """An imported source is this machine's own once the same bytes have come from the same place."""
    rows = store.rows(
        """SELECT origin FROM sources JOIN projects ON projects.id = project WHERE projects.name = ? AND sha256 = ?
        AND iif(?4 = '', origin = 'supplied' AND sources.name = ?3, origin = 'downloaded' AND location = ?4)""",
        scope.project,
        sha256,
        name,
        url,
    )
    return Origin(rows[0][0]) if rows else Origin.IMPORTED


def _reworded(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_reworded, value))
    if not isinstance(value, dict):
        return value
    is_evidence = value.get("origin", Origin.GENERATED) != Origin.GENERATED
    return {name: _reworded(each) for name, each in value.items()} | (
        {"origin": Origin.IMPORTED} if is_evidence else {}
    )

"""From a lead to documents, by download or from the originals that the record kept of it."""

from uradori.core.works import Lead
from uradori.evidence.gathering import Gathered
from uradori.record.project import Project
from uradori.sources.download.model import Journal


def fetch(
    lead: Lead,
    project: Project | None = None,
    *,
    keep: bool = True,
    fresh: bool = False,
    offline: bool = False,
    about: str = "",
    most: int = 4,
    seconds: float = 120,
    journal: Journal | None = None,
) -> Gathered:
    """What the project kept from this address is used, unless `fresh`. Offline, only that is."""
    raise NotImplementedError

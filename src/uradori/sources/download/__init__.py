"""From an address or a DOI to the bytes of the original."""

from uradori.core.claims import Unavailable
from uradori.core.works import Lead
from uradori.sources.download.model import Download, Journal


def download(
    lead: Lead, *, about: str = "", most: int = 4, seconds: float = 120, journal: Journal | None = None
) -> list[Download | Unavailable]:
    """The work and, for a statistics page, the files that it links: `most` in all, those first that fit `about`.

    Never empty, and raises nothing for what a server does. An abstract comes with why the full text did not.
    """
    raise NotImplementedError

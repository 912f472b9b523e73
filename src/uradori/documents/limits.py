"""How much a file may hold. Past a limit it is refused before the work begins."""

from uradori.core.claims import Obstacle
from uradori.core.errors import UnreadableError

MEGABYTE = 1_000_000

FILE_BYTES = 500 * MEGABYTE
TEXT_BYTES = 100 * MEGABYTE  # of a file that is text throughout: CSV, HTML, JSON and the like
UNPACKED_BYTES = 2_000 * MEGABYTE  # of a ZIP file, the ZIP files inside it included
OFFICE_XML_BYTES = 300 * MEGABYTE  # of the XML inside a DOCX or XLSX file
MEMBERS = 20_000  # of a ZIP file
ZIP_DEPTH = 4
NESTING = 200  # of braces or JSON values
ELEMENT_NESTING = 1_000  # old pages leave hundreds of tags open
CELLS = 5_000_000
SHEET_AREA = 20_000_000  # rows times columns, from a sheet's first filled cell to its last


def too_large(
    name: str, what: str, way_out: str = "Split it, or supply only the part that you cite."
) -> UnreadableError:
    return UnreadableError(f"{name} {what}. {way_out}", Obstacle.TOO_LARGE)


def check_size(name: str, size: int, limit: int, verb: str = "is") -> None:
    if size > limit:
        raise too_large(name, f"{verb} larger than the limit of {limit // MEGABYTE:,} MB")


def check_cells(name: str, count: int) -> None:
    if count > CELLS:
        raise too_large(name, f"has more than the limit of {CELLS:,} cells")


def too_deep(name: str, limit: int = NESTING) -> UnreadableError:
    return too_large(name, f"is nested more than {limit:,} levels deep", "Save it again as PDF or plain text.")

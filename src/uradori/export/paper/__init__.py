"""A Dig or a Report as a file to take away. The file's ending chooses the format."""

from pathlib import Path
from pkgutil import resolve_name

from uradori.core.errors import UradoriError
from uradori.evidence.dossiers import Dossier
from uradori.export.targets import write_export
from uradori.record.project import Project

_PAPERS = {".md": "markdown", ".html": "html", ".docx": "docx", ".pdf": "pdf"}
_LISTS = {".bib": "bibtex", ".ris": "ris"}


def export(project: Project, dossier: Dossier, target: Path, style: str | None = None) -> None:
    ending = target.suffix.lower()
    if ending in _LISTS:
        content = resolve_name(f"{__name__}.reference_files:{_LISTS[ending]}")(dossier).encode()
    elif ending in _PAPERS:
        from uradori.export.paper.contents import paper_of

        content = resolve_name(f"{__name__}.{_PAPERS[ending]}:render")(paper_of(project, dossier, style))
    else:
        raise UradoriError(
            f"{target} names no format. End it in one of {', '.join([*_PAPERS, *_LISTS])}, or in .zip for a bundle."
        )
    _refuse_to_replace(target)
    write_export(target, content)


def _refuse_to_replace(target: Path) -> None:
    """Only an earlier export is replaced: any other file may be a person's work."""
    from uradori.documents import parse
    from uradori.documents.exports import MARK
    from uradori.documents.files import read_file

    if not target.is_file() or not target.stat().st_size:
        return
    data = read_file(target, str(target))
    try:
        text = parse(data, target.name).text if target.suffix.lower() in (".docx", ".pdf") else data.decode()
    except (UradoriError, UnicodeDecodeError):
        text = ""
    # The text that `report --text` writes out for editing has the mark too, but only in a comment.
    if MARK not in text.replace(f"<!-- {MARK} -->", ""):
        raise UradoriError(f"{target} exists, and is no export of uradori's. Name another file, or remove it first.")

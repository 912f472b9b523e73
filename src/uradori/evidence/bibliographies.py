"""The BibTeX files that belong to a draft."""

import re
from collections.abc import Iterable
from pathlib import Path

from uradori.core.claims import Unavailable
from uradori.core.errors import UnreadableError
from uradori.documents.decoding import decode
from uradori.documents.files import read_file
from uradori.documents.model import Document

_LATEX_LIST = re.compile(r"\\(?:bibliography|addbibresource)\s*(?:\[[^\]]*\])?\{([^}]+)\}")
_FRONT_MATTER = re.compile(r"^bibliography:(.*(?:\n[ \t]*-[ \t].*)*)", re.MULTILINE)
_LIST_ITEM_ENDS = " \t\r\"'[]"


def bibliographies_of(draft: Document, folder: Path) -> list[Path]:
    """Those that the draft names. Only if it names none that exists, those that lie beside it."""
    if draft.format not in ("latex", "markdown"):
        return []
    lists = _LATEX_LIST.findall(draft.text) + _FRONT_MATTER.findall(draft.text)
    names = [name.strip(_LIST_ITEM_ENDS) for names in lists for name in re.split(r",|\n[ \t]*-[ \t]", names)]
    named = [folder / f"{name.removesuffix('.bib')}.bib" for name in dict.fromkeys(names)]
    return [path for path in named if path.is_file()] or sorted(path for path in folder.glob("*.bib") if path.is_file())


def read_bibliographies(paths: Iterable[Path]) -> tuple[dict[Path, str], tuple[Unavailable, ...]]:
    texts, unavailable = {}, []
    for path in dict.fromkeys(paths):
        try:
            texts[path] = decode(read_file(path, path.name), path.name)
        except UnreadableError as error:
            unavailable.append(Unavailable(path.name, error.reason, str(error)))
    return texts, tuple(unavailable)

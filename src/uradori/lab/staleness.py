"""Whether what code read is still what it was."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from uradori.lab.cells import Cell
from uradori.lab.code.slicing import inputs_of
from uradori.lab.paths import hash_of
from uradori.lab.provenance import log_of, maker_of
from uradori.record.project import Project


class Staleness:
    """Hashes each file once, so it is for one command. A file that is gone has not changed."""

    def __init__(self, project: Project) -> None:
        self._project, self._hash_of = project, cache(hash_of)
        self._known: dict[str, list[str]] = {}

    def of(self, cells: Sequence[Cell]) -> list[str]:
        """Why the last of these cells, which are its slice, would not give the same today."""
        if cells and cells[-1].id not in self._known:
            self._known[cells[-1].id] = []
            self._known[cells[-1].id] = list(dict.fromkeys(self._reasons(cells)))
        return self._known[cells[-1].id] if cells else []

    def _reasons(self, cells: Sequence[Cell]) -> Iterator[str]:
        own = {(each.path, each.sha256) for cell in cells for each in cell.writes}
        for file in inputs_of(cells):
            now = self._hash_of(Path(cells[0].folder, file.path))
            if now not in (None, file.sha256) and (file.path, now) not in own:
                yield f"{file.path} has changed"
            elif maker := maker_of(self._project, file, cells[0].started):
                newest = self._project.newest_of(maker)
                if newest.sha256 != file.sha256 and (file.path, newest.sha256) not in own:
                    yield f"{file.path} has a newer version, {newest.ref}"
                yield from (
                    f"{why}, which {file.path} was made from" for why in self.of(log_of(self._project, maker))[:1]
                )

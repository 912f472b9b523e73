"""What a session's code printed and wrote, as documents that a draft can be checked against."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from uradori.checking.check import check_draft
from uradori.core.claims import Claim, Origin, Reason, Status
from uradori.core.errors import UradoriError
from uradori.documents import parse
from uradori.documents.model import Bar, Barred, Document
from uradori.lab.cells import Cell, File, fingerprint, session_log
from uradori.lab.code.slicing import Slicer, inputs_of
from uradori.lab.code.values import typed_places
from uradori.lab.paths import hash_of
from uradori.lab.printed import as_markdown
from uradori.lab.results import CODE_ENDINGS, Result, Results
from uradori.lab.staleness import Staleness
from uradori.record.project import Project

_READABLE = (".csv", ".tsv", ".xlsx", ".json", ".txt", ".md", ".html", ".tex", ".log")
_LARGEST = 20_000_000  # bytes of a written file
_LARGEST_OUTDATED = 200_000  # it can only explain, and each run leaves one more
_MOST_RESULTS = 2000  # the newest
_LONGEST_CODE = 2000


@dataclass(slots=True)
class Executed:
    current: list[Document] = field(default_factory=list)
    set_aside: dict[Document, str] = field(default_factory=dict)  # wholly typed, or out of date and why
    written: set[str] = field(default_factory=set)  # the hashes of all that its code ever wrote

    def explained(self, claims: Sequence[Claim], draft: Document) -> tuple[Claim, ...]:
        """A number that only an old or a typed output gives is not verified, but the reader learns why."""
        if not self.set_aside or all(claim.status is not Status.UNVERIFIED for claim in claims):
            return tuple(claims)
        why = {(each.name, each.sha256): reason for each, reason in self.set_aside.items()}
        better = {}
        for claim in check_draft(draft, [each for each in self.set_aside if each.sha256 != draft.sha256]):
            if claim.reason is Reason.TYPED_IN_CODE:
                better[claim.kind, claim.start] = claim
            elif claim.status is Status.VERIFIED and claim.evidence:
                note = f"{why[claim.evidence[0].source, claim.evidence[0].sha256]} Run it again."
                better[claim.kind, claim.start] = replace(claim, reason=Reason.STALE, note=note)
        return tuple(better.get((c.kind, c.start), c) if c.status is Status.UNVERIFIED else c for c in claims)

    def shown_in(self, claims: Sequence[Claim]) -> list[Document]:
        used = {(each.source, each.sha256) for claim in claims for each in claim.evidence}
        return [each for each in (*self.current, *self.set_aside) if (each.name, each.sha256) in used]


def executed(project: Project) -> Executed:
    log, found = session_log(project), Executed()
    results = results_of(project, log)[-_MOST_RESULTS:]
    found.written = {file.sha256 for cell in log for file in cell.writes}
    slicers = {
        run: Slicer(list(cells))
        for run, cells in groupby(sorted(log, key=lambda cell: cell.run), lambda cell: cell.run)
    }
    staleness, superseded = Staleness(project), _Superseded(log, results)
    slices = {cell.id: slicers[cell.run].slice(cell) for cell in {each.cell.id: each.cell for each in results}.values()}
    for result in results:
        cells = slices[result.cell.id]
        with suppress(UradoriError):
            why = superseded.why(result) or next((f"Since it ran, {each}." for each in staleness.of(cells)), "")
            if (data := _bytes_of(result, project)) and not (why and len(data) > _LARGEST_OUTDATED):
                document = _document(result, data, cells)
                if result.cell.imported and document.origin is Origin.EXECUTED and not _was_reproduced(project, result):
                    document = replace(document, origin=Origin.IMPORTED)
                if why or not result.value.is_evidence:
                    found.set_aside[document] = why
                else:
                    found.current.append(document)
    return found


def _was_reproduced(project: Project, result: Result) -> bool:
    return bool(
        project.project_entries("reproduced", fingerprint(result.cell, result.file.sha256 if result.file else ""))
    )


def results_of(project: Project, log: Sequence[Cell]) -> list[Result]:
    reader = Results(
        project.is_generated,
        lambda file: project.read(file.sha256).decode(errors="replace") if project.holds(file.sha256) else "",
    )
    return [result for cell in log for result in reader.of(cell)]


class _Superseded:
    def __init__(self, log: Sequence[Cell], results: Sequence[Result]) -> None:
        self._last_run = {(cell.file, cell.arguments): cell.run for cell in log if cell.file}
        self._last_cell = {cell.code.strip(): cell.id for cell in log if not cell.file}
        self._last_write = {file.path: cell.id for cell in log for file in cell.writes}
        self._last_statement = {
            (each.cell.file, each.code): each.cell.id for each in results if not each.cell.is_script
        }

    def why(self, result: Result) -> str:
        cell = result.cell
        if cell.file and self._last_run[cell.file, cell.arguments] != cell.run:
            return f"{cell.file} has been run again since."
        if result.file:
            return (
                ""
                if self._last_write[result.file.path] == cell.id
                else f"{result.file.path} has been written again since."
            )
        is_last = cell.is_script or self._last_statement[cell.file, result.code] == cell.id
        return (
            ""
            if is_last and self._last_cell.get(cell.code.strip(), cell.id) == cell.id
            else "The same code has run again since."
        )


def _bytes_of(result: Result, project: Project) -> bytes:
    if result.file is None:
        return as_markdown(result.text, result.value.words).encode() if any(map(str.isdigit, result.text)) else b""
    if not result.file.path.lower().endswith(_READABLE):
        return b""
    return _content(project, result.cell, result.file)


def _content(project: Project, cell: Cell, file: File) -> bytes:
    path = Path(cell.folder, file.path)
    if project.holds(file.sha256):
        data = bytearray()
        for chunk in project.stream(file.sha256):
            data += chunk
            if len(data) > _LARGEST:
                return b""
        return bytes(data)
    data = bytearray(path.read_bytes() if hash_of(path) == file.sha256 and path.stat().st_size <= _LARGEST else b"")
    return bytes(data) if hashlib.sha256(data).hexdigest() == file.sha256 else b""


def _document(result: Result, data: bytes, cells: Sequence[Cell]) -> Document:
    document = parse(data, result.file.path if result.file else "output.md")
    is_typed = not result.value.is_evidence
    places = [(0, len(document.text))] if is_typed else typed_places(document.text, result.value.typed)
    bars = [Barred(start, end, Bar.TYPED_IN_CODE) for start, end in places]
    hidden = (
        []
        if is_typed
        else [bar for bar in document.barred if not any(b.start < bar.end and bar.start < b.end for b in bars)]
    )
    return replace(
        document,
        name=result.file.path if result.file else f"{result.cell.name}{f', line {result.line}' * bool(result.line)}",
        origin=Origin.GENERATED if document.origin is Origin.GENERATED else Origin.EXECUTED,
        # What was counted in penguins.csv is penguins.
        title=document.title
        or " ".join(
            Path(each.path).stem for each in inputs_of(cells)[:4] if not each.path.lower().endswith(CODE_ENDINGS)
        ),
        barred=tuple(sorted([*bars, *hidden])),
        code=result.code[:_LONGEST_CODE],
    )

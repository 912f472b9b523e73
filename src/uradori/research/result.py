"""What a Dig and a Report hand back."""

from dataclasses import asdict, dataclass, fields
from enum import StrEnum
from typing import Any

from uradori.core.errors import UradoriError
from uradori.evidence.dossiers import Dossier, dossier_of, items_of, open_items
from uradori.evidence.results import claim_json
from uradori.record.artifacts import Version
from uradori.record.project import Project


class Stop(StrEnum):
    """Why the work ended."""

    ANSWERED = "answered"
    NOTHING_FOUND = "nothing-found"
    MODEL_FAILED = "model-failed"
    SEARCH_FAILED = "search-failed"
    ROUND_CAP = "round-cap"
    TIME_CAP = "time-cap"
    TOKEN_CAP = "token-cap"
    MONEY_CAP = "money-cap"
    DOWNLOAD_CAP = "download-cap"


@dataclass(frozen=True, slots=True)
class SavedAnswer:
    """The artifact version that holds the answer."""

    name: str
    version: int
    sha256: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Result(Dossier):
    artifact: SavedAnswer
    error: str | None = None  # why the model or the search failed

    @property
    def open(self) -> list[str]:
        """The items that are neither mended nor accepted."""
        return open_items(self)


def result_of(version: Version, dossier: Dossier, error: str | None = None) -> Result:
    known = {field.name: getattr(dossier, field.name) for field in fields(Dossier)}
    return Result(**known, artifact=SavedAnswer(version.name, version.version, version.sha256), error=error)


def newest(project: Project, job: str, word: str) -> tuple[Version, Dossier] | None:
    """The last version that a Dig saved as its "result", or that was made of it as a "report"."""
    saved = [step["version"] for name, step in project.steps(job).items() if name.startswith(f"{word} ")]
    version = project.resolve(saved[-1]) if saved else None
    dossier = dossier_of(project, version) if version else None
    return (version, dossier) if version and dossier else None


def link(project: Project, job: str, word: str, version: Version) -> None:
    project.save_step(job, f"{word} {version.id}", {"version": version.id})


def result_json(result: Result) -> dict[str, Any]:
    shape = {name: value for name, value in asdict(result).items() if name not in ("checked_against", "withheld")}
    shape |= {"claims": list(map(claim_json, result.claims)), "open": result.open}
    for name in items_of(result):
        shape[{"c": "claims", "o": "objections", "d": "disagreements"}[name[0]]][int(name[1:]) - 1]["item"] = name
    return shape


def chosen(project: Project, ref: str | None) -> tuple[Version, Dossier]:
    """A Dig's id means its Report if there is one. With no `ref`, the project's last Dig or Report."""
    jobs = [
        job
        for job in (*project.jobs("dig"), *project.jobs("long-review"))
        if not ref or (len(ref) >= 4 and job.id.startswith(ref.lower()))
    ]
    if ref and not jobs:
        version = project.resolve(ref)
        if dossier := dossier_of(project, version):
            return version, dossier
        raise UradoriError(f"{ref} is neither a Dig nor a Report. See `uradori jobs list`.")
    jobs = [project.job(ref)] if ref else jobs
    found = [each for job in jobs if (each := newest(project, job.id, "report") or newest(project, job.id, "result"))]
    if not found:
        raise UradoriError("There is no finished Dig or Report to export. See `uradori jobs list`.")
    return max(found, key=lambda each: each[0].created)

"""All that the record says of one version: its five parts, what made it, what used it, and whether it is stale."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any

from uradori.lab.cells import Cell, File, cell_json
from uradori.lab.code.slicing import script_of
from uradori.lab.environments.model import Environment
from uradori.lab.provenance import environment_of, log_of, maker_of
from uradori.lab.staleness import Staleness
from uradori.record.artifacts import Version
from uradori.record.project import Project


@dataclass(frozen=True, slots=True, kw_only=True)
class Provenance:
    artifact: Version
    messages: list[dict[str, Any]]
    code: str
    execution_log: list[Cell]
    environment: Environment | None
    review: list[dict[str, Any]]
    inputs: list[File]
    capture: str  # "complete" or "partial"
    capture_gaps: list[str]
    made_from: list[str]  # the versions among its inputs
    used_by: list[str]
    stale: list[str]  # why, if it is
    reruns: list[dict[str, Any]]
    imported: bool  # then all of this is the sender's word


def provenance_of(project: Project, version: Version) -> Provenance:
    parts, log = project.parts(version, "messages", "inputs"), log_of(project, version)
    inputs = [File(each["path"], each["sha256"], project.holds(each["sha256"])) for each in parts.get("inputs", ())]
    gaps = list(dict.fromkeys(gap for cell in log for gap in cell.gaps)) if log else ["No code that ran here made it."]
    makers = (maker_of(project, each, log[0].started if log else version.created) for each in inputs)
    return Provenance(
        artifact=version,
        messages=parts.get("messages", []),
        code=script_of(log) if log else "",
        execution_log=log,
        environment=environment_of(project, version),
        review=project.events(version, "review"),
        inputs=inputs,
        capture="partial" if gaps else "complete",
        capture_gaps=gaps,
        made_from=[each.ref for each in makers if each and each.id != version.id],
        used_by=[each.ref for each in dependants(project, [version])],
        stale=Staleness(project).of(log),
        reruns=project.events(version, "rerun"),
        imported=project.standing(version.id) == "imported",
    )


def dependants(project: Project, versions: list[Version]) -> list[Version]:
    found = (
        user for version in versions for user in project.made_from(version.sha256) if user.created >= version.created
    )
    return [each for each in dict.fromkeys(found) if each not in versions]


def graph_of(project: Project, version: Version, most: int = 40) -> dict[str, Any]:
    """What it was made from, to the left, and what was made from it, to the right."""
    nodes = {version.id: {"label": version.ref, "id": version.id, "column": 0}}
    edges: list[tuple[str, str]] = []
    for direction in (-1, 1):
        waiting = [(version, 0)]
        while waiting and len(nodes) < most:
            own, column = waiting.pop(0)
            for key, label, other in islice(_beside(project, own, direction), most // 2):
                edges.append((key, own.id) if direction < 0 else (own.id, key))
                if key not in nodes:
                    nodes[key] = {"label": label, "id": other.id if other else None, "column": column + direction}
                    waiting += [(other, column + direction)] if other else []
    return {"nodes": nodes, "edges": edges}


def _beside(project: Project, version: Version, direction: int) -> Iterator[tuple[str, str, Version | None]]:
    if direction > 0:
        yield from ((each.id, each.ref, each) for each in reversed(dependants(project, [version])))
        return
    for each in project.parts(version, "inputs").get("inputs", ()):
        maker = maker_of(project, File(each["path"], each["sha256"]), version.created)
        yield (maker.id, maker.ref, maker) if maker and maker != version else (each["sha256"], each["path"], None)


def stale_artifacts(project: Project) -> dict[Version, list[str]]:
    staleness = Staleness(project)
    return {version: why for version in project.artifacts() if (why := staleness.of(log_of(project, version)))}


def provenance_json(provenance: Provenance) -> dict[str, Any]:
    shape = asdict(provenance)
    shape["execution_log"] = list(map(cell_json, provenance.execution_log))
    if environment := shape["environment"]:
        shape["environment"] = {
            name: environment[name] for name in ("name", "language", "version", "packages", "installed")
        }
    return shape | {"artifact": provenance.artifact._asdict()}

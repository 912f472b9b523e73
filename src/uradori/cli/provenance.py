"""`uradori provenance` and `uradori rerun`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from uradori.cli.asking import even_without_a_sandbox, yes_option
from uradori.cli.options import Shared, memory_option, scheduler_option, seconds_option, shared_options
from uradori.cli.output import Exit, inert, section, show, show_content, show_json, show_report, styled

if TYPE_CHECKING:
    from uradori.lab.lineage import Provenance
    from uradori.lab.rerun import Rerun
    from uradori.record.artifacts import Version
    from uradori.record.project import Project

_LINES_SHOWN = 8


@click.command(short_help="Show how a version, or a loose file, was made.")
@click.argument("ref", metavar="REF|FILE")
@click.option("--code", "only_code", is_flag=True, help="Print only the code, as a clean script.")
@shared_options
def provenance(shared: Shared, ref: str, only_code: bool) -> None:
    """Show the messages, code, execution log, environment, review, inputs and lineage. A FILE is found by its hash."""
    from uradori.lab.lineage import provenance_json, provenance_of
    from uradori.lab.provenance import find

    with shared.open_project() as project:
        found = provenance_of(project, find(project, ref))
    if shared.as_json:
        show_json(provenance_json(found))
    elif only_code:
        show_content({}, [found.code.encode()], False)
    else:
        show_report(_provenance_report(found))


def _provenance_report(found: "Provenance") -> Iterator[str]:
    version, environment = found.artifact, found.environment
    yield styled(
        f"{version.ref}, by {version.author}, in session {version.session}, at {version.created[:19]}Z", bold=True
    )
    yield from (styled(f"Stale: {why}.", fg="yellow", bold=True) for why in found.stale)
    yield from section("Messages", [f"{each['role']}: {each['content'][:200]}" for each in found.messages])
    yield from section("Code", found.code.splitlines())
    yield from section(
        "Execution log",
        [
            line
            for cell in found.execution_log
            for line in (
                f"{cell.name}: {cell.status}, {cell.seconds:.1f} s",
                *(
                    f"    {line}"
                    for line in "\n".join(each.text.rstrip() for each in cell.outputs).splitlines()[:_LINES_SHOWN]
                ),
            )
        ],
    )
    described = (
        [f"{environment.name}: {environment.language} {environment.version}, {len(environment.packages)} packages"]
        if environment
        else []
    )
    described += (
        [f"installed by a cell: {name} {environment.packages[name]}" for name in environment.installed]
        if environment
        else []
    )
    yield from section("Environment", described)
    yield from section(
        "Review",
        [
            line
            for each in found.review
            for line in (
                f"{each['at'][:19]}Z  {each['outcome']}",
                *(f"  {one['status']}  {one['kind']}  {one['message']}" for one in each["findings"]),
            )
        ],
    )
    yield from section(
        "Inputs", [f"{each.sha256[:12]}  {each.path}{' (hash alone)' * (not each.kept)}" for each in found.inputs]
    )
    yield from (
        "",
        f"{styled('Capture', bold=True)}: {found.capture}",
        *(f"  {styled(each)}" for each in found.capture_gaps),
    )
    yield from section("Made from", found.made_from)
    yield from section("Used by", found.used_by)
    yield from section(
        "Re-runs",
        [f"{each['at'][:19]}Z  {each['outcome']}{' (imported)' * ('imported' in each)}" for each in found.reruns],
    )
    yield from ["", "It was imported: how it was made, and its reviews, are the sender's word."] * found.imported


@click.command(short_help="Make a version again from the record, and compare.")
@click.argument("refs", metavar="REF...", nargs=-1)
@click.option("--all", "is_all", is_flag=True, help="Every artifact of the project that code made.")
@click.option("--input", "inputs", metavar="PATH=FILE", multiple=True, help="Supply an input. Repeatable.")
@click.option("--upstream", is_flag=True, help="First make again the inputs that code made.")
@click.option("--env", metavar="NAME", help="Use this environment, whether or not it matches the lock.")
@click.option("--nearest", is_flag=True, help="If the lock cannot be rebuilt, use the nearest environment.")
@click.option("--network", is_flag=True, help="Give the code the network.")
@scheduler_option
@seconds_option
@memory_option
@yes_option
@shared_options
def rerun(
    shared: Shared,
    refs: tuple[str, ...],
    is_all: bool,
    scheduler: str | None,
    inputs: tuple[str, ...],
    upstream: bool,
    env: str | None,
    nearest: bool,
    network: bool,
    seconds: float | None,
    megabytes: float | None,
    yes: bool,
) -> Exit:
    """Restore REF's inputs to a clean folder, run its logged code in its environment, and compare."""
    from dataclasses import asdict, replace
    from pathlib import Path

    from uradori.cli.progress import watching
    from uradori.core import workers
    from uradori.lab import rerun as lab
    from uradori.lab.processes import Limits

    if bool(refs) == is_all:
        raise click.UsageError("Give a REF, or --all.")
    if scheduler and (inputs or env):
        raise click.UsageError("--input and --env name things on this machine, so they do not go with --scheduler.")
    if any("=" not in each for each in inputs):
        raise click.UsageError("--input is written PATH=FILE, with PATH as `uradori provenance` lists it.")
    supplied = {Path(path).as_posix(): Path(file) for path, _, file in (each.partition("=") for each in inputs)}
    options = lab.Options(
        inputs=supplied,
        upstream=upstream,
        env=env,
        nearest=nearest,
        network=network,
        offline=shared.offline,
        limits=Limits(seconds, megabytes),
    )
    is_one = len(refs) == 1
    with shared.open_project() as project, workers.using(scheduler, shared.offline):
        versions = [_version(project, each) for each in refs] or [e for e in project.artifacts() if e.author == "code"]

        def work(anyway: bool) -> "list[Rerun]":
            with watching() as progress:
                if is_one and not scheduler:
                    return [lab.rerun(project, versions[0], replace(options, may_go_without=anyway), progress)]
                from uradori.bundles.rerunning import rerun_all

                progress(f"Re-running {len(versions)} version(s)", 0, 0)
                return list(rerun_all(project, versions, replace(options, may_go_without=anyway)))

        results = even_without_a_sandbox(work, yes)
    if shared.as_json:
        show_json(asdict(results[0]) if is_one else {"reruns": list(map(asdict, results))})
    else:
        show([line for each in results for line in _rerun_report(each)] or ["No artifact was made by code."])
    return Exit.DONE if all(each.outcome in ("identical", "equivalent") for each in results) else Exit.FOUND


def _version(project: "Project", ref: str) -> "Version":
    from uradori.lab.provenance import find
    from uradori.record.errors import UnknownRefError

    try:
        return project.resolve(ref)
    except UnknownRefError:
        return find(project, ref)


def _rerun_report(result: "Rerun") -> Iterator[str]:
    for earlier in result.upstream:
        yield from _rerun_report(earlier)
    yield styled(f"{result.artifact}: {result.outcome}", bold=True)
    yield from (f"  {inert(note)}" for note in result.notes)
    if result.diff:
        yield from section(
            "Differences", [line for each in result.diff.changes[:50] for line in each["text"].splitlines()]
        )
    if result.diff or (result.outcome == "failed" and result.environment_changes):
        yield from section("Changes in the environment", result.environment_changes)

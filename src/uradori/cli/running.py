"""`uradori run` and `uradori save`."""

import sys
from typing import TYPE_CHECKING

import click

from uradori.cli.asking import even_without_a_sandbox, yes_option
from uradori.cli.options import Shared, memory_option, seconds_option, shared_options
from uradori.cli.output import Exit, show, show_json, styled

if TYPE_CHECKING:
    from uradori.lab.run import Ran


@click.command("run", short_help="Run a script or a notebook, and save what it writes with its provenance.")
@click.argument("file")
@click.argument("arguments", metavar="[-- ARGS]", nargs=-1)
@click.option("--save", "patterns", metavar="GLOB", multiple=True, help="Save only what matches. Repeatable.")
@click.option("--env", metavar="NAME", help="A named environment. Default: the interpreter on the PATH.")
@click.option("--private", metavar="GLOB", multiple=True, help="Record these inputs by hash alone. Repeatable.")
@click.option("--sandbox", is_flag=True, help="Let it change only this folder, with no keys and no network.")
@click.option(
    "--read",
    "folders",
    type=click.Path(exists=True, resolve_path=True),
    multiple=True,
    help="A folder that the sandbox may read.",
)
@click.option("--network", is_flag=True, help="Give the sandbox the network.")
@seconds_option
@memory_option
@yes_option
@shared_options
def run_file(
    shared: Shared,
    file: str,
    arguments: tuple[str, ...],
    patterns: tuple[str, ...],
    env: str | None,
    private: tuple[str, ...],
    sandbox: bool,
    folders: tuple[str, ...],
    network: bool,
    seconds: float | None,
    megabytes: float | None,
    yes: bool,
) -> Exit:
    """Run FILE (.py, .R, .sh or .ipynb) unchanged, in a fresh process in the current folder."""
    from dataclasses import replace
    from pathlib import Path

    from uradori.lab import run as lab
    from uradori.lab.processes import Limits
    from uradori.lab.sandbox import Sandbox

    if (folders or network) and not sandbox:
        raise click.UsageError("--read and --network go with --sandbox.")

    def echo(kind: str, data: bytes) -> None:
        stream = sys.stderr if shared.as_json or kind == "stderr" else sys.stdout
        stream.buffer.write(data)
        stream.buffer.flush()

    walls = Sandbox(folders, network) if sandbox else None
    options = lab.Options(save=patterns, env=env, sandbox=walls, limits=Limits(seconds, megabytes), private=private)
    with shared.open_project() as project:
        ran = even_without_a_sandbox(
            lambda anyway: lab.run(project, Path(file), arguments, replace(options, may_go_without=anyway), echo), yes
        )
    _show(shared, ran)
    return {"ok": Exit.DONE, "interrupted": Exit.INTERRUPTED}.get(ran.status, Exit.FOUND)


def _show(shared: Shared, ran: "Ran") -> None:
    if shared.as_json:
        return show_json(
            {"status": ran.status, "artifacts": [each._asdict() for each in ran.artifacts], "notes": ran.notes}
        )
    # Standard output is the script's own.
    lines = [*(f"Saved {each.ref}" for each in ran.artifacts), *ran.notes] or ["It wrote no file."]
    lines += (
        [f"{ran.cells[-1].name} ended with {ran.status}. What it printed or wrote verifies nothing."]
        if ran.status != "ok"
        else []
    )
    return click.echo("\n".join(map(styled, lines)), err=True)


@click.command(short_help="Save files of the current folder as versions.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@shared_options
def save(shared: Shared, files: tuple[str, ...]) -> None:
    """Save each FILE under its relative path. One that this session's code wrote is saved with its provenance."""
    from pathlib import Path

    from uradori.lab.cells import session_log
    from uradori.lab.paths import name_in
    from uradori.lab.provenance import save_file

    workspace = Path.cwd().resolve()
    names = [name_in(workspace, each) for each in files]
    with shared.open_project() as project:
        log = session_log(project)
        versions = [save_file(project, workspace, name, log) for name in names]
    if shared.as_json:
        show_json({"artifacts": [each._asdict() for each in versions]})
    else:
        show(styled(f"Saved {each.ref}") for each in versions)

"""`uradori artifacts`."""

from typing import TYPE_CHECKING

import click

from uradori.cli.options import Shared, shared_options
from uradori.cli.output import show_content, show_json, show_table

if TYPE_CHECKING:
    from uradori.record.artifacts import Version


@click.group()
def artifacts() -> None:
    """List and read saved answers, drafts and results."""


@artifacts.command("list")
@shared_options
def list_artifacts(shared: Shared) -> None:
    """List the newest version of each artifact in the project."""
    with shared.open_project() as project:
        _show(shared, "artifacts", project.artifacts())


@artifacts.command()
@click.argument("name")
@shared_options
def versions(shared: Shared, name: str) -> None:
    """List the versions of one artifact."""
    with shared.open_project() as project:
        _show(shared, "versions", project.versions(name))


@artifacts.command()
@click.argument("ref")
@shared_options
def cat(shared: Shared, ref: str) -> None:
    """Write a version's bytes to standard output. REF is NAME, NAME@N or a version's id."""
    with shared.open_project() as project:
        version = project.resolve(ref)
        show_content(version._asdict(), project.stream(version.sha256), shared.as_json)


def _show(shared: Shared, key: str, found: "list[Version]") -> None:
    if shared.as_json:
        show_json({key: [version._asdict() for version in found]})
    else:
        rows = [(v.id, v.created[:19] + "Z", v.author, v.session, v.ref) for v in found]
        show_table(rows, f"Project {shared.project} has no artifacts. `dig` and `check --save` make them.")

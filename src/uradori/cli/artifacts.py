"""`uradori artifacts`."""

from typing import TYPE_CHECKING

import click

from uradori.cli.asking import remove, yes_option
from uradori.cli.options import Shared, shared_options
from uradori.cli.output import inert, show, show_content, show_json, show_table, styled

if TYPE_CHECKING:
    from uradori.record.artifacts import Version


@click.group()
def artifacts() -> None:
    """List, read, compare, edit, restore, rename and delete saved files."""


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


@artifacts.command()
@shared_options
def stale(shared: Shared) -> None:
    """List the artifacts whose inputs have changed since they were made."""
    from uradori.lab.lineage import stale_artifacts

    with shared.open_project() as project:
        found = stale_artifacts(project)
    if shared.as_json:
        show_json({"artifacts": [version._asdict() | {"stale": why} for version, why in found.items()]})
    else:
        show_table([(version.ref, "; ".join(why)) for version, why in found.items()], "Nothing is stale.")


@artifacts.command()
@click.argument("ref")
@click.argument("other", metavar="[REF]", required=False)
@shared_options
def diff(shared: Shared, ref: str, other: str | None) -> None:
    """Show what changed from the first REF to the second, or to one REF from the version before it."""
    from dataclasses import asdict

    from uradori.core.errors import UradoriError
    from uradori.lab.compare import diffs

    with shared.open_project() as project:
        new = project.resolve(other or ref)
        if other is None and new.version == 1:
            raise UradoriError(f"{new.ref} is the first version. Give another REF to compare it with.")
        old = (
            project.resolve(ref) if other else project.in_session(new.session).resolve(f"{new.name}@{new.version - 1}")
        )
        found = diffs.diff(new.name, project.read(old.sha256), project.read(new.sha256))
    if shared.as_json:
        show_json({"old": old._asdict(), "new": new._asdict()} | asdict(found))
    else:
        more = [f"Only the first {diffs.MOST_CHANGES:,} changes are shown."] * found.is_cut
        changes = [inert(each["text"]) for each in found.changes] or ["No difference."]
        show([styled(f"{old.ref} → {new.ref}", bold=True), *changes, *more])


@artifacts.command()
@click.argument("ref")
@shared_options
def edit(shared: Shared, ref: str) -> None:
    """Open a text in your editor, and save it as a new version marked as a person's."""
    from pathlib import PurePosixPath

    from uradori.core.errors import UradoriError
    from uradori.lab.provenance import edited

    with shared.open_project() as project:
        version = project.resolve(ref)
        if b"\0" in (before := project.read(version.sha256)):
            raise UradoriError(f"{version.ref} is not text. Change the file itself, and use `uradori save`.")
        try:
            after = click.edit(before, extension=PurePosixPath(version.name).suffix or ".txt", require_save=False)
        except click.ClickException as error:
            raise UradoriError(f"{error.message}. Set EDITOR to a program that works.") from None
        _show(shared, "artifacts", [version if after in (None, before) else edited(project, version, after or b"")])


@artifacts.command()
@click.argument("ref")
@shared_options
def restore(shared: Shared, ref: str) -> None:
    """Add an old version again as the newest, with its provenance. No file in your folder is touched."""
    from uradori.lab import provenance

    with shared.open_project() as project:
        _show(shared, "artifacts", [provenance.restore(project, project.resolve(ref))])


@artifacts.command()
@click.argument("name")
@click.argument("new_name")
@shared_options
def rename(shared: Shared, name: str, new_name: str) -> None:
    """Rename an artifact. Its versions keep their ids."""
    with shared.open_project() as project:
        version = project.resolve(name)
        project.rename(version, new_name)
        _show(shared, "artifacts", [project.resolve(version.id)])


@artifacts.command()
@click.argument("name")
@yes_option
@shared_options
def delete(shared: Shared, name: str, yes: bool) -> None:
    """Delete all the versions of an artifact, and free their bytes."""
    from uradori.lab import removal

    with shared.open_project() as project:
        remove(shared, removal.of_artifact(project, name), yes, "Made from it")


def _show(shared: Shared, key: str, found: "list[Version]") -> None:
    if shared.as_json:
        show_json({key: [version._asdict() for version in found]})
    else:
        rows = [(v.id, v.created[:19] + "Z", v.author, v.session, v.ref) for v in found]
        show_table(rows, f"Project {shared.project} has no artifacts. `run`, `save` and `dig` make them.")

"""`uradori projects` and `uradori sessions`."""

import click

from uradori.cli.asking import remove, yes_option
from uradori.cli.options import Shared, shared_options
from uradori.cli.output import show_json, show_table


@click.group()
def projects() -> None:
    """List and delete projects."""


@projects.command("list")
@shared_options
def list_projects(shared: Shared) -> None:
    """List the data folder's projects."""
    with shared.open_project() as project:
        names = project.projects()
    show_json({"projects": names}) if shared.as_json else show_table(
        [(name,) for name in names], "There are no projects."
    )


@projects.command("delete")
@click.argument("name")
@yes_option
@shared_options
def delete_project(shared: Shared, name: str, yes: bool) -> None:
    """Delete a project with its sessions, artifacts and sources. Your own folders are not touched."""
    from uradori.lab import removal

    with shared._replace(project=name).open_project() as project:
        remove(shared, removal.of_project(project), yes, "Its artifacts")


@click.group()
def sessions() -> None:
    """List and delete sessions, and read their logs."""


@sessions.command("list")
@shared_options
def list_sessions(shared: Shared) -> None:
    """List the project's sessions."""
    with shared.open_project() as project:
        found = project.sessions()
    if shared.as_json:
        show_json({"sessions": [each._asdict() for each in found]})
    else:
        show_table(
            [(each.created[:19] + "Z", each.name, each.folder or "") for each in found], "There are no sessions."
        )


@sessions.command()
@shared_options
def log(shared: Shared) -> None:
    """List all that ran in the session, whatever came of it."""
    from uradori.lab.cells import cell_json, session_log

    with shared.open_project() as project:
        cells = session_log(project)
    if shared.as_json:
        show_json({"execution_log": list(map(cell_json, cells))})
    else:
        show_table(
            [(cell.started[:19] + "Z", cell.status, cell.name, cell.code[:60]) for cell in cells], "Nothing has run."
        )


@sessions.command("delete")
@click.argument("name")
@yes_option
@shared_options
def delete_session(shared: Shared, name: str, yes: bool) -> None:
    """Delete a session's log and jobs. Its artifacts stay, with their provenance."""
    from uradori.lab import removal

    with shared.open_project() as project:
        remove(shared, removal.of_session(project, name), yes, "Kept")

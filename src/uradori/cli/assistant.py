"""What shapes the assistant and the reviewer: `specialists`, `skills`, `memory`, `checks` and `grants`."""

from typing import TYPE_CHECKING

import click

from uradori.cli.options import Shared, from_option, shared_options
from uradori.cli.output import Exit, inert, show, show_json, show_table

if TYPE_CHECKING:
    from uradori.record.project import Project


@click.group()
def specialists() -> None:
    """Name a set of instructions, a model and tools; pair a writer with a critic."""


@specialists.command("list")
@shared_options
def list_specialists(shared: Shared) -> None:
    """List the project's specialists."""
    with shared.open_project() as project:
        _show_specialists(shared, project)


@specialists.command("set")
@click.argument("name")
@click.option("--instructions", metavar="TEXT", help="What it is told.")
@click.option("--tools", metavar="NAME,...", help="Default: all.")
@click.option("--critic", metavar="NAME", help="The specialist who criticises what it writes.")
@shared_options
def set_specialist(shared: Shared, name: str, instructions: str | None, tools: str | None, critic: str | None) -> None:
    """Add or change a specialist. --model gives it a model of its own."""
    from dataclasses import replace
    from typing import Any

    from uradori.assistant import specialists as kept

    listed = None if tools is None else tuple(tools.lower().replace(",", " ").split())
    given: dict[str, Any] = {"instructions": instructions, "tools": listed, "critic": critic, "model": shared.model}
    with shared.open_project() as project:
        before = kept.specialists_of(project).get(name) or kept.Specialist(name=name, instructions="")
        kept.keep(project, replace(before, **{key: value for key, value in given.items() if value is not None}))
        _show_specialists(shared, project)


@specialists.command("delete")
@click.argument("name")
@shared_options
def delete_specialist(shared: Shared, name: str) -> None:
    """Remove a specialist."""
    from uradori.assistant.specialists import remove

    with shared.open_project() as project:
        remove(project, name)
        _show_specialists(shared, project)


@specialists.command()
@click.argument("name")
@click.argument("title")
@click.option("--section", "sections", metavar="HEADING", multiple=True, required=True, help="Repeatable.")
@from_option
@shared_options
def write(shared: Shared, name: str, title: str, sections: tuple[str, ...], sources: tuple[str, ...]) -> Exit:
    """Have a writer and its critic build a long review. The same command takes up one that was interrupted."""
    from uradori.assistant.own_tools import by_pair
    from uradori.cli.dig import show_result
    from uradori.cli.progress import watching
    from uradori.evidence.fetching import Fetcher
    from uradori.evidence.gathering import gather, nothing_read
    from uradori.llm.providers import configured_model

    with watching() as progress, shared.open_project() as project:
        got = gather(sources, project, progress, fetcher=Fetcher(project, offline=shared.offline), about=title)
        if not got.documents:
            raise nothing_read(got.unavailable)
        model = configured_model(shared.model, offline=shared.offline)
        result = by_pair(project, name, title, sections, got.documents, model, shared.offline, progress)
    return show_result(shared, result)


def _show_specialists(shared: Shared, project: "Project") -> None:
    from dataclasses import asdict

    from uradori.assistant.specialists import specialists_of

    found = specialists_of(project).values()
    if shared.as_json:
        return show_json({"specialists": list(map(asdict, found))})
    rows = [(e.name, e.model or "-", f"critic: {e.critic or '-'}", e.instructions[:60]) for e in found]
    return show_table(rows, "There are no specialists. Add one with `uradori specialists set`.")


@click.command(short_help="List, add and remove the assistant's skills.")
@click.option("--add", "folder", metavar="DIR", help="Copy in a folder that has a SKILL.md.")
@click.option("--remove", "name", metavar="NAME", help="Remove a skill.")
@click.option(
    "--for-agents", "target", metavar="DIR", help="Write the staircase skill into an agent's folder of skills."
)
@shared_options
def skills(shared: Shared, folder: str | None, name: str | None, target: str | None) -> None:
    """List the skills of the data folder, which its projects share."""
    import shutil
    from pathlib import Path

    from uradori.assistant import skills as kept

    if target:
        made = shutil.copytree(kept.STAIRCASE, Path(target).expanduser() / kept.STAIRCASE.name, dirs_exist_ok=True)
        return show_json({"folder": str(made)}) if shared.as_json else show([inert(f"Wrote {made}")])
    with shared.open_project() as project:
        if folder:
            kept.add(project.folder, Path(folder))
        if name:
            kept.remove(project.folder, name)
        found = kept.skills_in(project.folder)
    if shared.as_json:
        return show_json({"skills": [{"name": each.name, "description": each.description} for each in found]})
    return show_table([(each.name, each.description) for each in found], "There are no skills. Add one with --add.")


@click.command(short_help="Read and edit the project's memory.")
@click.option("--add", "fact", metavar="TEXT", help="Add a line.")
@click.option("--set", "text", metavar="TEXT", help="Replace it all.")
@click.option("--edit", is_flag=True, help="Open it in your editor.")
@shared_options
def memory(shared: Shared, fact: str | None, text: str | None, edit: bool) -> None:
    """Show what every conversation of the project is told."""
    from uradori.assistant.memory import memory_of, remember, set_memory

    with shared.open_project() as project:
        if (text := click.edit(memory_of(project), extension=".md") if edit else text) is not None:
            set_memory(project, text)
        if fact:
            remember(project, fact)
        held = memory_of(project)
    show_json({"memory": held}) if shared.as_json else show([inert(held) or "The memory is empty."])


@click.command(short_help="List, add and remove the reviewer's added checks.")
@click.option("--add", "text", metavar="TEXT", help="A check in plain words.")
@click.option("--remove", "number", type=click.IntRange(1), metavar="N", help="Remove the Nth.")
@shared_options
def checks(shared: Shared, text: str | None, number: int | None) -> None:
    """List the project's own checks. A model applies them, beside the built-in ones and never in their place."""
    from uradori.review.reviewer import own_checks, set_own_checks

    with shared.open_project() as project:
        found = own_checks(project)
        if (number or 0) > len(found):
            raise click.UsageError(f"There are {len(found)} added checks, and built-in ones cannot be removed.")
        if text or number:
            set_own_checks(project, [*(each for at, each in enumerate(found, 1) if at != number), text or ""])
        found = own_checks(project)
    show_json({"checks": found}) if shared.as_json else show_table(
        list(enumerate(found, 1)), "There are no added checks."
    )


@click.command(short_help="List and revoke what was granted for the project.")
@click.option("--remove", "number", type=click.IntRange(1), metavar="N", help="Revoke the Nth.")
@shared_options
def grants(shared: Shared, number: int | None) -> None:
    """List the folders, network and installs that models may use in this project without asking."""
    from uradori.tools.permissions import granted, keep

    with shared.open_project() as project:
        if (number or 0) > len(granted(project)):
            raise click.UsageError(f"There is no grant {number}.")
        if number:
            keep(project, granted(project)[number - 1], False)
        found = granted(project)
    if shared.as_json:
        return show_json({"grants": [each._asdict() for each in found]})
    return show_table([(at, *each) for at, each in enumerate(found, 1)], "Nothing is granted.")

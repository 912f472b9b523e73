"""`uradori env`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from uradori.cli.asking import confirm, yes_option
from uradori.cli.options import Shared, shared_options
from uradori.cli.output import show, show_json, show_table, styled

if TYPE_CHECKING:
    from uradori.lab.environments.model import Environment
    from uradori.lab.environments.named import Environments

_language = click.option(
    "--language", type=click.Choice(["python", "r"], case_sensitive=False), default="python", show_default=True
)


@click.group()
def env() -> None:
    """Named environments, which all projects share."""


@env.command()
@click.argument("name")
@click.argument("packages", nargs=-1)
@_language
@click.option("--version", default="", help="Of Python or R.")
@click.option("--conda", is_flag=True, help="Take Python, and any other program, from conda-forge. R always is.")
@click.option(
    "--index", metavar="URL", default="", help="A package index. Default: URADORI_PYPI_URL, or uv's own setting."
)
@click.option(
    "--channel", "channels", multiple=True, help="Default: URADORI_CONDA_CHANNELS, or conda-forge. Repeatable."
)
@shared_options
def create(shared: Shared, name: str, packages: tuple[str, ...], language: str, **options: Any) -> None:
    """Create an environment with a kernel and PACKAGES. R's are named as on conda-forge, such as r-ggplot2."""
    with _environments(shared, f"Building {name}") as named:
        made = named.create(name, language, packages, **options)
    _show(shared, [made])


@env.command()
@click.argument("name")
@click.argument("path", type=click.Path(exists=True))
@_language
@shared_options
def adopt(shared: Shared, name: str, path: str, language: str) -> None:
    """Name an environment that you already have, by its folder or its interpreter. It is never changed."""
    from pathlib import Path

    with _environments(shared, f"Reading {path}") as named:
        made = named.adopt(name, Path(path), language)
    _show(shared, [made])


@env.command()
@click.argument("name")
@click.argument("packages", nargs=-1, required=True)
@shared_options
def install(shared: Shared, name: str, packages: tuple[str, ...]) -> None:
    """Add or change packages. The environment's kernels stop."""
    with _environments(shared, f"Installing into {name}") as named:
        made = named.install(name, packages)
    _show(shared, [made])


@env.command("list")
@shared_options
def list_environments(shared: Shared) -> None:
    """List the environments, as their locks have them."""
    with _environments(shared, "Reading the locks") as named:
        found = [lock.environment for lock in named.locks()]
    _show(shared, found)


@env.command()
@click.argument("first")
@click.argument("second")
@shared_options
def compare(shared: Shared, first: str, second: str) -> None:
    """List what differs between two environments."""
    from uradori.lab.environments.model import compared

    with _environments(shared, "Reading the environments") as named:
        changes = compared(named.get(first), named.get(second))
    show_json({"changes": changes}) if shared.as_json else show(map(styled, changes or ["No difference."]))


@env.command()
@click.argument("name")
@yes_option
@shared_options
def delete(shared: Shared, name: str, yes: bool) -> None:
    """Delete an environment. An adopted one only loses its name, and versions keep their own locks."""
    from uradori.lab.environments.named import Environments
    from uradori.lab.provenance import environment_of

    with shared.open_project() as project:
        named = Environments(project)
        named.lock(name)
        made = [each.ref for each in project.artifacts() if (own := environment_of(project, each)) and own.name == name]
        confirm(
            f"Delete the environment {name}."
            + f" Made in it, and still able to re-run: {', '.join(made)}." * bool(made),
            yes,
        )
        named.delete(name)
    show_json({"dependants": made}) if shared.as_json else show([styled(f"Deleted {name}.")])


@contextmanager
def _environments(shared: Shared, step: str) -> Iterator["Environments"]:
    from uradori.cli.progress import watching

    with watching() as progress, shared.open_project() as project:
        from uradori.lab.environments.named import Environments

        progress(step, 0, 0)
        yield Environments(project, shared.offline)


def _show(shared: Shared, found: "list[Environment]") -> None:
    if shared.as_json:
        fields = ("name", "language", "version", "packages", "program")
        show_json({"environments": [{name: getattr(each, name) for name in fields} for each in found]})
    else:
        rows = [(each.language, each.version, f"{len(each.packages)} packages", each.name) for each in found]
        show_table(rows, "There are no environments. `uradori env create` makes one.")

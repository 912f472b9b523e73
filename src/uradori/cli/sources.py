"""`uradori sources`."""

import click

from uradori.cli.options import Shared, shared_options
from uradori.cli.output import show_content, show_json, show_table


@click.group()
def sources() -> None:
    """List and get back the kept originals."""


@sources.command("list")
@shared_options
def list_sources(shared: Shared) -> None:
    """List the project's kept originals."""
    with shared.open_project() as project:
        kept = project.sources()
    if shared.as_json:
        show_json({"sources": [source._asdict() for source in kept]})
    else:
        rows = [(s.sha256[:12], s.created[:19] + "Z", s.origin, f"{s.size:,} B", s.source) for s in kept]
        show_table(rows, f"Project {shared.project} has no sources. `dig` and `check --save` keep what they read.")


@sources.command()
@click.argument("sha256")
@shared_options
def get(shared: Shared, sha256: str) -> None:
    """Write an original's bytes to standard output. The start of its hash is enough."""
    with shared.open_project() as project:
        source = project.source(sha256)
        show_content(source._asdict(), project.stream(source.sha256), shared.as_json)

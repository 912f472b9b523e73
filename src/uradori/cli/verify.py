"""`uradori verify`."""

import click

from uradori.cli.options import Shared, shared_options
from uradori.cli.output import Exit, show, show_json, styled


@click.command(short_help="Read the whole data folder back, and name what is damaged.")
@shared_options
def verify(shared: Shared) -> Exit:
    """Check all stored bytes and each version's digest. Exits with 1 if anything is damaged."""
    with shared.open_project() as project:
        found = project.damage()
    if shared.as_json:
        show_json({"damaged": [each._asdict() for each in found]})
    else:
        lines = [
            f"Damaged: {each.what}." + f" It affects {', '.join(each.affects)}." * bool(each.affects) for each in found
        ]
        show(map(styled, lines or ["Nothing is damaged."]))
    return Exit.FOUND if found else Exit.DONE

"""`uradori verify` and `uradori backup`."""

import click

from uradori.cli.options import Shared, shared_options
from uradori.cli.output import Exit, show, show_json, styled


@click.command(short_help="Read the whole data folder back, and name what is damaged.")
@shared_options
def verify(shared: Shared) -> Exit:
    """Check every hash and link. Exits with 1 if anything is damaged."""
    from uradori.cli.progress import watching
    from uradori.record.errors import DamagedError
    from uradori.record.verifying import Damage

    _require_record(shared)
    try:
        with watching() as progress, shared.open_project() as project:
            progress("Reading the record back", 0, 0)
            found = project.damage()
    except DamagedError:
        found = [Damage("The database, which cannot be opened", ["everything"])]
    if shared.as_json:
        show_json({"damaged": [each._asdict() for each in found]})
    else:
        lines = [
            f"Damaged: {each.what}." + f" It affects {', '.join(each.affects)}." * bool(each.affects) for each in found
        ]
        show(map(styled, lines or ["Nothing is damaged."]))
    return Exit.FOUND if found else Exit.DONE


@click.command(short_help="Copy the data folder, while work goes on.")
@click.argument("folder", metavar="DIR")
@shared_options
def backup(shared: Shared, folder: str) -> None:
    """Make a consistent copy of every project in DIR, which must be new or empty. To restore, give it as --data-dir."""
    from pathlib import Path

    from uradori.cli.progress import watching

    _require_record(shared)
    with watching() as progress, shared.open_project() as project:
        progress("Copying the record", 0, 0)
        size = project.back_up(Path(folder))
    show_json({"folder": folder, "size": size}) if shared.as_json else show(
        [styled(f"Copied {size:,} bytes to {folder}.")]
    )


def _require_record(shared: Shared) -> None:
    """A mistyped backup must not pass for a sound one."""
    from uradori.core.errors import UradoriError
    from uradori.core.settings import data_folder

    folder = data_folder(shared.data_dir)
    if not shared.has_record() and (not folder.is_dir() or any(folder.iterdir())):
        raise UradoriError(f"There is no record in {folder}. Check --data-dir.")

"""`uradori report`."""

import click

from uradori.cli.dig import show_result
from uradori.cli.options import Shared, review_model_option, shared_options
from uradori.cli.output import Exit


@click.command(short_help="Complete a Dig, answer its open claims, and sign it off.")
@click.argument("dig_id")
@click.option("--add", metavar="PATH|URL|URL=FILE", multiple=True, help="A source that the Dig lacked. Repeatable.")
@click.option("--text", metavar="FILE", help="Write the report's text to a new Markdown file, to edit.")
@click.option("--draft", metavar="FILE", help="Take your edited text as the next version.")
@click.option("--accept", metavar="ITEM", multiple=True, help="Let an open item stand, such as c3. Repeatable.")
@click.option("--reason", metavar="TEXT", default="", help="Why it may stand. Every export shows this.")
@click.option("--sign", metavar="NAME", help="Sign the newest version off. Nothing may be open.")
@review_model_option
@shared_options
def report(
    shared: Shared,
    dig_id: str,
    add: tuple[str, ...],
    text: str | None,
    draft: str | None,
    accept: tuple[str, ...],
    reason: str,
    sign: str | None,
    review_model: str | None,
) -> Exit:
    """Make a Report of the Dig DIG_ID, or show it. --add and --draft make a new version, which is unsigned."""
    from pathlib import Path

    from uradori.cli.progress import watching

    is_deciding = bool(accept) or sign is not None
    if is_deciding and (add or draft):
        raise click.UsageError("--accept and --sign are for a version that you have read. Use --add or --draft first.")
    if reason and not accept:
        raise click.UsageError("--reason goes with --accept.")
    with watching() as progress, shared.open_project() as project:
        from uradori.export.targets import write_for_editing
        from uradori.research import report as research

        if is_deciding:
            result = research.settle(project, dig_id, accept, reason, sign)
        else:
            edited = Path(draft) if draft else None
            result = research.report(
                project, dig_id, add, edited, shared.model, progress, reviewer=review_model, offline=shared.offline
            )
        if text:
            write_for_editing(Path(text), project.read(result.artifact.sha256))
    return show_result(shared, result)

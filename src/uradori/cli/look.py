"""`uradori look`."""

import click

from uradori.cli.options import Shared, from_option, shared_options
from uradori.cli.output import Exit, fail, show_json, show_report


@click.command(short_help="Give a quick, unchecked answer from one or two searches.")
@click.argument("question")
@from_option
@shared_options
def look(shared: Shared, question: str, sources: tuple[str, ...]) -> Exit:
    """Answer QUESTION from search results, or from the passages of --from. Nothing is checked or kept."""
    from dataclasses import asdict

    from uradori.cli.progress import watching

    with watching() as progress:
        from uradori.cli.reports import look_report
        from uradori.research import look as research

        result = research.look(question, sources, shared.model, progress, offline=shared.offline)
    show_json(asdict(result)) if shared.as_json else show_report(look_report(result))
    return fail(result.error) if result.error else Exit.DONE

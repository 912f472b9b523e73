"""`uradori dig`."""

from typing import TYPE_CHECKING, Any

import click

from uradori.cli.options import Shared, shared_options
from uradori.cli.output import Exit, fail, show_json, show_report

if TYPE_CHECKING:
    from uradori.research.result import Dig


@click.command(short_help="Answer a question from documents, and check the answer.")
@click.argument("question")
@click.option("--from", "sources", metavar="PATH", multiple=True, help="A file, folder or ZIP file. Repeatable.")
@shared_options
def dig(shared: Shared, question: str, sources: tuple[str, ...]) -> Exit:
    """Answer QUESTION from documents, check the answer by program, and save it.

    With no model, the answer is the best passages, quoted and cited.
    """
    from uradori.cli.progress import watching

    if not sources:
        return fail("Dig needs documents to read. Give --from with a file or a folder.", shared.as_json)
    with watching() as progress, shared.open_project() as project:
        from uradori.cli.reports import dig_report
        from uradori.research import dig as research

        result = research.dig(project, question, sources, shared.model, progress, offline=shared.offline)
    error = result.error and f"{result.error} The sources and the best passages are kept as {result.artifact.name}."
    if shared.as_json:
        show_json(_shape(result) | {"error": error})
    else:
        show_report(dig_report(result))
    if error:
        return fail(error)
    return Exit.FOUND if any(claim.status == "contradicted" for claim in result.claims) else Exit.DONE


def _shape(result: "Dig") -> dict[str, Any]:
    from dataclasses import asdict

    from uradori.evidence.results import claim_json

    return asdict(result) | {"claims": [claim_json(claim) for claim in result.claims]}

"""`uradori dig`."""

from typing import TYPE_CHECKING

import click

from uradori.cli.options import Shared, from_option, review_model_option, shared_options
from uradori.cli.output import Exit, fail, show, show_json, show_report

if TYPE_CHECKING:
    from uradori.research.result import Result


@click.command(short_help="Answer a question from the web or from documents, and check the answer.")
@click.argument("question")
@from_option
@click.option("--web", is_flag=True, help="Search the web too. Without --from, it always is.")
@click.option("--detach", is_flag=True, help="Hand the Dig to a worker, and print its id.")
@click.option("--max-seconds", "seconds", type=float, metavar="N", help="Cap on time. Default: 1800.")
@click.option("--max-tokens", "tokens", type=int, metavar="N", help="Cap on tokens. Default: 300000.")
@click.option("--max-usd", "usd", type=float, metavar="N", help="Cap on money, at list prices. Default: 2.")
@click.option("--max-downloads", "downloads", type=int, metavar="N", help="Cap on downloads. Default: 24.")
@review_model_option
@shared_options
def dig(
    shared: Shared,
    question: str,
    sources: tuple[str, ...],
    web: bool,
    detach: bool,
    review_model: str | None,
    **limits: float | None,
) -> Exit:
    """Answer QUESTION from originals, check the answer by program, and save it. It never stops to ask.

    With no model, the answer is the best passages, quoted and cited.
    """
    from uradori.cli.progress import watching

    with watching() as progress, shared.open_project() as project:
        from uradori.jobs import control
        from uradori.research import dig as research
        from uradori.research.caps import caps_of

        writer, inspector = research.models(shared.model, review_model, shared.offline)
        caps, offline = caps_of(**limits), shared.offline
        job, in_hand = research.start(
            project, question, sources, writer, inspector, progress, web=web, caps=caps, offline=offline
        )
        worker = control.detach(project, job) if detach else None
        try:
            result = None if detach else research.carry_out(project, job, writer, inspector, progress, in_hand)
        except KeyboardInterrupt:
            click.echo(f"\n`uradori jobs resume {job.id[:8]}` takes this Dig up again.", err=True)
            raise
    return show_result(shared, result) if result else show_detached(shared, job.id, worker)


def show_detached(shared: Shared, job: str, worker: int | None) -> Exit:
    if shared.as_json:
        show_json({"id": job, "level": "dig", "state": "running", "pid": worker})
    else:
        show([f"A worker has taken up the Dig {job[:8]}.", f"Next: uradori jobs follow {job[:8]}"])
    return Exit.DONE


def show_result(shared: Shared, result: "Result") -> Exit:
    from uradori.cli.reports import result_report
    from uradori.research.result import result_json

    error = result.error and f"{result.error} What was done is kept as {result.artifact.name}."
    if shared.as_json:
        show_json(result_json(result) | {"error": error})
    else:
        show_report(result_report(result))
    if error:
        return fail(error)
    is_wrong = result.open if result.level == "report" else any(each.status == "contradicted" for each in result.claims)
    return Exit.FOUND if is_wrong else Exit.DONE

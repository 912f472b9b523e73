"""`uradori doctor`."""

import click

from uradori.cli.options import Shared, review_model_option, shared_options
from uradori.cli.output import Exit, show_json, show_table


@click.command(short_help="Say which models and services work, and how to mend the rest.")
@review_model_option
@shared_options
def doctor(shared: Shared, review_model: str | None) -> Exit:
    """Send one small request to each model and service that is set up. Exits with 1 if any fails."""
    from dataclasses import asdict

    from uradori.cli.progress import watching

    def open_record() -> str:
        with shared.open_project() as project:
            return str(project.folder)

    with watching() as progress:
        from uradori.research.doctor import diagnose

        progress("Trying each model and service", 0, 0)
        found = diagnose(shared.model, review_model, open_record, shared.offline)
    if shared.as_json:
        show_json({"checks": list(map(asdict, found))})
    else:
        show_table([(each.kind, each.name, each.status, each.message) for each in found], "")
    return Exit.FOUND if any(each.status == "failed" for each in found) else Exit.DONE

"""`uradori jobs`."""

import click

from uradori.cli.dig import show_detached, show_result
from uradori.cli.options import Shared, shared_options
from uradori.cli.output import Exit, show, show_json, show_table, styled

_TOLD = ("searched", "downloaded", "exchange", "skipped", "round")


@click.group(invoke_without_command=True, short_help="List, follow, cancel and resume Digs.")
@shared_options
def jobs(shared: Shared) -> None:
    """List, follow, cancel and resume Digs. The start of an id is enough. With no command, it lists."""
    if click.get_current_context().invoked_subcommand is None:
        _list(shared)
    elif shared.as_json or shared.data_dir or shared.project != "default":
        raise click.UsageError("Options follow the command, as in `uradori jobs list --json`.")


@jobs.command("list")
@shared_options
def list_jobs(shared: Shared) -> None:
    """List the project's Digs."""
    _list(shared)


def _list(shared: Shared) -> None:
    from uradori.jobs.control import state_of

    with shared.open_project() as project:
        listed = [
            {"id": job.id, "state": state_of(project, job), "created": job.created, "question": job.request["question"]}
            for job in project.jobs("dig")
        ]
    if shared.as_json:
        show_json({"jobs": listed})
    else:
        rows = [(job["id"][:8], job["state"], job["created"][:19] + "Z", job["question"]) for job in listed]
        show_table(rows, f"Project {shared.project} has no Digs.")


@jobs.command()
@click.argument("job_id", metavar="ID")
@shared_options
def follow(shared: Shared, job_id: str) -> Exit:
    """Show a Dig's steps as they end, and then its result. Ctrl-C leaves the Dig running."""
    from uradori.jobs import control
    from uradori.research import dig

    with shared.open_project() as project:
        job = dig.find(project, job_id)
        for step in control.follow(project, job) if job.result is None else ():
            if step.startswith(_TOLD):
                click.echo(styled(step.replace("exchange", "asked the model to", 1)), err=True)
        result = dig.outcome(project, job)
    return show_result(shared, result)


@jobs.command()
@click.argument("job_id", metavar="ID")
@shared_options
def cancel(shared: Shared, job_id: str) -> None:
    """Stop a Dig. What it has done is kept, and it can be resumed."""
    from uradori.jobs import control
    from uradori.research import dig

    with shared.open_project() as project:
        job = dig.find(project, job_id)
        control.cancel(project, job)
    show_json({"id": job.id, "state": "cancelled"}) if shared.as_json else show([f"Cancelled {job.id[:8]}."])


@jobs.command()
@click.argument("job_id", metavar="ID")
@click.option("--detach", is_flag=True, help="Hand it to a worker.")
@shared_options
def resume(shared: Shared, job_id: str, detach: bool) -> Exit:
    """Take up a Dig that was interrupted, was cancelled or failed. No finished download or model call is repeated."""
    from uradori.cli.progress import watching

    with watching() as progress, shared.open_project() as project:
        from uradori.jobs import control
        from uradori.research import dig

        job = dig.find(project, job_id)
        options = [*[f"--model={shared.model}"] * bool(shared.model), *["--offline"] * shared.offline]
        worker = control.detach(project, job, options) if detach and job.result is None else None
        result = None if worker else dig.resume(project, job, progress, model=shared.model, offline=shared.offline)
    return show_result(shared, result) if result else show_detached(shared, job.id, worker)

"""`uradori check`."""

from contextlib import ExitStack
from functools import cache
from typing import TYPE_CHECKING, Any

import click

from uradori.cli.options import Shared, scheduler_option, shared_options
from uradori.cli.output import Exit, fail, show_json, show_report, styled

if TYPE_CHECKING:
    from uradori.evidence.results import CheckResult
    from uradori.record.artifacts import Version

_SOURCE = "A file, folder, ZIP file or address, or your own copy of an address. Repeatable."


@click.command(short_help="Check a draft's numbers, quotes and citations against sources.")
@click.argument("names", metavar="DRAFT...", nargs=-1, required=True)
@click.option("--source", "sources", metavar="PATH|URL|URL=FILE", multiple=True, help=_SOURCE)
@click.option("--strict", is_flag=True, help="Exit with 1 for an unverified claim too.")
@click.option("--html", metavar="FILE", help="Write the marked draft as one self-contained page.")
@click.option("--save", is_flag=True, help="Keep the draft, the sources and the result in the record.")
@click.option("--refresh", is_flag=True, help="Download the kept originals anew, and report what changed.")
@scheduler_option
@shared_options
def check(
    shared: Shared,
    names: tuple[str, ...],
    sources: tuple[str, ...],
    strict: bool,
    html: str | None,
    save: bool,
    refresh: bool,
    scheduler: str | None,
) -> Exit:
    """Check each number, quote and citation of a draft, with no model. A DRAFT is a file or a saved artifact."""
    from pathlib import Path

    from uradori.cli.progress import watching

    with watching() as progress, ExitStack() as stack:
        from uradori.core import workers
        from uradori.core.settings import data_folder, is_offline
        from uradori.evidence import caching
        from uradori.evidence.drafts import open_draft
        from uradori.evidence.full_check import full_check, save_check
        from uradori.evidence.gathering import nothing_read
        from uradori.export.targets import refuse_to_overwrite, write_export

        stack.enter_context(workers.using(scheduler, shared.offline))
        stack.enter_context(caching.in_folder(data_folder(shared.data_dir)))
        opened = cache(lambda: stack.enter_context(shared.open_project()))
        project = opened() if save or shared.has_record() else None
        drafts = [open_draft(name, project) for name in names]
        if html:
            bibliographies = [path for draft in drafts for path in draft.bibliographies]
            refuse_to_overwrite(Path(html), [*map(Path, names + sources), *bibliographies])
        results = full_check(
            drafts,
            sources,
            project,
            progress,
            keep=save,
            offline=shared.offline,
            refresh=refresh,
            downloads=None if is_offline(shared.offline) else opened,
        )
        pairs = zip(drafts, results, strict=True)
        saved = [version for pair in pairs for version in save_check(project, *pair)] if project and save else []
    if html:
        from uradori.export.page import check_page

        write_export(Path(html), check_page(results))
    error = str(nothing_read(results[0].unavailable)) if sources and not results[0].given else None
    if shared.as_json:
        show_json(_shape(results, saved) | ({"error": error} if error else {}))
    else:
        _show(results, saved, html)
    return fail(error) if error else _verdict(results, strict)


def _shape(results: "list[CheckResult]", saved: "list[Version]") -> dict[str, Any]:
    from uradori.evidence.results import check_json

    shapes = [check_json(result) for result in results]
    shape = shapes[0] if len(shapes) == 1 else {"drafts": shapes}
    return shape | ({"artifacts": [version._asdict() for version in saved]} if saved else {})


def _show(results: "list[CheckResult]", saved: "list[Version]", html: str | None) -> None:
    from uradori.cli.reports import check_report

    done = [f"Saved as {version.ref}" for version in saved] + ([f"Wrote {html}"] if html else [])
    show_report([*check_report(results), *([""] if done else []), *map(styled, done)])


def _verdict(results: "list[CheckResult]", strict: bool) -> Exit:
    from uradori.core.claims import Status

    problems = {Status.CONTRADICTED, Status.UNVERIFIED} if strict else {Status.CONTRADICTED}
    return Exit.FOUND if any(claim.status in problems for result in results for claim in result.claims) else Exit.DONE

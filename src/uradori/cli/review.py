"""`uradori review` and `uradori comment`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from uradori.cli.options import Shared, review_model_option, shared_options
from uradori.cli.output import Exit, fail, section, show, show_json, show_report, show_table, styled

if TYPE_CHECKING:
    from uradori.review.findings import Review

_SYMBOLS = {"open": "✗", "disputed": "?", "fixed": "✓", "dismissed": "–"}


@click.command(short_help="Hold what was said and saved against what really happened.")
@click.argument("ref", required=False)
@click.option("--auto", "switch", type=click.Choice(["on", "off"]), help="Switch the session's auto-review.")
@click.option("--dismiss", metavar="FINDING_ID", help="Close a finding as not applying. Needs --reason.")
@click.option("--reason", metavar="TEXT", default="", help="Why.")
@review_model_option
@shared_options
def review(
    shared: Shared, ref: str | None, switch: str | None, dismiss: str | None, reason: str, review_model: str | None
) -> Exit:
    """Review one saved version, or else the session's work since its last review. It needs no model."""
    from dataclasses import asdict

    from uradori.cli.progress import watching
    from uradori.research.dig import models
    from uradori.review import auto, findings, reviewer

    with shared.open_project() as project:
        if dismiss:
            closed = findings.respond(project, dismiss, findings.Standing.DISMISSED, reason)
            show_json({"findings": [asdict(closed)]}) if shared.as_json else show(
                [styled(f"Dismissed: {closed.message}")]
            )
            return Exit.DONE
        if switch:
            auto.switch(project, switch == "on")
            if switch == "off" or not reviewer.is_due(project):
                show_json({"auto_review": switch == "on"}) if shared.as_json else show([f"Auto-review is {switch}."])
                return Exit.DONE
        with watching():
            version = reviewer.version_for(project, ref) if ref else None
            done = reviewer.review(
                project, models(shared.model, review_model, shared.offline)[1], version, offline=shared.offline
            )
    show_json(findings.review_json(done)) if shared.as_json else show_report(review_lines(done))
    return (
        fail(f"The review failed. {done.error}")
        if done.error
        else Exit.FOUND
        if done.outcome == "findings"
        else Exit.DONE
    )


def review_lines(done: "Review", is_brief: bool = False) -> Iterator[str]:
    standing = sum(each.stands for each in done.findings)
    verdict = f"FAILED, so it clears nothing. {done.error}" if done.error else f"{standing or 'no'} open finding(s)"
    yield styled(f"Review of {', '.join([f'{done.messages} message(s)', *done.reviewed])}: {verdict}", bold=True)
    for each in done.findings:
        yield styled(
            f"{_SYMBOLS[each.status]} {each.id[:8]} {each.status}  {each.kind}  {each.message}",
            fg="red" if each.stands else "green",
        )
        details = {"in": each.ref, "said": each.quote, "why": each.reasoning, "answer": each.response}
        yield from (f"    {name:6} {styled(text)}" for name, text in details.items() if text and each.stands)
    ran = {
        by: [each.name for each in done.checks if each.by == by and each.outcome == "ran"]
        for by in ("program", "model")
    }
    left = dict.fromkeys(f"{each.name} by {each.by}: {each.outcome}. {each.note}" for each in done.checks if each.note)
    if is_brief:
        skipped = sum(each.outcome != "ran" for each in done.checks)
        yield styled(
            f"{len(ran['program'])} checks by program and {len(ran['model'])} "
            f"by model ran, {skipped} did not. {done.limit}",
            dim=True,
        )
    else:
        yield from section(
            "Checks", [*(f"ran, by {by}: {', '.join(names)}" for by, names in ran.items() if names), *left]
        )
        yield done.limit


@click.group()
def comment() -> None:
    """Pin remarks to a version or the conversation. They go out with the next message."""


@comment.command()
@click.argument("text")
@click.option("--on", "ref", metavar="REF", help="The version. Default: the conversation.")
@click.option("--quote", metavar="WORDS", default="", help="The selection, in text, code, LaTeX, a PDF or a message.")
@click.option("--page", type=click.IntRange(1), help="The PDF's page.")
@click.option("--point", type=(float, float), metavar="X Y", help="On an image, each from 0 to 1.")
@click.option("--element", metavar="SELECTOR", default="", help="An element of an HTML report.")
@click.option("--message", metavar="ID", default="", help="A message, as `chat --history` names it.")
@shared_options
def add(
    shared: Shared,
    text: str,
    ref: str | None,
    quote: str,
    page: int | None,
    point: tuple[float, float] | None,
    element: str,
    message: str,
) -> None:
    """Add a comment of up to 1,000 characters."""
    from dataclasses import asdict

    from uradori.review import comments

    if not ref and (page or point or element):
        raise click.UsageError("--page, --point and --element go with --on.")
    x, y = point or (None, None)
    with shared.open_project() as project:
        made = comments.add(
            project,
            text,
            comments.Pin(quote=quote, page=page, x=x, y=y, element=element),
            project.resolve(ref) if ref else None,
            message,
        )
    show_json({"comments": [asdict(made)]}) if shared.as_json else show([styled(f"{made.id[:8]}  {made}")])


@comment.command("list")
@click.argument("ref", required=False)
@shared_options
def list_comments(shared: Shared, ref: str | None) -> None:
    """List the comments on a version, or those made in the session."""
    from dataclasses import asdict

    from uradori.review import comments

    with shared.open_project() as project:
        found, unsent = comments.comments_of(project, project.resolve(ref) if ref else None), comments.unsent(project)
    if shared.as_json:
        show_json({"comments": [asdict(each) | {"sent": each not in unsent} for each in found]})
    else:
        show_table(
            [(each.id[:8], "unsent" if each in unsent else "sent", each) for each in found], "There are no comments."
        )


@comment.command("delete")
@click.argument("id")
@shared_options
def withdraw(shared: Shared, id: str) -> None:
    """Withdraw a comment."""
    from uradori.review import comments

    with shared.open_project() as project:
        comments.withdraw(project, id)
    show_json({"withdrawn": id}) if shared.as_json else show(["Withdrawn."])

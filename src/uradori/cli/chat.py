"""`uradori chat`."""

import sys
from typing import TYPE_CHECKING

import click

from uradori.cli.options import Shared, review_model_option, shared_options
from uradori.cli.output import Exit, fail, show, show_json

if TYPE_CHECKING:
    from uradori.assistant.conversation import Conversation
    from uradori.cli.talking import Terminal
    from uradori.record.project import Project

_HELP = "/review, /auto on|off, /plan, /usage, /retry, /quit. End a line with \\ to go on below. Ctrl-C stops the work."


@click.command(short_help="Talk to the assistant, which searches, computes and saves, and is reviewed.")
@click.argument("message", required=False)
@click.option("--specialist", metavar="NAME", default="", help="Talk to this specialist.")
@click.option(
    "--allow",
    multiple=True,
    type=click.Choice(["plan", "dig", "folder", "network", "install", "unsandboxed"]),
    help="Answer yes, once, to questions of this kind. Repeatable.",
)
@click.option("--history", is_flag=True, help="Print the session's conversation, and end.")
@review_model_option
@shared_options
def chat(
    shared: Shared,
    message: str | None,
    specialist: str,
    allow: tuple[str, ...],
    history: bool,
    review_model: str | None,
) -> Exit:
    """Go on with the session's conversation, in the current folder. With MESSAGE, answer it and end."""
    from pathlib import Path

    from uradori.assistant.conversation import Conversation
    from uradori.cli.talking import Terminal
    from uradori.core.errors import UradoriError
    from uradori.llm import providers
    from uradori.review.messages import messages_of

    with shared.open_project() as project:
        terminal, before, error = Terminal(allow, shared.as_json), len(messages_of(project)), None
        if history:
            return _end(shared, project, terminal, 0, None)
        model = providers.configured_model(shared.model, offline=shared.offline)
        reviewer = providers.review_model(review_model, model, offline=shared.offline)
        if not (model or specialist or message):
            raise UradoriError("The assistant needs a model. Set URADORI_MODEL or give --model; see `uradori doctor`.")
        with Conversation(
            project, Path.cwd(), terminal, model, reviewer, specialist=specialist, offline=shared.offline
        ) as talk:
            try:
                _converse(talk, project, terminal, before) if message is None else talk.send(message)
            except UradoriError as failure:
                error = str(failure)
        return _end(shared, project, terminal, before, error, is_shown=True)


def _converse(talk: "Conversation", project: "Project", terminal: "Terminal", before: int) -> None:
    from uradori.cli.talking import usage_line
    from uradori.core.errors import UradoriError
    from uradori.review import auto, plans

    terminal.tell(f"Session {project.session().name}, {before} earlier messages. {_HELP}")
    while True:
        talk.take_in_digs()
        line, is_kept = terminal.read(), False
        try:
            match (line or "").split():
                case _ if line is None:
                    return
                case ["/quit" | "/exit"]:
                    return
                case ["/review"]:
                    talk.reviews.request()
                    talk.reviews.wait()
                case ["/auto", "on" | "off" as word]:
                    talk.switch_review(word == "on")
                    talk.reviews.wait()
                    terminal.tell(f"Auto-review is {'on' if auto.is_on(project) else 'off'}.")
                case ["/plan"]:
                    terminal.tell(str(plans.plan_of(project) or "There is no plan."))
                case ["/usage"]:
                    terminal.tell(usage_line(project))
                case [word] if word[0] == "/" and word[1:].isalpha() and word != "/retry":
                    terminal.tell(_HELP)
                case [_, *_]:
                    talk.hear("" if line == "/retry" else line or "")
                    is_kept = True
                    talk.respond()
                    terminal.tell(usage_line(project))
        except UradoriError as error:
            terminal.tell(f"{error}{' Your message is kept: /retry goes on.' * is_kept}")


def _end(
    shared: Shared, project: "Project", terminal: "Terminal", before: int, error: str | None, is_shown: bool = False
) -> Exit:
    from dataclasses import asdict

    from uradori.assistant.conversation import usage_of
    from uradori.cli.talking import history_lines, usage_line
    from uradori.documents.exports import MARK
    from uradori.review.findings import findings_of, reviews_of
    from uradori.review.messages import message_json, messages_of

    said, found, reviews = messages_of(project)[before:], findings_of(project), reviews_of(project)
    if is_shown and not error and reviews and reviews[-1].error and terminal.has_reviewed:
        error = f"The review failed. {reviews[-1].error}"
    if shared.as_json:
        shape = {
            "messages": list(map(message_json, said)),
            "findings": list(map(asdict, found)),
            "usage": asdict(usage_of(project)),
        }
        show_json(shape | ({"error": error} if error else {}))
    else:
        show([] if is_shown else history_lines(said))
        terminal.tell(usage_line(project))
        show([] if sys.stdout.isatty() else ["", f"Not a source: {MARK}"])
    if error:
        return fail(error)
    if is_shown and said and said[-1].role == "notice" and said[-1].interrupted:
        return Exit.INTERRUPTED
    return Exit.FOUND if any(each.stands for each in found) else Exit.DONE


@click.command(short_help="Offer the tools to an outside agent over MCP.")
@click.option(
    "--folder", type=click.Path(exists=True, file_okay=False), help="The working folder. Default: the current."
)
@click.option(
    "--read",
    "folders",
    type=click.Path(exists=True, resolve_path=True),
    multiple=True,
    help="Another folder that the agent may read.",
)
@click.option("--network", is_flag=True, help="Give the agent's code the network.")
@click.option("--unsandboxed", is_flag=True, help="Where there is no sandbox, let its code run without one.")
@review_model_option
@shared_options
def mcp(
    shared: Shared,
    folder: str | None,
    folders: tuple[str, ...],
    network: bool,
    unsandboxed: bool,
    review_model: str | None,
) -> None:
    """Serve MCP on standard input and output. No model key is needed."""
    import os
    from contextlib import closing
    from pathlib import Path

    from uradori.core import settings
    from uradori.core.errors import UradoriError
    from uradori.research.dig import models
    from uradori.tools.desk import Desk
    from uradori.tools.permissions import Grant, Need, Permissions

    shared = shared._replace(data_dir=str(settings.data_folder(shared.data_dir)))
    os.chdir(folder or ".")
    if Path.home().is_relative_to(Path.cwd()):
        raise UradoriError(
            f"An agent in {Path.cwd()} could read your keys. Give a folder below your home with --folder."
        )
    given = [
        *(Grant(Need.FOLDER, each) for each in folders),
        *[Grant(Need.NETWORK)] * network,
        *[Grant(Need.UNSANDBOXED)] * unsandboxed,
    ]
    model, reviewer = models(shared.model, review_model, shared.offline)
    with shared.open_project() as project:
        from uradori.mcp.server import nobody, serve

        desk = Desk(
            project=project,
            folder=Path.cwd(),
            permissions=Permissions(project, nobody, given),
            model=model,
            reviewer=reviewer,
            offline=settings.is_offline(shared.offline),
            agent="agent",
        )
        with closing(desk):
            serve(desk)

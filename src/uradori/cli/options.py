"""The options that every command takes."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import click

if TYPE_CHECKING:
    from uradori.record.project import Project


class Shared(NamedTuple):
    as_json: bool
    data_dir: str | None
    project: str
    session: str | None
    model: str | None
    offline: bool

    def open_project(self) -> "Project":
        from uradori.record.project import Project

        return Project(self.project, session=self.session, data_dir=self.data_dir)

    def has_record(self) -> bool:
        from uradori.core.settings import data_folder
        from uradori.record.store import is_data_folder

        return is_data_folder(data_folder(self.data_dir))


_OPTIONS = (
    click.option("--json", "as_json", is_flag=True, help="Print one JSON object, for errors too."),
    click.option("--data-dir", metavar="DIR", help="The data folder. Default: URADORI_DATA_DIR, or the platform's."),
    click.option("--project", metavar="NAME", default="default", show_default=True, help="The project."),
    click.option("--session", metavar="NAME", help="The session. Default: the working folder's."),
    click.option("--model", metavar="PROVIDER:NAME", help="The model. Default: URADORI_MODEL, or none."),
    click.option("--offline", is_flag=True, help="Reach nothing outside this machine."),
)


review_model_option = click.option(
    "--review-model",
    metavar="PROVIDER:NAME",
    help="The inspector and critic. Default: URADORI_REVIEW_MODEL, or --model.",
)
from_option = click.option(
    "--from", "sources", metavar="PATH|URL", multiple=True, help="A file, folder, ZIP file or address. Repeatable."
)

scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="A Dask scheduler. Default: this machine's cores."
)


positive = click.FloatRange(0, min_open=True)
seconds_option = click.option("--max-seconds", "seconds", type=positive, metavar="N", help="Cap on a script or a cell.")
memory_option = click.option(
    "--max-memory", "megabytes", type=positive, metavar="MB", help="Default: 3/4 of the machine's."
)


def shared_options(command: Callable[..., object]) -> Callable[..., object]:
    """Adds the shared options to a command, which gets them as its first argument."""

    @functools.wraps(command)
    def with_shared(**values: Any) -> object:
        from uradori.core import preferences, settings

        shared = Shared(*(values.pop(name) for name in Shared._fields))
        preferences.apply(settings.data_folder(shared.data_dir))
        return command(shared, **values)

    decorated: Callable[..., object] = with_shared
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated

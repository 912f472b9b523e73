"""The command line: parse, call one operation, render.

Modules that define commands import nothing heavier than click until a command runs, which keeps `--help` quick.
"""

import gc
import os
import sys
from collections.abc import Sequence
from itertools import takewhile
from typing import NoReturn

import click

from uradori.cli.artifacts import artifacts
from uradori.cli.assistant import checks, grants, memory, skills, specialists
from uradori.cli.chat import chat, mcp
from uradori.cli.check import check
from uradori.cli.dig import dig
from uradori.cli.doctor import doctor
from uradori.cli.env import env
from uradori.cli.export import export, import_file
from uradori.cli.jobs import jobs
from uradori.cli.look import look
from uradori.cli.output import Exit, fail, prepare_streams
from uradori.cli.projects import projects, sessions
from uradori.cli.provenance import provenance, rerun
from uradori.cli.report import report
from uradori.cli.review import comment, review
from uradori.cli.running import run_file, save
from uradori.cli.serve import serve
from uradori.cli.sources import sources
from uradori.cli.verify import backup, verify


@click.group(
    commands=[
        check,
        look,
        dig,
        jobs,
        report,
        export,
        run_file,
        save,
        provenance,
        rerun,
        serve,
        chat,
        review,
        comment,
        mcp,
        specialists,
        skills,
        memory,
        checks,
        grants,
        env,
        artifacts,
        sources,
        sessions,
        projects,
        verify,
        backup,
        import_file,
        doctor,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="uradori", message="%(prog)s %(version)s")
def uradori() -> None:
    """Tie every number, quote and citation to its original."""


def main() -> NoReturn:
    gc.set_threshold(100_000)  # a check makes millions of small objects, and few cycles
    sys.exit(run(sys.argv[1:]))


def run(arguments: Sequence[str]) -> int:
    prepare_streams()
    try:
        code = _invoke(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Exit.PIPE_CLOSED
    return code


def _invoke(arguments: Sequence[str]) -> int:
    # Looked for by hand, because a usage error has to be JSON too.
    as_json = "--json" in takewhile("--".__ne__, arguments)
    try:
        with uradori.make_context("uradori", list(arguments)) as context:
            return uradori.invoke(context) or Exit.DONE
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return Exit.FAILED
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "uradori"
        return fail(f"{error.format_message()} See `{command} --help`.", as_json)
    except KeyboardInterrupt:
        fail("Interrupted.", as_json)
        return Exit.INTERRUPTED
    except BrokenPipeError:
        raise
    except Exception as error:
        return fail(_explained(error), as_json, unavailable=getattr(error, "unavailable", ()))


def _explained(error: Exception) -> str:
    import traceback

    from uradori.core.errors import UradoriError

    if isinstance(error, UradoriError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error}. Check the path, its permissions and the free space."
    # Left alone, a bug would exit with 1, which means that a claim was contradicted.
    traceback.print_exc()
    return f"uradori failed with {error!r}. This is a bug: please report it with the lines above."

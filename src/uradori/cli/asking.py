"""The two things that are asked before they are done: deletion, and foreign code with no sandbox."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import click

from uradori.cli.options import Shared
from uradori.cli.output import show, show_json, styled

if TYPE_CHECKING:
    from uradori.lab.removal import Removal

T = TypeVar("T")

yes_option = click.option("--yes", is_flag=True, help="Answer yes to the question that this command may ask.")
_MOST_NAMED = 20


def confirm(question: str, yes: bool) -> None:
    from uradori.core.errors import UradoriError

    if yes:
        return
    answer = ""
    if sys.stdin and sys.stdin.isatty():
        click.echo(f"{styled(question)} Go on? [y/N] ", err=True, nl=False)
        answer = sys.stdin.readline()
    if answer.strip().lower() not in ("y", "yes"):
        raise UradoriError("Nothing was done." if answer else f"{question} Nothing was done: give --yes to go on.")


def even_without_a_sandbox(work: Callable[[bool], T], yes: bool) -> T:
    from uradori.lab.sandbox import NoSandboxError

    try:
        return work(False)
    except NoSandboxError as error:
        confirm(str(error), yes)
        if yes:
            click.echo(styled(str(error)), err=True)
        return work(True)


def remove(shared: Shared, removal: "Removal", yes: bool, relation: str) -> None:
    from dataclasses import asdict

    more = len(removal.dependants) - _MOST_NAMED
    named = f" {relation}: {', '.join(removal.dependants[:_MOST_NAMED])}{f' and {more} more' * (more > 0)}." * bool(
        removal.dependants
    )
    confirm(removal.what + named, yes)
    removed = removal.carry_out()
    if shared.as_json:
        return show_json({"dependants": removal.dependants} | asdict(removed))
    held = [
        f"The bytes of {ref} are still held by {'; '.join(holders)}." for ref, holders in removed.still_held.items()
    ]
    return show(map(styled, [f"Deleted, which freed {removed.freed_bytes:,} bytes.{named}", *held]))

import re
from pathlib import Path

import click

import uradori
from uradori import cli

MANUAL = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")


def names_in(command, path):
    yield path
    yield from (flag for option in command.params if isinstance(option, click.Option) for flag in option.opts)
    for name, child in getattr(command, "commands", {}).items():
        yield from names_in(child, f"{path} {name}")


def undocumented(names):
    return [name for name in names if not re.search(rf"[` ]{re.escape(name)}(?![\w-])", MANUAL)]


def test_the_manual_mentions_every_command_and_flag():
    assert undocumented([*names_in(cli.uradori, "uradori"), "--no-such-flag"]) == ["--no-such-flag"]


def test_the_manual_mentions_every_python_name():
    assert undocumented(uradori.__all__) == []

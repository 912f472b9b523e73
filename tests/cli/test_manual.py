import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import click
import pytest

from uradori import __all__ as public_names
from uradori import cli

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")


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
    assert undocumented(public_names) == []


@pytest.mark.parametrize(
    "page", [*sorted(ROOT.glob("docs/tutorials/*.md")), ROOT / "README.ja.md"], ids=lambda page: page.name
)
def test_the_commands_of_a_tutorial_say_what_it_shows(page, tmp_path, monkeypatch, uradori, needs):
    needs("bwrap")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path if page.parent == ROOT else tmp_path / "examples")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    steps = re.findall(r"^\$ uradori (.*)\n(.*)", page.read_text("utf-8"), re.MULTILINE)
    assert steps
    for command, shown in steps:
        dig = uradori("jobs", "list", "--json").json["jobs"][-1]["id"] if "DIG_ID" in command else ""
        ran = uradori(*shlex.split(command.replace("DIG_ID", dig)))
        assert ran.code in (0, 1) and shown in ran.out + ran.err, (command, ran)


def test_every_link_of_the_manual_leads_to_a_page_and_a_heading():
    def anchors(page):
        return {
            re.sub(r"[^\w -]", "", each).lower().replace(" ", "-")
            for each in re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
        }

    for page in (*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")):
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (page.name, path, anchor)


def test_the_settings_page_has_every_variable():
    used = {
        name
        for file in (ROOT / "src").rglob("*.py")
        for name in re.findall(r'"(URADORI_[A-Z_]+)"', file.read_text("utf-8"))
    }
    assert used - set(re.findall(r"URADORI_\w+", (ROOT / "docs" / "settings.md").read_text("utf-8"))) <= {
        "URADORI_SEARXNG_URL"
    }

"""What a release has promised. The files beside this one are never made anew: a later format adds its own."""

import inspect
import json
import zipfile
from pathlib import Path

import click
import pytest

import uradori as package
from uradori import cli
from uradori.api import OpenProject
from uradori.mcp.server import TOOLS
from uradori.record.schema import MIGRATIONS
from uradori.web.server import application
from uradori.web.site import Site

HERE = Path(__file__).parent


def public_surface():
    def signature(name, function):
        own = inspect.signature(function).parameters.values()
        yield f"python {name}"
        for at, each in enumerate(own):
            yield (
                f"python {name} {each.name} {'keyword' if each.kind is each.KEYWORD_ONLY else at} "
                f"{'required' if each.default is each.empty else repr(each.default)}"
            )

    def command(path, own):
        yield f"command {path}"
        yield from (
            f"command {path} {flag}" for each in own.params if isinstance(each, click.Option) for flag in each.opts
        )
        for name, child in getattr(own, "commands", {}).items():
            yield from command(f"{path} {name}", child)

    for name in package.__all__:
        own = getattr(package, name)
        yield from signature(name, own) if inspect.isfunction(own) else [f"python {name}"]
        yield from (f"python {name} {each.value}" for each in getattr(own, "__members__", {}).values())
        fields = ["text", "name", "sha256"] if name == "Document" else getattr(own, "__dataclass_fields__", ())
        yield from (f"python {name}.{each}" for each in fields if each != "given")
    for name, method in vars(OpenProject).items():
        yield from signature(f"project.{name}", method) if not name.startswith("_") else ()
    yield from command("uradori", cli.uradori)
    for path, methods in application(Site(Path(), "default", None)).openapi()["paths"].items():
        for method, described in methods.items():
            yield f"route {method.upper()} {path}"
            yield from (
                f"route {method.upper()} {path} {each['name']}"
                for each in described.get("parameters", ())
                if each["name"] not in ("project", "session") and each["in"] == "query"
            )
    yield from (f"mcp {name} {field}" for name, tool in TOOLS.items() for field in tool.model_fields)


def test_the_public_names_flags_and_routes_are_those_that_are_pinned():
    assert set(public_surface()) == set((HERE / "public.txt").read_text().splitlines())


def test_each_format_has_its_fixtures():
    assert sorted(each.parent.name for each in HERE.glob("*/data.zip")) == [str(n + 1) for n in range(len(MIGRATIONS))]


@pytest.mark.parametrize("way", ["data folder", "bundle"])
@pytest.mark.parametrize("kept", sorted(each.parent for each in HERE.glob("*/data.zip")), ids=lambda each: each.name)
def test_what_a_release_stored_opens_whole(kept, way, uradori, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("URADORI_DATA_DIR", str(tmp_path / "data"))
    if way == "bundle":
        assert uradori("import", kept / "bundle.zip", "--trust").code == 0
    else:
        with zipfile.ZipFile(kept / "data.zip") as packed:
            packed.extractall(tmp_path / "data")
    assert uradori("verify").code == 0
    for command, answer in json.loads((kept / "answers.json").read_text("utf-8")).items():
        if way != "bundle" or not command.startswith(("comment", "grants")):
            assert_holds(uradori(*command.split(), "--session", "ferry", "--json").json, answer, command)


def assert_holds(now, then, where):
    """Later releases may add fields."""
    if isinstance(then, dict):
        for name, each in then.items():
            assert_holds(now[name], each, f"{where} {name}")
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_holds(*pair, where)
    else:
        assert now == then, where

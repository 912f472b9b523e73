"""Skills: folders with a SKILL.md. They live in the data folder, where a model's code cannot plant one."""

import re
import shutil
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import yaml

from uradori.core.errors import UradoriError
from uradori.documents.decoding import decode
from uradori.documents.files import read_file

STAIRCASE = Path(__file__).with_name("shipped") / "staircase"
_NAME = re.compile(r"\w[\w-]{0,63}")
_FRONT = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)(.*)", re.DOTALL)
_LARGEST = 20_000_000


@dataclass(frozen=True, slots=True)
class Skill:
    name: str
    description: str
    body: str
    folder: Path


def read_skill(folder: Path) -> Skill:
    file = next((each for each in folder.glob("*") if each.name.lower() == "skill.md"), folder / "SKILL.md")
    parts = _FRONT.fullmatch("\n".join(decode(read_file(file, str(file)), str(file)).splitlines()))
    try:
        front = yaml.safe_load(parts[1].replace("\xa0", " ")) if parts else None
    except yaml.YAMLError:
        raise UradoriError("The top of SKILL.md is not valid YAML. Put a value that has a colon in quotes.") from None
    front = {str(key).lower(): value for key, value in front.items()} if isinstance(front, dict) else {}
    if not (parts and front.get("description") and _NAME.fullmatch(name := str(front.get("name") or folder.name))):
        raise UradoriError(
            "SKILL.md must begin with a name (letters, digits, hyphens) and a description between two --- lines."
        )
    return Skill(name, " ".join(str(front["description"]).split())[:1024], parts[2].strip(), folder)


def skills_in(data_folder: Path) -> list[Skill]:
    found = []
    for folder in sorted(data_folder.glob("skills/[!.]*")):
        with suppress(UradoriError):  # `add` has refused such a one, with the reason
            found.append(read_skill(folder))
    return found


def add(data_folder: Path, folder: Path) -> Skill:
    """It takes the place of a skill of the same name. Links are left out, for they may lead to anything."""
    folder = folder.parent if folder.is_file() else folder
    name = read_skill(folder).name
    files = [each for each in folder.rglob("*") if each.is_file() and not each.is_symlink()]
    files = [each for each in files if not any(part.startswith(".") for part in each.relative_to(folder).parts)]
    if sum(each.stat().st_size for each in files) > _LARGEST:
        raise UradoriError(f"{folder} holds over {_LARGEST // 10**6} MB. Keep only the skill's own files in it.")
    (home := data_folder / "skills").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=home) as scratch:
        for file in files:
            (target := Path(scratch, name, file.relative_to(folder))).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
        shutil.rmtree(home / name, ignore_errors=True)
        Path(scratch, name).rename(home / name)
    return read_skill(home / name)


def named(data_folder: Path, name: str) -> Skill:
    if skill := next((each for each in skills_in(data_folder) if each.name == name), None):
        return skill
    raise UradoriError(f"No skill is named {name}. See `uradori skills`.")


def remove(data_folder: Path, name: str) -> None:
    shutil.rmtree(named(data_folder, name).folder)

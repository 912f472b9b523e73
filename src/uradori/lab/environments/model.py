"""An interpreter and its packages, as they were when code ran."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True, kw_only=True)
class Environment:
    name: str = "default"  # the interpreter on the PATH, unless it is a named environment
    language: str  # "python", "r", or "shell" with the packages of the Python beside it
    version: str
    packages: dict[str, str] = field(default_factory=dict)
    local: tuple[str, ...] = ()  # packages that no index has: installed from a folder, or part of R
    installed: tuple[str, ...] = ()  # those that a cell installed
    conda: tuple[str, ...] = ()  # for one from conda-forge, each package as name=version=build
    channels: tuple[str, ...] = ()
    # On the machine that ran it:
    program: str = ""
    roots: tuple[str, ...] = ()  # the folders that it consists of
    libraries: tuple[str, ...] = ()  # those of them in which packages are installed
    python_path: str = ""  # PYTHONPATH, without which a re-run would not find the person's own modules
    is_chosen: bool = False  # it goes first on the PATH


def differences(old: Environment, new: Environment) -> list[str]:
    """What `new` lacks, or has in another version."""
    language = [f"{old.language} {old.version} → {new.version}"] if old.version != new.version else []
    return language + [
        f"{name} {version} → {new.packages.get(name, 'absent')}"
        for name, version in sorted(old.packages.items())
        if new.packages.get(name) != version
    ]


def compared(old: Environment, new: Environment) -> list[str]:
    added = [f"{name} absent → {version}" for name, version in sorted(new.packages.items()) if name not in old.packages]
    return differences(old, new) + added

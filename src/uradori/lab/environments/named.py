"""The named environments of a data folder, which its projects share. Each has a lock, from which it can be rebuilt."""

import hashlib
import json
import re
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from uradori.core import settings, shapes
from uradori.core.errors import UradoriError
from uradori.core.keys import without_passwords
from uradori.lab.environments import building, probing
from uradori.lab.environments.model import Environment
from uradori.record.project import Project

_NAME = re.compile(r"\w[\w .-]{0,59}(?<![ .])")
_ALWAYS = {"python": ["ipykernel", "pip"], "r": ["r-base", "r-irkernel"]}
_PACKAGE = re.compile(r"[A-Za-z0-9][\w.\[\],<>=!~*+-]*(?<!\.whl)(?<!\.zip)(?<!\.gz)")
_PIN = re.compile(r"\w[\w.+!=-]*")


@dataclass(frozen=True, slots=True, kw_only=True)
class Lock:
    environment: Environment
    wanted: tuple[str, ...] = ()  # the packages that were asked for
    index: str = ""
    adopted: str = ""  # the person's own folder, which uradori never changes


class Environments:
    def __init__(self, project: Project, offline: bool = False) -> None:
        self._project, self._offline = project, settings.is_offline(offline)
        self._folder = project.folder.resolve() / "environments"

    def locks(self) -> list[Lock]:
        return [self.lock(path.stem) for path in sorted(self._folder.glob("*.lock"))]

    def lock(self, name: str) -> Lock:
        if not (_NAME.fullmatch(name) and self._lock_file(name).is_file()):
            raise UradoriError(f"No environment is named {name}. See `uradori env list`.")
        try:
            return shapes.load(Lock, json.loads(self._lock_file(name).read_bytes()))
        except ValueError:
            raise UradoriError(f"{self._lock_file(name)} is damaged. Restore it from a backup, or remove it.") from None

    def get(self, name: str, language: str | None = None) -> Environment:
        """As it is now. One whose folder is gone, as after restoring a backup, is built again from its lock."""
        lock = self.lock(name)
        prefix, own = Path(lock.adopted) if lock.adopted else self._prefix(name), lock.environment
        if not (lock.adopted or (prefix.exists() and Path(own.program).is_relative_to(prefix))):
            with self._project.owning(f"env-{name}", _busy(name)):
                self._build(prefix, own, lock.index)
                self._write(name, lock)
        found = probing.in_folder(prefix, own.language if language in (None, "shell") else language or "")
        return replace(found, name=name, language=language or own.language, channels=own.channels)

    def create(
        self,
        name: str,
        language: str,
        packages: Sequence[str],
        version: str = "",
        index: str = "",
        channels: Sequence[str] = (),
        conda: bool = False,
    ) -> Environment:
        self._require_free(name)
        prefix, wanted = self._prefix(name), [*_ALWAYS[language], *packages]
        with self._project.owning(f"env-{name}", _busy(name)):
            try:
                if conda or channels or language == "r":
                    wanted += [f"{'r-base' if language == 'r' else 'python'}={version}"] * bool(version)
                    building.install_conda(prefix, wanted, channels, self._offline)
                else:
                    building.make_venv(prefix, version, self._offline)
                    building.install_wheels(prefix, wanted, index, self._offline)
                first = Environment(language=language, version="", channels=tuple(map(without_passwords, channels)))
                return self._write(name, Lock(environment=first, wanted=tuple(wanted), index=without_passwords(index)))
            except BaseException:
                shutil.rmtree(prefix, ignore_errors=True)
                raise

    def ensure(self, name: str, language: str, packages: Sequence[str]) -> Environment:
        """Creates it or adds to it. For callers that may name only packages, not addresses, paths or options."""
        if wrong := [each for each in packages if not _PACKAGE.fullmatch(each)]:
            raise UradoriError(f"{wrong[0]!r} is not a package's name and version.")
        is_there = any(lock.environment.name == name for lock in self.locks())
        return self.install(name, packages) if is_there else self.create(name, language, packages)

    def adopt(self, name: str, path: Path, language: str) -> Environment:
        self._require_free(name)
        return self._write(
            name, Lock(environment=Environment(language=language, version=""), adopted=str(path.absolute()))
        )

    def install(self, name: str, packages: Sequence[str]) -> Environment:
        own, lock = self.get(name), self.lock(name)
        if lock.adopted:
            raise UradoriError(
                f"{name} is your own environment, which uradori does not change. Install there yourself."
            )
        # A new version of a package takes the place of the one asked for before.
        wanted = tuple({re.split(r"[=<>!~\[ ]", each)[0]: each for each in (*lock.wanted, *packages)}.values())
        with self._project.owning(f"env-{name}", _busy(name)):
            if own.conda:
                building.install_conda(self._prefix(name), wanted, own.channels, self._offline)
            else:
                building.install_wheels(self._prefix(name), packages, lock.index, self._offline)
            return self._write(name, replace(lock, wanted=wanted))

    def delete(self, name: str) -> None:
        self.lock(name)
        with self._project.owning(f"env-{name}", _busy(name)):
            self._lock_file(name).unlink()
            shutil.rmtree(self._prefix(name), ignore_errors=True)

    def built_for(self, wanted: Environment, is_foreign: bool = False) -> Environment:
        """An unnamed one with exactly these packages, which later re-runs share."""
        spelled = json.dumps(
            [wanted.language, wanted.version, wanted.packages, wanted.conda, is_foreign], sort_keys=True
        )
        name = hashlib.sha256(spelled.encode()).hexdigest()[:16]
        prefix = self._folder / "for-reruns" / name
        with self._project.owning(f"env-{name}", _busy("of this re-run")):
            if not (prefix / "complete").exists():
                self._build(prefix, wanted, "", is_foreign)
                (prefix / "complete").touch()
        found = (probing.in_the_sandbox if is_foreign else probing.in_folder)(prefix, wanted.language)
        return replace(found, name="built from the lock")

    def _build(self, prefix: Path, wanted: Environment, index: str, is_foreign: bool = False) -> None:
        listed = {name: version for name, version in wanted.packages.items() if name not in wanted.local}
        pins = [f"{name}=={version}" for name, version in listed.items()]
        from_cran = [name for name in listed if not wanted.conda or name in wanted.installed]
        for_r = [f"r-{name.lower()}=={listed[name].replace('-', '_')}" for name in from_cran]
        # A lock may come from someone else's record, and must name packages, not addresses or options.
        if not all(map(_PIN.fullmatch, [*pins, *wanted.conda, wanted.version])):
            raise UradoriError("The lock names something that is not a package and a version.")
        shutil.rmtree(prefix, ignore_errors=True)
        try:
            if wanted.language == "r":
                return building.install_conda(
                    prefix, [*(wanted.conda or [f"r-base=={wanted.version}"]), *for_r], wanted.channels, self._offline
                )
            if wanted.conda:
                building.install_conda(prefix, wanted.conda, wanted.channels, self._offline)
            else:
                building.make_venv(prefix, wanted.version, self._offline)
            return building.install_wheels(prefix, pins, index, self._offline, exactly=True, is_foreign=is_foreign)
        except BaseException:
            shutil.rmtree(prefix, ignore_errors=True)
            raise

    def _write(self, name: str, lock: Lock) -> Environment:
        found = probing.in_folder(Path(lock.adopted) if lock.adopted else self._prefix(name), lock.environment.language)
        environment = replace(found, name=name, channels=lock.environment.channels)
        self._folder.mkdir(exist_ok=True)
        unfinished = self._folder / f"{name}.new"
        unfinished.write_text(json.dumps(asdict(replace(lock, environment=environment)), indent=1))
        unfinished.replace(self._lock_file(name))
        return environment

    def _require_free(self, name: str) -> None:
        if not _NAME.fullmatch(name) or name == "default":
            raise UradoriError(f"{name!r} cannot name an environment. Use letters, digits, spaces and hyphens.")
        if self._lock_file(name).exists():
            raise UradoriError(f"An environment is already named {name}. Add to it with `uradori env install`.")

    def _lock_file(self, name: str) -> Path:
        return self._folder / f"{name}.lock"

    def _prefix(self, name: str) -> Path:
        # R cannot live in a folder with a space in its name.
        return self._folder / "built" / hashlib.sha256(name.encode()).hexdigest()[:12]


def _busy(name: str) -> str:
    return f"Another process is changing the environment {name}. Try again when it has finished."

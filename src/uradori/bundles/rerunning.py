"""Many re-runs at once. A worker on another machine gets all that it needs as a bundle."""

import io
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from uradori.bundles import reading, writing
from uradori.bundles.contents import Choice
from uradori.core import workers
from uradori.core.clock import now
from uradori.core.errors import UradoriError
from uradori.lab import rerun
from uradori.lab.rerun import Attempt, Options, Outcome, Rerun
from uradori.lab.sandbox import NoSandboxError
from uradori.record.artifacts import Version
from uradori.record.project import Project


def rerun_all(project: Project, versions: Sequence[Version], options: Options) -> Iterator[Rerun]:
    """One that cannot be re-run has failed, and does not stop the others."""
    at_once = 4 * workers.count()  # bundles are held in memory
    for first in range(0, len(versions), at_once):
        some = versions[first : first + at_once]
        if workers.is_remote():
            done = workers.spread(_elsewhere, [(_packed(project, each), each, options) for each in some])
        else:
            done = workers.spread(_here, [(project.folder, project.name, each, options) for each in some])
        yield from (rerun.keep(project, each) for each in done)


def _packed(project: Project, version: Version) -> bytes:
    writing.write(project, Choice(of=version, without_messages=True), bundle := io.BytesIO())
    return bundle.getvalue()


def _here(folder: Path, name: str, version: Version, options: Options) -> Attempt:
    with Project(name, data_dir=folder) as project:
        try:
            return rerun.attempt(project, version, options)
        except NoSandboxError:
            raise
        except UradoriError as error:
            return Attempt(
                ((version.id, Rerun(artifact=version.ref, outcome=Outcome.FAILED, at=now(), notes=(str(error),))),), ()
            )


def _elsewhere(bundle: bytes, version: Version, options: Options) -> Attempt:
    with tempfile.TemporaryDirectory(prefix="uradori-") as folder:
        return _here(
            Path(folder), reading.import_bundle(io.BytesIO(bundle), Path(folder), trust=False).project, version, options
        )

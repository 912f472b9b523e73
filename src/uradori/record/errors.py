"""What goes wrong with a data folder, in words that a person can act on."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import apsw

from uradori.core.errors import UradoriError

_ELSEWHERE = "name another with --data-dir or URADORI_DATA_DIR"


class DamagedError(UradoriError):
    """Stored bytes are missing, or are not the ones that were stored."""


class UnknownRefError(UradoriError):
    """Nothing in the project has this name or id."""


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turns a failure of the disk or the database into one line."""
    try:
        yield
    except (apsw.CorruptError, apsw.NotADBError) as error:
        raise DamagedError(f"The record in {folder} is damaged. Restore it from a backup, or {_ELSEWHERE}.") from error
    except apsw.BusyError as error:
        raise UradoriError(f"Another process is holding the record in {folder}. Try again when it ends.") from error
    except (OSError, apsw.FullError, apsw.IOError, apsw.CantOpenError, apsw.ReadOnlyError) as error:
        if isinstance(error, apsw.FullError) or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            raise UradoriError(f"The disk that holds {folder} is full. Free some space and try again.") from error
        cause = getattr(error, "strerror", None) or error
        raise UradoriError(
            f"Cannot use the data folder {folder}: {cause}. Make it writable, or {_ELSEWHERE}."
        ) from error

"""A Dig: gather the sources, find the passages, write the answer, check it and save it."""

from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING

from uradori.core.progress import Progress, silent
from uradori.documents.model import Document
from uradori.research.result import Dig

if TYPE_CHECKING:
    from uradori.record.project import Project


def dig(
    project: "Project",
    question: str,
    sources: Iterable[Document | str | PathLike[str]],
    model: str | None = None,
    progress: Progress = silent,
    *,
    offline: bool = False,
) -> Dig:
    """Answer `question` from `sources`. `model` is `provider:name`; None means `URADORI_MODEL`, or else no model.

    A model's failure is not raised: the Dig is saved with the best passages, and `Dig.error` says what happened.
    """
    raise NotImplementedError

"""A Dig from start to end, with the configured model, if any, answering its requests."""

from collections.abc import Iterable

from uradori.core.progress import Progress, silent
from uradori.evidence.gathering import Given
from uradori.llm.exchange import ContextOverflowError, Model, ModelError
from uradori.llm.providers import configured_model
from uradori.record.project import Project
from uradori.research.digging import Digging
from uradori.research.result import Dig


def dig(
    project: Project,
    question: str,
    sources: Iterable[Given],
    model: Model | str | None = None,
    progress: Progress = silent,
    *,
    offline: bool = False,
) -> Dig:
    """Answer `question` from `sources`. `model` is `provider:name`; None means `URADORI_MODEL`, or else no model.

    A model's failure is not raised: the Dig is saved with the best passages, and `Dig.error` says what happened.
    """
    if model is None or isinstance(model, str):
        model = configured_model(model, offline=offline)
    digging = Digging.start(project, question, sources, model.name if model else None, progress)
    if model and digging.awaits_model:
        progress(f"Asking {model.name}", 0, 0)
        try:
            _consult(model, digging)
        except ModelError as error:
            digging.give_up(error)
    return digging.finish(progress)


def _consult(model: Model, digging: Digging) -> None:
    window = model.context_window()
    try:
        reply = model.ask(digging.request(window))
    except ContextOverflowError:
        # The window was a guess, and so was the count of tokens.
        reply = model.ask(digging.request(window // 2))
    digging.accept(reply)

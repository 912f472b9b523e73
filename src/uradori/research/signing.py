"""What stands between a Report and its sign-off, and how a person settles it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from uradori.core.claims import Claim
from uradori.core.clock import now
from uradori.core.errors import UradoriError
from uradori.evidence.dossiers import Acceptance, Dossier, Item, Objection, SignOff, items_of, open_items
from uradori.record.artifacts import Version
from uradori.research.prompting import one_line


def accepted(dossier: Dossier, names: Sequence[str], reason: str) -> Dossier:
    if dossier.sign_off:
        raise UradoriError("This version is signed off, so its acceptances stand. Change it with --draft or --add.")
    if not (reason := one_line(reason, 2000)):
        raise UradoriError("An open item is accepted only with a reason. Give --reason.")
    names = list(dict.fromkeys(name for given in names for name in given.lower().replace(",", " ").split()))
    if unknown := [name for name in names if name not in items_of(dossier)]:
        raise UradoriError(
            f"The report has no item {unknown[0]}. Open now: {', '.join(open_items(dossier)) or 'none'}."
        )
    kept = [each for each in dossier.acceptances if each.item not in names]
    return replace(dossier, acceptances=(*kept, *(Acceptance(item=name, reason=reason, at=now()) for name in names)))


def signed(dossier: Dossier, version: Version, name: str) -> Dossier:
    if not (name := one_line(name, 200)):
        raise UradoriError("A sign-off needs a name. Give yours with --sign.")
    if dossier.sign_off:
        raise UradoriError(f"{dossier.sign_off.by} has signed this version off. Only a new version can be signed.")
    if still := open_items(dossier):
        raise UradoriError(f"Still open: {', '.join(still)}. Mend each with --draft, or use --accept with --reason.")
    return replace(dossier, sign_off=SignOff(by=name, at=now(), version=version.ref, sha256=version.sha256))


def still_standing(before: Dossier, answer: str) -> Iterator[Objection]:
    """An objection goes when the words that it is aimed at change, and not because a critic is asked again."""
    for objection in before.objections:
        at = before.answer.find(objection.about) if objection.about else -1
        if (_line_at(before.answer, at) in answer) if at >= 0 else _spaceless(answer) == _spaceless(before.answer):
            yield objection


def carried_over(before: Dossier, after: Dossier) -> Dossier:
    """An acceptance holds in a new version only for the very same item, in the same paragraph."""
    old = items_of(before)
    given = {_essence(before, old[each.item]): each for each in before.acceptances if not before.imported}
    kept = (
        replace(given[key], item=name)
        for name, item in items_of(after).items()
        if (key := _essence(after, item)) in given
    )
    return replace(after, acceptances=tuple(kept))


def _essence(dossier: Dossier, item: Item) -> tuple[object, ...]:
    places = frozenset((evidence.sha256, evidence.start) for evidence in item.evidence)
    if isinstance(item, Claim):
        column = item.start - dossier.answer.rfind("\n", 0, item.start)
        return item.text, item.reason, _line_at(dossier.answer, item.start), column, places
    return (item.message, item.about) if isinstance(item, Objection) else (places,)


def _line_at(text: str, at: int) -> str:
    """Without its markers, whose numbers may shift."""
    return re.sub(r" ?(?:\[\d+\])+\s*$", "", text[text.rfind("\n", 0, at) + 1 : (text + "\n").index("\n", at)])


def _spaceless(text: str) -> str:
    return "".join(text.split())

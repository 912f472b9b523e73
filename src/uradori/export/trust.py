"""What tells a reader how far to trust a Dig or a Report, worded once for the terminal and for every export."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from uradori.evidence.dossiers import Dossier


def step(dossier: Dossier, said: dict[str, Any]) -> str:
    if dossier.imported:
        return str(
            said["dossier"]["imported_signed"].format(dossier.sign_off.by)
            if dossier.sign_off
            else said["dossier"]["imported"]
        )
    if sign_off := dossier.sign_off:
        return str(said["dossier"]["signed"].format(**asdict(sign_off) | {"at": sign_off.at[:10]}))
    return str(said["dossier"][dossier.level])


def decision(dossier: Dossier, item: str, said: dict[str, Any]) -> str:
    reasons = [each.reason for each in dossier.acceptances if each.item == item]
    return str(said["dossier"]["accepted"].format(reasons[0]) if reasons else said["dossier"]["still_open"])


def no_objections(dossier: Dossier, said: dict[str, Any]) -> str:
    """That nobody looked is not that nothing was found."""
    words = said["dossier"]
    return str(words["none_raised"].format(dossier.inspector) if dossier.inspector else words["no_inspector"])


def not_read(dossier: Dossier, said: dict[str, Any], most: int) -> Iterator[str]:
    words = said["not_read"]
    yield from (words[each.reason].format(**asdict(each)) for each in dossier.not_read if each.passages)
    for reason in ("cap", "no-match", "not-chosen"):
        if names := [each.source for each in dossier.not_read if each.reason == reason]:
            more = words["more"].format(len(names) - most) if len(names) > most else ""
            yield words[reason].format(sources=", ".join(names[:most]) + more)


def making(dossier: Dossier, said: dict[str, Any]) -> dict[str, str]:
    words, usage = said["dossier"], dossier.usage
    money = words["no_price"] if usage.usd is None else f"${usage.usd:.{4 if 0 < usage.usd < 0.01 else 2}f}"
    cost = words["usage"].format(**asdict(usage), tokens=usage.input_tokens + usage.output_tokens, money=money)
    return {
        words["stopped"]: said["stop"][dossier.stopped_because],
        words["model"]: dossier.model or words["no_model"],
        words["cost"]: cost,
    }

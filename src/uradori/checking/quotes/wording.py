"""A quotation as the runs of words that it repeats, and the changes that it owns up to between them."""

import re
from dataclasses import dataclass, replace

from uradori.checking.cues import any_cue, cues
from uradori.checking.quotes.tokens import Token, tokens_of

_DOTS = r"(?:\. ?){2,3}\.|[…⋯‥]+|・{3,}"
_ELLIPSIS = rf"[\[(〔] ?(?:{_DOTS}|{any_cue('omissions')}) ?[\])〕]|{_DOTS}"
_CHANGE = re.compile(rf"(?P<ellipsis>(?:\s*(?:{_ELLIPSIS}))+)|[\[〔](?P<bracket>[^\[\]〔〕]{{1,80}})[\]〕]")
_EDITORIAL = re.compile(rf"[\[(〔]{any_cue('editorial')}[\])〕]")
_IN_A_WORD = re.compile(r"([A-Za-zÀ-ɏ]*)\[([A-Za-zÀ-ɏ']{0,12})\]([A-Za-zÀ-ɏ]*)")
# A writer ends a quotation as the sentence around it needs.
_LOOSE = frozenset(".,;:!?-…")
_ANY_ENDING = "\ua7fe"  # a letter that no text uses, set after a stem whose ending the writer changed


@dataclass(frozen=True, slots=True)
class Change:
    """What stands between two runs: an ellipsis, the writer's own words in brackets, or both."""

    omits: bool = False
    words: tuple[Token, ...] = ()

    def __bool__(self) -> bool:
        return self.omits or bool(self.words)


@dataclass(frozen=True, slots=True)
class Wording:
    runs: tuple[tuple[Token, ...], ...]
    changes: tuple[Change, ...]  # one before each run, and one after the last
    asks: bool = False  # it ends in a question mark

    @property
    def tokens(self) -> list[Token]:
        return [token for run in self.runs for token in run]


def wordings_of(text: str) -> list[Wording]:
    """The ways to take a quotation: its dots and brackets may be the source's own, or the writer's."""
    literal = Wording((_trimmed(tokens_of(text)),), (Change(), Change()))
    edited = _edited(_IN_A_WORD.sub(_mended_word, _EDITORIAL.sub(" ", text)))
    asks = "?" in text[-3:]
    return [replace(wording, asks=asks) for wording in dict.fromkeys([literal, edited]) if wording.tokens]


def stands_for(quoted: Token, source: Token) -> bool:
    if not quoted.key.endswith(_ANY_ENDING):
        return quoted.key == source.key
    stem = quoted.key[:-1]
    return source.key == stem or (source.key.startswith(stem) and source.key[len(stem) :] in cues("endings"))


def as_written(text: str) -> str:
    return text.replace(_ANY_ENDING, "[…]")


def _mended_word(found: re.Match[str]) -> str:
    """[T]he must be the source's "the", and [un]able its "unable"; only an ending may really differ."""
    before, inside, after = found.groups()
    if not before and not after:
        return found[0]
    if len(before) > 2 and not after and (not inside or inside.lower() in cues("endings")):
        return before + _ANY_ENDING
    return before + inside + after


def _edited(text: str) -> Wording:
    runs: list[tuple[Token, ...]] = []
    changes = [Change()]
    at = 0
    for found in [*_CHANGE.finditer(text), None]:
        if run := _trimmed(tokens_of(text[at : found.start() if found else len(text)])):
            runs.append(run)
            changes.append(Change())
        if found:
            words = (*changes[-1].words, *tokens_of(found["bracket"] or ""))
            changes[-1] = Change(changes[-1].omits or bool(found["ellipsis"]), words)
            at = found.end()
    return Wording(tuple(runs), tuple(changes))


def _trimmed(tokens: list[Token]) -> tuple[Token, ...]:
    kept = [index for index, token in enumerate(tokens) if token.key not in _LOOSE]
    return tuple(tokens[kept[0] : kept[-1] + 1]) if kept else ()

"""Which words of a sentence belong to which of its numbers.

A number owns its stretch, inherits what led up to the earlier ones ("Revenue was 430 in Osaka and 340 in Kobe"), shares
what follows the last, and has next to no part in what the others own.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import dropwhile, pairwise

from uradori.checking.grammar.clauses import is_clause, is_verb, segments
from uradori.checking.grammar.lists import paired_items
from uradori.checking.grammar.stretches import Numbers, Stretch, head_of, is_whole, stretches
from uradori.checking.grammar.weights import FOREIGN
from uradori.checking.languages import families, japanese, listed
from uradori.checking.languages.words import BREAKS, CONTENT, SUBSTANCE, Part, Word, governor

Weights = dict[int, float]

_NEIGHBOURS = 0.2  # what follows another number may or may not be shared
_FARTHEST = 0.3
_SHARED = 0.6
_INHERITED = 0.8
# What is left of a weight after each of these.
_WORD = 0.96
_BRACKET = 0.8
_JAPANESE_VERB = 0.8  # which ends its clause
_OTHER_CLAUSE = 0.55
_NEW_SUBJECT = 0.45
_BACK_OVER = {Part.COMMA: 0.9, Part.AND: 0.85, Part.CONTRAST: 0.45}
_ON_OVER = {Part.COMMA: 0.75, Part.AND: 0.65, Part.CONTRAST: 0.25}

_CLOSE_BY = 5  # words from a number to a bracket that is about it alone
_LONG_LEAD = 6  # words from which a lead can stand by itself
_MOST_PEERS = 12  # on each side


def attachment(words: Sequence[Word], numbers: Numbers, at: int) -> list[float]:
    """For each word, how firmly it belongs to the number at `at`."""
    layout = _Layout(words, numbers)
    peers = layout.peers_of(at)
    asides = layout.asides(peers)
    own_aside = next((aside for aside in asides if at in aside), None)
    host = asides[own_aside] if own_aside else at
    weights = layout.weigh(
        host, [peer for peer in peers if not any(peer in aside for aside in asides)], range(len(words))
    )
    for aside, owner in asides.items():
        weights |= dict.fromkeys(aside, _FARTHEST if owner == host else FOREIGN)
    if own_aside:
        weights = {index: weight * 0.85 for index, weight in weights.items()} | {host: 1.0}
        if own_aside.start - host > _CLOSE_BY:
            # "… on aspirin and … on placebo (hazard ratio 0.66)" is about its whole clause, and about no one arm.
            stops = [
                i for i in range(own_aside.start) if words[i].text == ";" and not any(i in aside for aside in asides)
            ]
            weights |= {i: min(_SHARED, max(weights[i], 0.5)) for i in range(max(stops, default=0), own_aside.start)}
        weights |= layout.weigh(at, [peer for peer in peers if peer in own_aside], own_aside)
    return [0.0 if index == at else weights[index] for index in range(len(words))]


def is_level_of_confidence(words: Sequence[Word], at: int) -> bool:
    """The 95% of "95% CI"."""
    return any(word.concept == "confidence" for word in words[at + 1 : at + 2])


@dataclass(frozen=True, slots=True)
class _Layout:
    words: Sequence[Word]
    numbers: Numbers

    def peers_of(self, at: int) -> list[int]:
        """The numbers that share the sentence with one. A date or a "per week" only qualifies an amount."""
        peers = [
            other
            for other, quantity in self.numbers.items()
            if other == at or (quantity.form is self.numbers[at].form and not self._only_qualifies(other))
        ]
        return peers[max(0, peers.index(at) - _MOST_PEERS) : peers.index(at) + _MOST_PEERS]

    def asides(self, peers: Sequence[int]) -> dict[range, int]:
        """Brackets that remark on a number before them, as in "430 (up 5%)", each with that number."""
        found: dict[range, int] = {}
        opened, depth, host = 0, 0, None
        for at, word in enumerate(self.words):
            if word.part is Part.OPEN:
                opened, depth = (opened if depth else at), depth + 1
            elif word.part is Part.CLOSE and depth:
                depth -= 1
                if not depth and host is not None and any(opened < peer < at for peer in peers):
                    found[range(opened, at + 1)] = host
            elif at in peers and not depth and (host is None or not is_whole(self.words, at, at)):
                host = at
        return found

    def weigh(self, at: int, peers: Sequence[int], within: range) -> Weights:
        every = stretches(self.words, self.numbers, peers, within)
        mine = next(place for place, stretch in enumerate(every) if stretch.first <= at <= stretch.last)
        # Numbers that are listed together share everything but the item that each is paired with.
        run, items = paired_items(self.words, every, mine)
        own = Stretch(every[run.start].start, every[run.start].first, every[run[-1]].last, every[run[-1]].end)
        weights = dict.fromkeys(within, FOREIGN)
        weights |= self._inherited([*every[: run.start], own]) | self._shared([own, *every[run.stop :]])
        weights |= self._walk(own.lead[::-1], _BACK_OVER) | self._walk(own.tail, _ON_OVER)
        weights |= {index: weights[index] * _OTHER_CLAUSE for index in self._other_clauses(own)}
        if len(every) > len(run) and is_whole(self.words, own.first, own.last):
            # What is said of "45 of 200 patients" is said of the 45.
            named = range(own.start, max(own.last + 1, self._head(own).stop))
            weights |= {index: min(weights[index], _FARTHEST) for index in within if index not in named}
        weights |= dict.fromkeys(peers, _SHARED) | dict.fromkeys(range(own.first, own.last + 1), 1.0)
        for place, item in enumerate(items, run.start):
            weights |= dict.fromkeys(item, 1.0 if place == mine else FOREIGN)
        return weights

    def _walk(self, path: range, crossing: Mapping[Part, float]) -> Weights:
        """Weights that fade with each word and each break on the way from a number."""
        weights: Weights = {}
        weight, depth = 1.0, 0
        entering, leaving = (Part.OPEN, Part.CLOSE) if path.step > 0 else (Part.CLOSE, Part.OPEN)
        for at in path:
            word = self.words[at]
            depth = max(0, depth + (word.part is entering) - (word.part is leaving))
            weights[at] = weight * (_BRACKET if depth else 1)
            is_apposition = word.part is Part.COMMA and at == path.start and path.step < 0  # "Ito, 43"
            if not depth and word.part in CONTENT and weight > _FARTHEST:
                weight *= _JAPANESE_VERB if word.part is Part.VERB and word.is_japanese else _WORD
            elif not depth and word.part in crossing and not is_apposition:
                weight = max(_NEIGHBOURS, weight * crossing[word.part])
        return weights

    def _inherited(self, so_far: Sequence[Stretch]) -> Weights:
        """What the last stretch has of the earlier ones: all that led up to them, unless it says otherwise itself."""
        carried: Weights = {}
        left_behind: Weights = {}
        for earlier, later in pairwise(so_far):
            head = [at for at in self._head(earlier) if at < earlier.end]
            left_behind |= dict.fromkeys(earlier.tail, _NEIGHBOURS) | dict.fromkeys(head, FOREIGN)
            carried |= self._walk(earlier.lead[::-1], _BACK_OVER)
            if not self._is_broken_off(later):
                carried |= {at: _INHERITED for at in earlier.tail if at not in head}
            if not any(is_verb(self.words[at]) for at in [*later.lead, *later.tail]):
                # "34% of women slept badly, and 26% of men" leaves the verb and its object unsaid.
                carried |= dict.fromkeys(
                    dropwhile(lambda at: not is_verb(self.words[at]) or self.words[at].is_japanese, earlier.tail),
                    _INHERITED,
                )
            if all(self.words[at].part is Part.VERB for at in self._head(later)):
                carried |= {
                    at: 1.0
                    for at in head
                    if self.words[at].concept not in families()
                    and (self.words[at].part is not Part.VERB or not self._head(later))
                }
            taken, fading = self._slots(later), _NEW_SUBJECT if self._has_new_subject(later) else 1.0
            carried = {
                at: 0 if self._slot(at) in taken or self._is_replaced(at, later) else weight * fading
                for at, weight in carried.items()
            }
        return left_behind | {at: max(FOREIGN, weight * _INHERITED) for at, weight in carried.items()}

    def _shared(self, from_own: Sequence[Stretch]) -> Weights:
        """What the first stretch has of the later ones: "519 were killed and 1,700 injured in two weeks"."""
        own = from_own[0]
        weights: Weights = {}
        if any(japanese.ends_clause(self.words[at]) for at in own.tail):
            return {}
        taken, has_head, unbroken = self._slots(own), any(at < own.end for at in self._head(own)), True
        for later in from_own[1:]:
            if self._has_new_subject(later) and not self.words[later.first - 1].is_japanese:
                break
            unbroken = unbroken and not self._is_broken_off(later)
            tail = self._walk(later.tail, _ON_OVER)
            if unbroken:
                shared = {at: weight * _INHERITED for at, weight in (tail | dict.fromkeys(later.lead, 1.0)).items()}
            else:
                shared = {at: weight * _SHARED if later is from_own[-1] else _NEIGHBOURS for at, weight in tail.items()}
            theirs = self._head(later) if has_head else range(0)
            weights |= {at: weight for at, weight in shared.items() if at not in theirs and self._slot(at) not in taken}
        return weights

    def _other_clauses(self, stretch: Stretch) -> list[int]:
        """The words of a stretch's clauses that have another subject than its number's."""
        clauses = [
            part for part in segments(self.words, range(stretch.start, stretch.end)) if is_clause(self.words, part)
        ]
        # "In 2020, sales rose": with no clause before it, a number belongs to the first one after.
        own = ([part for part in clauses if part.start <= stretch.first] or clauses[:1])[-1:]
        return [at for part in clauses if part not in own for at in part]

    def _slots(self, stretch: Stretch) -> set[str]:
        """The slots that a stretch fills itself, short of any remark that follows its number."""
        end = next((at for at in stretch.tail if self.words[at].part in BREAKS), stretch.end)
        counted = {self._slot(at) for at in self._head(stretch) if self.words[at].part is Part.NAME}
        tail = {self._slot(at) for at in range(stretch.last + 1, end)} - counted - {"name "}
        return ({self._slot(at) for at in stretch.lead} | tail) - {""}

    def _slot(self, at: int) -> str:
        """Two words of one slot cannot both hold for a number: two dates, two places after "in", men and women."""
        word = self.words[at]
        if quantity := self.numbers.get(at):
            return "date" if quantity.when else f"amount {quantity.dimension}"
        if word.part is Part.NAME:
            return f"name {governor(self.words, at)}"
        if family := families().get(word.concept):
            return family.name
        return "setting" if word.part in SUBSTANCE and governor(self.words, at) in listed("settings") else ""

    def _is_replaced(self, at: int, later: Stretch) -> bool:
        """The "first" of "a first offence …; a later offence …" stays behind."""
        if self.words[at].part not in CONTENT or self.words[at + 1].part is not Part.NOUN:
            return False
        pairs = ((self.words[other - 1], self.words[other]) for other in later.lead[1:])
        return any(noun.is_like(self.words[at + 1]) and before.part in CONTENT for before, noun in pairs)

    def _has_new_subject(self, stretch: Stretch) -> bool:
        """Whether a stretch says something of its own of another name, and needs little of the one before."""
        if not self._is_broken_off(stretch) or len(stretch.lead) < _LONG_LEAD:
            return False
        is_named = any(self.words[at].part is Part.NAME and not governor(self.words, at) for at in stretch.lead)
        return is_named and any(is_clause(self.words, part) for part in segments(self.words, stretch.lead))

    def _only_qualifies(self, at: int) -> bool:
        return is_level_of_confidence(self.words, at) or any(
            word.is_in("before_values") for word in self.words[at + 1 : at + 2]
        )

    def _is_broken_off(self, stretch: Stretch) -> bool:
        return self.words[stretch.start].part in BREAKS

    def _head(self, stretch: Stretch) -> range:
        return head_of(self.words, self.numbers, stretch.last)

"""Digits that are no claim: markers, pointers into a document, and parts of names and addresses."""

import re
from collections.abc import Sequence
from dataclasses import replace

from uradori.checking.quantities.english import word_set
from uradori.checking.quantities.english_dates import MONTHS
from uradori.checking.quantities.figures import label, spanning
from uradori.checking.quantities.japanese import is_kanji
from uradori.checking.quantities.model import Form, Quantity
from uradori.checking.quantities.phrases import (
    any_of,
    before_space,
    is_letter,
    listed,
    phrase_set,
    word_before,
    word_file,
)
from uradori.checking.quantities.units import currency_ending, is_money

_ENGLISH, _JAPANESE = word_file("en"), word_file("ja")

ADDRESS = r"(?:https?://|www\.|arXiv:|10\.[0-9]{4,9}/)[!#-;=?-~]*[A-Za-z0-9/]"
_IDENTIFIER = re.compile(
    r"""[0-9]{31,}+
    | (?:1-)?[0-9]{3}(?P<joint>[-.])[0-9]{3}(?P=joint)[0-9]{4}(?![0-9])    # telephone numbers
    | (?<=\()[0-9]{3}\)\ ?[0-9]{3}-[0-9]{4}(?![0-9])
    | 0[0-9]{1,4}[-\ ][0-9]{2,4}[-\ ][0-9]{3,4}(?![0-9])
    | (?<=\+)[0-9]{1,3}(?:[-\ ]\(?[0-9]{1,4}\)?){1,3}[-\ ][0-9]{4}(?![0-9])
    | 97[89]-[0-9-]{10,13}                                                 # ISBN
    | (?![1-9][0-9]{0,2}(?:\.[0-9]{3})++(?![0-9]|\.[0-9]))[0-9]{1,4}(?:\.[0-9]{1,5}){2,}+    # 3.11.2, but not 1.234.567
    """,
    re.VERBOSE,
)
_WHOLE_NAMES = re.compile(rf"{any_of(listed(_ENGLISH['whole_names']))}(?![A-Za-z0-9])")
_CITATION = re.compile(
    r"(?<=[\[【])[0-9]{1,3}(?:\s?[,;–-]\s?[0-9]{1,3}){0,20}(?=[\]】])|(?<=【)[0-9:]+†[^】]{0,40}|(?<=\[\^)[0-9]+"
)
_INTERVAL_NAME = re.compile(r"(?:CI|IQR|range|interval|区間)[\s:=,]{0,3}\[\Z")
_AFTER_STOP = re.compile(r"(?:(?<=[a-z]{3}\.)|(?<=。))[0-9]{1,3}(?:[,–-][0-9]{1,3}){0,9}(?=\s*\Z|\s+[A-Z])")
_LIST_MARKER = re.compile(r"[0-9]{1,2}(?:\.(?=\s+[^\s0-9]|[\u3041-\u9fff])|\)(?=\s*[^\W0-9]|\s+\S))")
_HEADING = re.compile(r"[1-9][0-9]?\.[0-9]{1,2}\.?(?=\s+[A-Z][a-z]+[^.!?0-9]{0,80}\Z)")
_AUTHORS = re.compile(
    r"(?:et al\.?,?\s?\(?|[(;]\s?(?:see |e\.g\.,? )?(?:[A-Z][\w'-]+,? (?:&|and) )?(?P<author>[A-Z][\w'-]+),\s?"
    r"|[A-Z][\w'-]+ & [A-Z][\w'-]+,? \(|[(;][\u4e00-\u9fff・]{2,9}(?:ら|ほか|他),?\s?|[\u4e00-\u9fff]ら\s?\()\Z"
)
_CITED_YEAR = re.compile(r"(?:1[6-9]|20)[0-9]{2}[a-z]?(?=\s?[);,:])")
_NAME_GOES_ON = re.compile(r"(?:[A-Za-z0-9_]|\.(?=[0-9]))*+")
_POINTER_NUMBER = re.compile(
    r"[0-9]{1,4}(?:\.[0-9]{1,3})?[a-zA-Z]?(?![0-9A-Za-z]|,[0-9]{3})(?:[-–][0-9]{1,4}(?![0-9]))?"
)
_MORE_POINTERS = re.compile(r"(?:(?:, ?|,? and |,? & | to )[0-9]{1,3}(?:\.[0-9]{1,2})?[a-z]?(?![0-9%]|[.,][0-9]))*")
_OF_A_LAW = re.compile(r"(?:\([0-9a-z]+\))* of the (?:[A-Z0-9]|act|constitution|treaty)")
_POINTER_COUNTER = re.compile(any_of(listed(_JAPANESE["pointer_counters"])))

_POINTERS = phrase_set(_ENGLISH["pointers"])
_CAPITALISED = phrase_set(f"{_ENGLISH['capitalised_pointers']}, {_ENGLISH['names']}", match_case=True)
_NAMES = phrase_set(_ENGLISH["names"], match_case=True)
_JAPANESE_POINTERS = phrase_set(f"{_JAPANESE['pointers']}, {_JAPANESE['names']}")
_LAWS = phrase_set(_JAPANESE["laws"])
_NOT_NAMES = word_set("not_names")
_LONGEST_NAME = 30


def marker_at(text: str, at: int) -> Quantity | None:
    """An identifier, or a list's or a citation's marker, known by its shape alone."""
    found = _IDENTIFIER.match(text, at) or _AFTER_STOP.match(text, at)
    if not found and not currency_ending(text, at):
        found = _WHOLE_NAMES.match(text, at)
    if not found and not _INTERVAL_NAME.search(text, max(0, at - 14), at):
        found = _CITATION.match(text, at)
    if not found and (_opens_item(text, at) or _is_enumerated(text, at)):
        found = _LIST_MARKER.match(text, at)
    if not found and (found := _CITED_YEAR.match(text, at)):
        authors = _AUTHORS.search(text, max(0, at - 60), at)
        found = found if authors and (authors["author"] or "").lower() not in MONTHS else None
    return label(at, found.end()) if found else None


def _opens_item(text: str, at: int) -> bool:
    lead = text[max(0, at - 8) : at].removesuffix("(")
    if at <= 8 and not lead.strip(" \t\n#*>"):
        return not text.startswith(("million", "billion"), text.find(" ", at, at + 5) + 1)
    return lead.rstrip(" \t").endswith((":\n", ".\n", ";\n", "。\n", "\n\n"))


def _is_enumerated(text: str, at: int) -> bool:
    """One of "(1) …, (2) …" within a sentence."""
    if text[at - 1 : at] not in ("(", " ", "\n") or text[at + 1 : at + 2] not in (")", "."):
        return False
    nearby = text[max(0, at - 600) : at + 600]
    closer, opener = text[at + 1], text[at - 1]
    if closer == "." and opener != "\n":
        return False
    places = [nearby.find(f"{number}{closer}") for number in range(1, max(2, int(text[at])) + 1)]
    is_counted = word_before(text, at - 1) not in ("", "and", "or", "to") and text[at + 2 : at + 3] != " "
    return min(places) >= 0 and places == sorted(places) and not is_counted and (opener != " " or "(" not in nearby)


def as_label(text: str, digits: Quantity, amount: Quantity, earlier: Sequence[Quantity]) -> Quantity | None:
    """The label that these digits are part of. `amount` is how they read otherwise."""
    floor = earlier[-1].end if earlier else 0
    is_measured = amount.unit is not None and (is_money(amount.unit) or amount.unit.dimension.startswith("share"))
    if is_measured or (amount.scaled and amount.end > digits.end + 1) or text[amount.end - 1] in "万億兆":
        return None
    if name := _joined_name(text, digits, floor):
        return name
    if (
        amount.value == 1 and amount.unit and text.startswith(("当たり", "あたり"), amount.end)
    ):  # 1人当たり is "per person"
        return label(amount.start, amount.end, 1)
    if amount.form is Form.ORDINAL:
        return as_article(text, amount, earlier)
    if amount.unit or amount.scaled or amount.fraction:
        return None
    if digits.start == 0 and (heading := _HEADING.match(text)):
        return label(0, heading.end(), digits.value)
    return _pointer(text, digits) or _name_after(text, digits)


def _joined_name(text: str, digits: Quantity, floor: int) -> Quantity | None:
    """CO2, H1N1, COVID-19; but not under-21, pH7 or 3x4."""
    hyphenated = text[digits.start - 1 : digits.start] in ("-", "_")
    start = end = digits.start - hyphenated
    while start > max(floor, end - _LONGEST_NAME) and is_letter(text[start - 1]):
        start -= 1
    word = text[start:end]
    if not word or word in _NOT_NAMES or (start == floor > 0 and not hyphenated and text[floor - 1].isdigit()):
        return None
    is_acronym = word[-1].isupper() or not word[1:].islower()
    if hyphenated and text[end] == "-" and not (word[0].isupper() and is_acronym) and not _NAMES.ending(text, end):
        return None
    may_have_lost_space = not hyphenated and word[1:].islower() and len(word) > 3  # reached1,200
    if may_have_lost_space and (digits.value >= 100 or digits.last_place < 1):
        return None
    rest = _NAME_GOES_ON.match(text, digits.start)
    assert rest
    return label(start, max(rest.end(), digits.start + 1), digits.value)


def _name_after(text: str, digits: Quantity) -> Quantity | None:
    """3D, 5G."""
    if digits.end - digits.start > 1 or not "A" <= text[digits.end : digits.end + 1] <= "Z":
        return None
    rest = _NAME_GOES_ON.match(text, digits.end)
    assert rest
    return label(digits.start, rest.end(), digits.value) if len(rest[0]) <= 3 else None


def _pointer(text: str, digits: Quantity) -> Quantity | None:
    """Table 2, pp. 12-15, 図3, Windows 10."""
    at = before_space(text, digits.start)
    bracketed = text[at - 1 : at] == "("
    at = before_space(text, at - 1) if bracketed else at
    word = _POINTERS.ending(text, at) or (None if bracketed else _CAPITALISED.ending(text, at))
    if word is None and (word := _JAPANESE_POINTERS.ending(text, at)) and is_kanji(text[word[1] - 1 : word[1]]):
        return None
    number = _POINTER_NUMBER.match(text, digits.start) if word else None
    if word is None or number is None or _OF_A_LAW.match(text, number.end()):
        return None
    typed, is_name = text[word[1] : at], _NAMES.ending(text, at) is not None
    if bracketed and not typed.lower().startswith(("eq", "式")):
        return None
    # "The figure 430", "in the article 25 people" and "Chart 2019" point nowhere.
    if (typed.islower() and word_before(text, word[1]) in ("the", "a", "this", "that")) or (
        not is_name and 1900 <= digits.value <= 2100
    ):
        return None
    more = _MORE_POINTERS.match(text, number.end()) if typed.endswith(("s", "s.", "pp.")) and not is_name else None
    return label(digits.start, (more or number).end(), digits.value)


def as_article(text: str, ordinal: Quantity, earlier: Sequence[Quantity]) -> Quantity | None:
    """第3条 and 第2章 point into a document, but 民法第3条 says something about a law."""
    if text[ordinal.start] != "第":
        previous = earlier[-1] if earlier else None
        goes_on = previous and previous.form is Form.LABEL and previous.end == ordinal.start
        return replace(ordinal, form=Form.LABEL, unit=None) if goes_on else None
    counter = _POINTER_COUNTER.match(text, ordinal.end - (ordinal.unit is not None))
    if counter is None or (counter[0] == "号" and not (earlier and earlier[-1].end == ordinal.start)):
        return None
    lead = ordinal.start - text.endswith(("の", "」", " "), 0, ordinal.start)
    goes_on_from_claim = earlier and earlier[-1].form is Form.ORDINAL and earlier[-1].end >= lead
    if _LAWS.ending(text, lead) or goes_on_from_claim:
        return None
    return replace(spanning(ordinal, ordinal.start, counter.end()), form=Form.LABEL, unit=None)


def as_proper_name(text: str, words: Quantity) -> Quantity | None:
    """Formula One, the Big Three: a number word with a capital in the middle of an ordinary sentence."""
    if words.unit or words.scaled or not text[words.start].isupper() or not word_before(text, words.start):
        return None
    nearby = text[max(0, words.start - 80) : words.end + 80].split()
    is_prose = sum(word.islower() and len(word) > 3 for word in nearby) >= 1
    return replace(words, form=Form.LABEL) if is_prose and "\n" not in text[words.start - 2 : words.start] else None

"""Whether a reference describes the work that a registry holds."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, pairwise
from urllib.parse import unquote

from rapidfuzz import fuzz

from uradori.checking.citations.addresses import DOI, URL, doi_of_address
from uradori.checking.citations.entries import YEAR, name_words
from uradori.checking.citations.identity import title_key
from uradori.checking.citations.model import Work
from uradori.checking.cues import cues
from uradori.checking.reading import CJK
from uradori.core.claims import Evidence, Reason, Unavailable
from uradori.core.works import Name, Registration
from uradori.documents.model import Document

_MISSPELT = 96  # of 100: a title with a slip of the pen, or British for American spelling
_RELATED = 85
_TRANSLITERATED = str.maketrans({"ø": "o", "ł": "l", "ı": "i", "đ": "d", "æ": "ae", "œ": "oe"})
_LATIN, _JAPANESE = re.compile("[a-z]{3}"), re.compile(f"[{CJK}]")
_BREAK = re.compile(r"""[.,;:?!。、"“”‘'「」『』()\[\]|*]|\s[-–—]\s|—""")


@dataclass(frozen=True, slots=True, kw_only=True)
class Lookup:
    """What was found out about one cited work."""

    documents: tuple[Document, ...] = ()  # downloaded from its address or DOI
    failure: Unavailable | None = None
    registration: Registration | None = None
    evidence: tuple[Evidence, ...] = ()  # in the registry's reply
    no_such_doi: bool = False
    unasked: str = ""  # why no registry's answer is known


@lru_cache(maxsize=4096)
def compare(work: Work, record: Registration) -> tuple[Reason, str]:
    """`REGISTERED`, `DIFFERENT_WORK`, or `OTHER_SOURCE` when it could be either."""
    entry = " ".join(DOI.sub(" ", URL.sub(" ", work.text)).split())
    if not (work.title or work.authors or len(_content(entry)) > 2):
        return _by_link_words(work, record)
    title = _title_in(entry, record)
    rest = entry.replace(title, " . ", 1) if title else entry
    named = [person for person in record.people if _names(rest, person)]
    is_strangers = bool(work.authors and record.people and not named) and _same_script(work.authors[0], record)
    if title and is_strangers:
        words = name_words(work.authors[0])
        is_person = len(work.authors) > 1 or re.search(r"\b[A-Z]\.|\b[A-Z]{1,2}\b|et al", rest[:60]) or len(words) == 2
        is_sure = is_person and cues("organisations").isdisjoint(words) and all(each.given for each in record.people)
        return Reason.DIFFERENT_WORK if is_sure else Reason.OTHER_SOURCE, f"Its authors differ. {_held(record)}"
    if title:
        doubt = (
            _more_title(work, title, rest, record) or _other_people(work, named, record) or _other_date(rest, record)
        )
        doubt = doubt or _other_place(rest, record) or _other_venue(rest, record)
        return (Reason.OTHER_SOURCE, f"{doubt} {_held(record)}") if doubt else (Reason.REGISTERED, "")
    return _without_its_title(work, entry, record, bool(named), is_strangers)


def gives_whole_doi(work: Work) -> bool:
    """Whether the DOI was surely read as it was meant. One may be broken over a line, or have more path after it."""
    text = unquote(work.text).lower()
    for address in URL.findall(work.url) + URL.findall(work.text):
        if work.doi in unquote(address).lower() and not doi_of_address(address):
            return False
    _, found, after = text.partition(work.doi)
    is_cut = work.doi[-1] in "-_/" or re.match(r"[^\s.,;:)\]>\"”'。、」]|\.? ?(?:\S*\d\S*|\w{1,8}\.?$)", after)
    return not (found and is_cut)


def _by_link_words(work: Work, record: Registration) -> tuple[Reason, str]:
    """A bare DOI claims only that it exists. A link on "Smith et al., 2020", or on a title, claims more."""
    cited = re.fullmatch(rf"\W*([^\W\d][\w'’-]+)(?: et al\.?| (?:and|&) \S+|ら|ほか)?[ ,(]*{YEAR}\W*", work.link_words)
    if cited and record.people and _same_script(cited[1], record):
        is_named = any(_names(work.link_words, person) for person in record.people)
        if not is_named or _other_date(work.link_words, record):
            return Reason.OTHER_SOURCE, f"The link's author or year is not this work's. {_held(record)}"
    words = _content(work.link_words)
    is_title = len(words) >= 5 and sum(word[0].isupper() for word in work.link_words.split()) >= len(words)
    if is_title and sum(_is_known(word, _known_words(record)) for word in words) < 0.8 * len(words):
        return Reason.OTHER_SOURCE, f"The link's words are not this work's title. {_held(record)}"
    return Reason.REGISTERED, ""


def _without_its_title(
    work: Work, entry: str, record: Registration, is_named: bool, is_strangers: bool
) -> tuple[Reason, str]:
    known = _known_words(record)
    own = [word for word in _content(entry) if not _is_known(word, known)]
    described = record.description
    numbers = set(re.findall(r"\w+", entry))
    is_placed = bool(described.volume and described.pages) and {described.volume, _first_page(record)} <= numbers
    # Some styles give no title: authors, journal, volume, page and year.
    untitled = _known_words(replace(record, titles=()))
    is_untitled = all(_is_known(word, untitled) or _abbreviates(word, described.container) for word in _content(entry))
    if is_named and is_placed and is_untitled and not _other_date(entry, record):
        return Reason.REGISTERED, ""
    title = work.title if len(_content(work.title)) >= 2 else " ".join(own)
    alike = max((fuzz.ratio(title_key(title), title_key(each)) for each in record.titles), default=100)
    # One strange word may be a misread part of the entry, unless it stands among the title's own.
    shared = set(_content(work.title)) & set(_content(" ".join(record.titles)))
    is_strange = len(own) >= 2 or (len(shared) >= 2 and any(word in _content(work.title) for word in own))
    is_comparable = any(bool(_JAPANESE.search(each)) == bool(_JAPANESE.search(title)) for each in record.titles)
    is_comparable = is_comparable and any(
        _LATIN.search(each.lower()) or _JAPANESE.search(each) for each in record.titles
    )
    # The same people in the same year and place, under other words, may be a translated title.
    is_translated = is_named and is_placed
    is_other_title = is_strange and is_comparable and alike < _RELATED and not is_translated
    is_other_work = is_other_title or (is_strangers and not is_placed)
    return Reason.DIFFERENT_WORK if is_other_work else Reason.OTHER_SOURCE, _held(record)


def _title_in(entry: str, record: Registration) -> str:
    """The stretch of the entry that is the registered title, or its part before a colon."""
    edges = [0, *(edge for found in _BREAK.finditer(entry) for edge in found.span()), len(entry)]
    edges += [found.end() for person in record.people if (found := re.search(re.escape(person.family), entry))]
    edges = sorted({*edges, *(found.end() for found in re.finditer(rf"\d |[{CJK}] ", entry))})[:120]
    keys = ["", *accumulate(title_key(entry[start:end]) for start, end in pairwise(edges))]
    mains = [re.split(r":|：|\s[-–—]\s|—|―|\?", title)[0] for title in record.titles]
    for title in [*record.titles, *(main for main in mains if len(_content(main)) >= 3)]:
        wanted = title_key(title)
        if wanted not in keys[-1] and fuzz.partial_ratio(wanted, keys[-1], score_cutoff=_RELATED) == 0:
            continue
        fitting = [
            (fuzz.ratio(wanted, keys[-1][len(before) : len(upto)]), start - end, entry[start:end])
            for start, before in zip(edges, keys, strict=True)
            for end, upto in zip(edges, keys, strict=True)
            if wanted and abs(len(upto) - len(before) - len(wanted)) <= len(wanted) // 20
        ]
        likeness, _, stretch = max(fitting, default=(0, 0, ""))
        if likeness == 100 or (likeness >= _MISSPELT and _only_spelling_differs(stretch, title)):
            return stretch
    return ""


def _only_spelling_differs(one: str, other: str) -> bool:
    """Part I is not Part II, and "effective" is not "ineffective"."""
    ours, theirs = name_words(one), name_words(other)
    return len(ours) == len(theirs) and all(
        a == b
        or (min(len(a), len(b)) > 4 and a[:4] == b[:4] and a.isascii() and a.isalpha() and fuzz.ratio(a, b) >= 83)
        for a, b in zip(ours, theirs, strict=True)
    )


def _more_title(work: Work, title: str, rest: str, record: Registration) -> str:
    """A reply, a correction or a sequel has the work's title within its own."""
    known = _known_words(record)
    if title_key(title) not in title_key(work.title):
        is_part = (
            any(not _is_known(word, known) for word in _content(work.title)) and work.title in rest.partition(" . ")[0]
        )
        return "The entry is for a part of it, or for another work." if is_part else ""
    before, _, after = work.title.partition(title)
    beside = before + " " + (after if re.match(r"\s*[:：—―(-]", after) or "：" in title[-1:] else "")
    return "Its title says more." if any(not _is_known(word, known) for word in _content(beside, 1)) else ""


def _other_people(work: Work, named: list[Name], record: Registration) -> str:
    if not (work.authors and record.people and _same_script(work.authors[0], record)):
        return ""
    first = record.description.authors[:1]
    if first and first[0] not in named and not _JAPANESE.search(first[0].family):
        return f"It does not name the first author, {first[0].family}."
    known = _known_words(record)
    # With no title read, the byline's end is not known.
    strangers = [
        name for name in work.authors if work.title and not any(_is_known(word, known) for word in _content(name, 1))
    ]
    return f"{strangers[0]} is not among its authors." if strangers and _content(strangers[0]) else ""


def _other_date(rest: str, record: Registration) -> str:
    years = {int(year[:4]) for year in re.findall(rf"(?<!\d){YEAR}", rest)}
    # A work is often online in one year and in print in the next.
    is_near = any(abs(year - own) <= 1 for year in years for own in record.years)
    return "" if is_near or not years or not record.years else "Its year differs."


def _other_place(rest: str, record: Registration) -> str:
    volume, first = record.description.volume, _first_page(record)
    given = re.search(r"\b(\d{1,4}) ?\(\d{1,3}\)[,:] ?(?:pp?\. ?)?(\d+)", rest)
    if given and volume.isdigit() and not re.fullmatch(YEAR, given[1]) and int(given[1]) != int(volume):
        return "Its volume differs."
    is_ranged = given and first.isdigit() and "-" in record.description.pages
    return "Its pages differ." if given and is_ranged and int(given[2]) != int(first) else ""


def _other_venue(rest: str, record: Registration) -> str:
    """A preprint and a conference paper may have the title and the authors of the article."""
    described, known = record.description, _known_words(record)
    venue = f"{described.container} {described.publisher}"
    words = [
        word
        for word in _content(rest.partition(" . ")[2])
        if bool(_JAPANESE.search(word)) == bool(_JAPANESE.search(venue))
    ]
    is_named = any(_abbreviates(word, venue) for word in words if not _JAPANESE.search(word)) or any(
        word in venue for word in words
    )
    is_other = described.container and not is_named and any(not _is_known(word, known) for word in words)
    return "It was published elsewhere." if is_other else ""


def _first_page(record: Registration) -> str:
    return re.split("[-–]", record.description.pages)[0]


def _names(text: str, person: Name) -> bool:
    family = _folded(person.family)
    if _JAPANESE.search(person.family):
        return "".join(family) in "".join(_folded(text))
    words = _folded(text)
    # Registries put particles, and sometimes whole names, in the family name.
    return "".join(family) in words or any(word in words for word in family if len(word) > 2 or len(family) == 1)


@lru_cache(maxsize=256)
def _folded(text: str) -> tuple[str, ...]:
    """Müller, Mueller and Muller are one name."""
    return tuple(re.sub("(?<=[aou])e", "", " ".join(name_words(text)).translate(_TRANSLITERATED)).split())


def _same_script(name: str, record: Registration) -> bool:
    is_latin = bool(re.search("[A-Za-z]", name))
    return any(bool(re.search("[A-Za-z]", person.family)) == is_latin for person in record.people)


def _content(text: str, shortest: int = 3) -> list[str]:
    """Its telling words. Japanese has no spaces, so there each pair of characters is one."""
    words = [word for word in _folded(text) if len(word) >= shortest or _JAPANESE.search(word)]
    words = [word for word in words if word not in cues("function_words") and word not in cues("reference_words")]
    parts = (
        [word[at : at + 2] for at in range(0, len(word), 2)] if _JAPANESE.search(word) else [word] for word in words
    )
    return [part for each in parts for part in each if shortest == 1 or not re.search(r"\d", part)]


@lru_cache(maxsize=64)
def _known_words(record: Registration) -> str:
    described = record.description
    people = [f"{person.family} {person.given} {person.family}{person.given}" for person in record.people]
    return " " + " ".join(_folded(" ".join([*record.titles, *people, described.container, described.publisher])))


def _is_known(word: str, known: str) -> bool:
    """A journal's name may be cut to the start of each word."""
    return (word if _JAPANESE.search(word) else f" {word}") in known


def _abbreviates(word: str, name: str) -> bool:
    """Natl for National, and JAMA for its whole name."""
    return re.search(r"\b" + ".*?".join(map(re.escape, word)), " ".join(_folded(name))) is not None


def _held(record: Registration) -> str:
    described = record.description
    people = described.authors
    byline = "".join([people[0].family, " et al." * (len(people) > 1)]) if people else ""
    details = ", ".join(filter(None, (byline, described.container, described.date[:4])))
    return f"{record.registry} has {described.doi} as “{described.title}”" + (f" ({details})." if details else ".")

"""One reference, in any style or script, read into the parts that identify its work."""

import re
import unicodedata
from collections.abc import Sequence

from uradori.checking.citations.addresses import DOI, FILE_TYPE, URL, doi_in, is_address, linked_path
from uradori.checking.citations.model import Work
from uradori.checking.cues import any_cue, cues
from uradori.checking.reading import CJK

YEAR = r"(?:1[6-9]|20)\d\d[a-z]?(?![0-9A-Za-z])"
_YEAR = re.compile(rf"(?<![\w.–-]){YEAR}(?![–-]\d{{3}})|(?<=[{CJK}]){YEAR}")
_IN_A_NAME = r"""(?:(?!\. )[^:,;(\[`"“「『」』。†—\n])"""
_FILE = re.compile(rf"""(?:^|(?<=[:,;(\[`"“「『」』。†])|(?<=[.—–] )){_IN_A_NAME}{{1,200}}?{FILE_TYPE}""")
_SOURCE_LABEL = re.compile(rf"^{any_cue('source_labels')}(?:\s*:\s*|\s+)")
_DATED = re.compile(
    rf"(?P<authors>[^\d“\"「『]{{2,600}}?)(?:\s*\((?P<a>{YEAR}|n\.d\.)[^()]{{0,24}}\)[.,:]?|[.,] ?(?P<b>{YEAR})[.,])\s*"
)
_QUOTED = re.compile(r"""["“](.{4,}?)[,.]?["”]|「(.{2,}?)」|『(.{2,}?)』|(?<=[,.)] )'(.{4,}?)'(?=[,.])""")
_INITIALS = r"(?:[A-ZÀ-Þ]\.[ -]?)+"
_CAPITALISED = rf"(?:(?:{'|'.join(sorted(cues('name_particles')))}) ){{0,2}}[^\W\d_a-z{CJK}][\w'-]++"
_SURNAME = rf"{_CAPITALISED}(?: {_CAPITALISED}){{0,2}}"
_PERSON = rf"{_SURNAME}(?:, {_INITIALS}| [A-Z]{{1,3}}(?=[,.]))|{_INITIALS}{_SURNAME}(?=[,.]| and| et)"
_FULL_NAME = rf"(?:{_CAPITALISED} |[A-Z]\. ?){{1,4}}{_CAPITALISED}"
_PEOPLE = (
    re.compile(rf"(?:(?>{_PERSON})[,;]? ?(?:and |& )?)+(?:et al\.?)?(?<![\w] )[.,:]?\s*"),
    re.compile(rf"{_FULL_NAME}(?:(?:,? and |, ){_FULL_NAME})*+(?:,? et al)?\. "),
)
_BYLINE = re.compile(rf"([{CJK}・, ]{{2,40}})[:.]\s*(?=\S)")
_TITLE_END = re.compile(r"(?<!\b[A-Z])(?<!\bvs)\.(?:\s|$)|[?!]\s|。")
_PROSE = re.compile(rf"{any_cue('prose')}|{any_cue('predicates')}(?:[。、]|$)")


def read_entry(text: str, label: str = "", links: Sequence[tuple[str, str]] = ()) -> Work:
    """`links` are the words and the target of each link in the entry."""
    text = " ".join(text.split())
    targets = [target for _, target in links if leads_to_a_source(target)]
    url = next((address for address in [*targets, *URL.findall(text)] if is_address(address)), "")
    words = DOI.sub("", URL.sub("", text)).strip(" <>,:-–—")
    path = next((linked_path(target) for target in targets if not is_address(target) and not doi_in(target)), "")
    authors, title = _byline_and_title(_SOURCE_LABEL.sub("", words))
    linked = next((shown for shown, _ in links if " " in shown.strip() or not shown.isascii()), "")
    dated = _DATED.match(words)
    years = [dated["a"] or dated["b"]] if dated else _YEAR.findall(words.replace(title, "") if title else words)
    return Work(
        text=text,
        label=label,
        url=url,
        doi=doi_in(" ".join([*targets, text])),
        path=path or file_in(DOI.sub(";", URL.sub(";", text))),
        title=title or linked,
        authors=family_names(authors),
        year=years[0] if years and years[0] != "n.d." else "",
    )


def leads_to_a_source(target: str) -> bool:
    """False for an anchor in the page, a mail address and the like."""
    if is_address(target) or doi_in(target):
        return True
    return bool(target) and not re.match(r"#|(?!file:|sandbox:)[A-Za-z]{2,}:", target)


def file_in(text: str) -> str:
    found = _FILE.search(text)
    return _SOURCE_LABEL.sub("", found[0].strip()) if found else ""


def is_only_a_reference(work: Work) -> bool:
    """Whether a note names a work and claims nothing."""
    if work.authors and work.title and (work.year or work.url or work.doi):
        return not _PROSE.search(work.text.replace(work.title, "")) and not work.title[0].islower()
    rest = _QUOTED.sub("", DOI.sub("", URL.sub("", work.text.replace(work.title or "\0", ""))))
    if _PROSE.search(rest.replace(work.path or "\0", "")) or re.search(r"\d ?%|[$€£¥]\d", rest):
        return False
    if work.url or work.doi or work.path or work.title or _SOURCE_LABEL.match(rest):
        return True
    words = re.findall(r"[^\W\d_]{3,}", rest)
    mostly_names = sum(not word[0].islower() for word in words) * 2 > len(words)
    return mostly_names and bool(work.year or re.search(r"\bpp?\. ?\d|\d頁", rest))


def family_names(byline: str) -> tuple[str, ...]:
    """The family names in "Smith, J., & Lee, K.", "J. Smith and K. Lee", "Smith J, Lee K" or "山田太郎・鈴木花子"."""
    byline = re.sub(r"\bet al\b\.?|\((?:[Ee]ds?\.|編)\)|(?:ほか|[ら他編著])$", "", byline.strip())
    parts = [part.strip(" .:") for part in re.split(r"[,;、・&]|\band\b", byline)]
    names = []
    for index, part in enumerate(parts):
        words = [word for word in part.split() if not re.fullmatch(r"(?:[A-ZÀ-Þ]\.?-?){1,3}", word)]
        if not words and index == 0 and part:
            words = [part]  # an organisation's initials
        given_name = index == 1 and " " not in parts[0] and byline.isascii() and len(words) == 1 and "," in byline
        if words and not (given_name and byline.startswith(f"{parts[0]}, {part}")):
            names.append(" ".join(words))
    return tuple(names)


def same_name(one: str, other: str) -> bool:
    """Whether two spellings can be one author: Smith and John Smith, 山田 and 山田太郎, WHO and its full name."""
    short, long = sorted((name_words(one), name_words(other)), key=lambda words: len("".join(words)))
    if not short:
        return False
    if re.match(f"[{CJK}]", short[0]):
        return "".join(long).startswith("".join(short))
    initials = "".join(word[0] for word in long if word not in cues("function_words"))
    return long[-len(short) :] == short or (len(initials) > 2 and short == [initials])


def name_words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name)).casefold())


def _byline_and_title(words: str) -> tuple[str, str]:
    people = max((found[0] for style in _PEOPLE if (found := style.match(words))), key=len, default="")
    dated = _DATED.match(words)
    # "Smith J. A title. Journal. 2020." has its year after the title.
    if dated and (not people or len(dated["authors"]) < len(people) + 12):
        return dated["authors"], _leading_title(words[dated.end() :])
    if people:
        return people, _leading_title(words[len(people) :])
    if quoted := _QUOTED.search(words):
        byline = words[: quoted.start()]
        return "" if re.search(r"\d", byline) else byline, quoted[quoted.lastindex or 0]
    if opening := _BYLINE.match(words):
        return opening[1], _leading_title(words[opening.end() :])
    return "", ""


def _leading_title(rest: str) -> str:
    if quoted := _QUOTED.match(rest) or re.match(r"'(.{4,}?)'(?=[,.])", rest):
        return quoted[quoted.lastindex or 0]
    return _TITLE_END.split(rest, maxsplit=1)[0].strip(" ,.")

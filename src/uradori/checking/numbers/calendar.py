"""A page's own date, and the dates in it that are given only in relation to that or to each other."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache

from uradori.checking.languages import vocabulary
from uradori.checking.quantities import read_quantities
from uradori.checking.quantities.model import Form, Quantity, When
from uradori.checking.reading import read_stretch
from uradori.documents.model import Document, Role, Span

_TOP = 150  # blocks in which a dateline can stand, menus included
_LONGEST_DATELINE = 160
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_WEEKDAY = re.compile(rf"(?<!last )(?<!next )(?<!every )\b({'|'.join(_WEEKDAYS)})\b(?!,? \(?(?:[A-Z][a-z]+\.? )?\d)")
_PUBLISHED = re.compile(r"(?i)publish|posted|release|\bdate|公開|掲載|配信|発表|公表")
_UPDATED = re.compile(r"(?i)updated|modified|更新")
_LOOKS_AHEAD = re.compile(r"\b(?:will|scheduled|expected|due|set to|plans?)\b|予定|見込")
_BEFORE_MONTH = re.compile(r"(?i)\b(?:in|for|since|until|from|during|the) \Z")
_NEAR = datetime.timedelta(days=240)


@dataclass(frozen=True, slots=True)
class PageDate:
    day: datetime.date
    line: Span | None  # where the text says so; otherwise the file's metadata does


def page_date(document: Document) -> PageDate | None:
    """From the metadata, or from a short line near the top that is labelled as the date or holds little else."""
    if document.date is not None:
        return PageDate(document.date, None)
    unlabelled: list[PageDate] = []
    for block in document.blocks[:_TOP]:
        if block.end - block.start > _LONGEST_DATELINE or block.role in (Role.TABLE, Role.HEADING, Role.ITEM):
            continue
        if (document.page_at(block.start) or 1) > 1:
            break
        text = read_stretch(document, block.start, block.end).text
        quantities = read_quantities(text)
        days = [(q, day) for q in quantities if q.when and not q.other_when and (day := _day(q.when))]
        if not days or days[0][0].range_end or re.search(r"[a-z]{3}\.$|。", text):
            continue
        found = PageDate(days[0][1], Span(block.start, block.end))
        before = text[: days[0][0].start]
        if _PUBLISHED.search(before[-30:]) and len(before.split()) <= 8:
            return found
        if _UPDATED.search(before) or len(re.findall(r"\b[a-z]{2,}\b|[ぁ-ん]", text)) <= 3:
            unlabelled.append(found)
    # Two different bare dates are a list of events, not a dateline.
    agreed = unlabelled and all(abs(other.day - unlabelled[0].day).days <= 3 for other in unlabelled[1:2])
    return unlabelled[0] if agreed else None


def relative_dates(text: str, today: datetime.date) -> Iterator[Quantity]:
    """ "Last year" and its like, as the dates that they mean on a page of that day."""
    for match in _relative().finditer(text):
        years, *rest = _offsets()[match[0].lower()]
        if len(rest) == 2:
            yield _dated(match, when_of(today + datetime.timedelta(days=rest[1])))
        elif rest:
            year, month = divmod(today.year * 12 + today.month - 1 + rest[0], 12)
            yield _dated(match, When(year, month + 1))
        else:
            yield _dated(match, When(today.year + years))
    for match in _WEEKDAY.finditer(text):
        # The coming one in a sentence that looks ahead, otherwise the last.
        ahead = (_WEEKDAYS.index(match[1]) - today.weekday()) % 7
        days = ahead if looks_ahead(text) else -(-ahead % 7)
        yield _dated(match, when_of(today + datetime.timedelta(days=days)))


def bare_months(text: str) -> Iterator[Quantity]:
    """The month of "in June", "June's" or "the June figure", which is no claim but dates a statement."""
    names = vocabulary("en")["months"].title().split()
    for match in re.finditer(rf"\b({'|'.join(names)})\b(?![ ,]+(?:of )?\d| [A-Z])", text):
        if _BEFORE_MONTH.search(text, max(0, match.start() - 8), match.start()) or text.startswith("'s", match.end()):
            yield _dated(match, When(month=names.index(match[1]) + 1))


def with_year(date: Quantity, text: str, earlier: Sequence[When], today: datetime.date | None) -> Quantity:
    """A day or month that lacks its year, with that of the date before it, or else of the page's own date."""
    when = date.when
    if when is None or when.year is not None or when.month is None:
        return date
    if last := next((other for other in reversed(earlier) if other.year is not None and other.years == 1), None):
        # A story runs forward: January after December is in the next year, which is not said.
        if last.month is not None and when.month < last.month:
            return date
        return replace(date, when=replace(when, year=last.year)) if not last.fiscal else date
    if today is None:
        return date
    days = [
        _day(replace(when, year=year, day=when.day or 15))
        for year in (today.year, today.year + (1 if looks_ahead(text) else -1))
    ]
    fitting = [
        day
        for day in days
        if day and abs(day - today) <= _NEAR and (day - today).days * (1 if looks_ahead(text) else -1) >= -45
    ]
    return replace(date, when=replace(when, year=fitting[0].year)) if fitting else date


def looks_ahead(text: str) -> bool:
    return bool(_LOOKS_AHEAD.search(text))


def covers(period: When, other: When) -> bool:
    """Whether two dates can be one: no part that both give differs, and 年 is not 年度."""
    if period.year is not None and other.year is not None:
        if period.fiscal != other.fiscal:
            return False
        if period.year >= other.year + other.years or other.year >= period.year + period.years:
            return False
    parts = [(period.month, other.month), (period.day, other.day), (_quarter(period), _quarter(other))]
    return all(mine is None or theirs is None or mine == theirs for mine, theirs in parts)


def _quarter(when: When) -> int | None:
    return when.quarter or ((when.month + 2) // 3 if when.month and not when.fiscal else None)


def _day(when: When) -> datetime.date | None:
    try:
        return datetime.date(when.year or 0, when.month or 0, when.day or 0)
    except ValueError:
        return None


def when_of(day: datetime.date) -> When:
    return When(day.year, day.month, day.day)


def _dated(match: re.Match[str], when: When) -> Quantity:
    return Quantity(
        *match.span(), match.span(), Decimal(when.year or 0), Decimal(1), Form.DATE, when=when, in_words=True
    )


@cache
def _offsets() -> dict[str, list[int]]:
    return {**vocabulary("en")["relative_dates"], **vocabulary("ja")["relative_dates"]}


@cache
def _relative() -> re.Pattern[str]:
    phrases = "|".join(sorted(_offsets(), key=len, reverse=True))
    # Not "the last year", "USA Today", 昨年度 or 昨年比.
    return re.compile(rf"(?<![A-Za-z])(?<!the )(?<![A-Z] )(?i:{phrases})(?![A-Za-z度比的]|では|まで)")

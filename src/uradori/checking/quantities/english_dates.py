"""English dates, periods and times of day, and dates written in digits alone."""

import re
from dataclasses import replace
from decimal import Decimal

from uradori.checking.quantities.english import ORDINALS, word_set
from uradori.checking.quantities.english_units import counts_something
from uradori.checking.quantities.figures import date, full_year, time_of_day
from uradori.checking.quantities.model import Quantity, When
from uradori.checking.quantities.phrases import any_of, listed, past_space, word_before, word_file
from uradori.checking.quantities.units import unit_starting

MONTHS = {
    spelling: number
    for number, name in enumerate(listed(word_file("en")["months"]), 1)
    for spelling in (name, name[:3], name[:4] if number == 9 else name)
}
OPENING_WORDS = frozenset({*MONTHS, "fy", "fiscal", "financial", "q", "ad", "first", "second", "third", "fourth"})
_BEFORE_YEAR = word_set("before_year")

_WHOLE = r"(?![0-9]|[.,][0-9]{1,3}(?![0-9])|\s?%|:[0-9]{2})"
_MONTH = rf"(?P<month>{any_of(MONTHS)})(?![a-z])"
_DAY = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>[12][0-9]{3})(?![0-9]|\.[0-9]{1,2}\s?%|,[0-9]{3}|\s?%)"
_COMMA = r"(?:\s{0,2},\s{0,4}|\s{1,4})"
_FISCAL = r"(?:FY\s?'?|(?:fiscal|financial)\s(?:year\s)?(?=[12][0-9]{3}))"
_QUARTER_YEAR = (
    rf"(?:(?:\s(?:of|in)\s|[\s,/-]{{1,2}})(?:(?P<fiscal>{_FISCAL})|'|(?=[12][0-9]{{3}}))"
    r"(?P<year>[0-9]{4}|[0-9]{2})(?![0-9]))?"
)


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_MONTH_FIRST = _pattern(
    rf"{_MONTH}\.?\s{{0,4}}(?:the\s(?=[0-9]+[snrt]))?{_DAY}(?![a-z]){_WHOLE}"
    rf"(?:\s?[-–]\s?(?P<last>[0-9]{{1,2}})(?:st|nd|rd|th)?{_WHOLE}(?!\s{any_of(MONTHS)}\b))?(?:{_COMMA}{_YEAR})?"
)
_MONTH_AND_YEAR = _pattern(rf"{_MONTH}\.?(?:(?:{_COMMA}|\sof\s|-){_YEAR}|(?:\s?'|-)(?P<short>[0-9]{{2}}){_WHOLE})")
_DAY_FIRST = _pattern(
    rf"{_DAY}(?:\.?\s{{1,4}}(?:of\s)?|-)?{_MONTH}(?:\.?(?:{_COMMA}|-)?{_YEAR}|-(?P<short>[0-9]{{2}}){_WHOLE})?"
)
_YEAR_FIRST = re.compile(r"([12][0-9]{3})([-/.])([0-9]{1,2})\2([0-9]{1,2})(?![0-9]|\.[0-9])")
_YEAR_THEN_MONTH = _pattern(rf"{_YEAR}[ -]{_MONTH}(?:[ -](?P<day>[0-9]{{1,2}}){_WHOLE})?(?=\s*(?:[;:.)]|\Z))")
_YEAR_LAST = re.compile(r"([0-9]{1,2})([-/.])([0-9]{1,2})\2([12][0-9]{3}|(?<=/)[0-9]{2})(?![0-9/]|\.[0-9])")
_YEAR_AND_PART = re.compile(rf"([12][0-9]{{3}})([-/M])([0-9]{{4}}|[0-9]{{1,2}}){_WHOLE}")
_MONTH_SLASH_YEAR = re.compile(r"(0[1-9]|1[0-2])/((?:19|20)[0-9]{2})(?![0-9/])")
_FISCAL_YEAR = _pattern(rf"{_FISCAL}([0-9]{{4}}|[0-9]{{2}})(?![0-9])(?:[-–/]([0-9]{{4}}|[0-9]{{2}})(?![0-9]))?")
_QUARTERS = (
    _pattern(rf"Q(?P<quarter>[1-4])(?![0-9a-z]){_QUARTER_YEAR}"),
    _pattern(rf"(?P<quarter>first|second|third|fourth|1st|2nd|3rd|4th)\s?[\s-]\s?quarter\b{_QUARTER_YEAR}"),
    _pattern(r"(?P<quarter>[1-4])Q\s?(?P<fiscal>FY)?(?P<year>[0-9]{4}|[0-9]{2})?(?![0-9a-z])"),
    _pattern(rf"(?P<fiscal>{_FISCAL})?(?P<year>[12][0-9]{{3}}|(?<=FY)[0-9]{{2}})[\s:-]?Q(?P<quarter>[1-4])(?![0-9])"),
)
_DECADE = re.compile(r"([12][0-9]{2}0|[0-9]0)'?s(?![A-Za-z])")
_THE_DECADE = _pattern(r"\bthe\s(?:(?:early|mid|late)[\s-])?\Z")  # but "in her late 80s" is an age
_EPOCH = re.compile(
    r"([0-9]{1,2},[0-9]{3}|[0-9]{1,5})\s?(?:(B\.?C\.?E|B\.C\.|BC)|A\.D\.|AD|CE)(?![A-Za-z])|AD\s([0-9]{1,4})(?![0-9])"
)
_MERIDIEM = r"\s?(?P<half>[ap])(?:\.m\.?|m(?![a-z]))"
_CLOCK = _pattern(
    rf"(?P<hour>[0-2]?[0-9]):(?P<minute>[0-5][0-9])(?::(?P<second>[0-5][0-9]))?(?![0-9]|\.[0-9])(?:{_MERIDIEM})?"
)
_HOUR = _pattern(rf"(?P<hour>[01]?[0-9])(?:\.(?P<minute>[0-5][0-9]))?(?P<second>)(?:{_MERIDIEM}|\so'clock)")
# Only a figure that goes on in one of these ways can be a date or a time.
_MAY_BE_DATED = _pattern(
    rf"[0-9]+(?:[-/.:,'][0-9sa-z]|[a-z]|\.?\s+(?:{any_of(MONTHS)}|of|o'|q|b\.?c|a\.?[dm]|ce|p\.?m))"
)


def read_dates(text: str, at: int) -> list[Quantity]:
    """The date or time that starts at `at`; two for "March 3-5"."""
    if not text[at].isdigit():
        if days := _month_first(text, at):
            return days
        found = _month_and_year(text, at) or _quarter(text, at) or _fiscal_year(text, at) or _epoch(text, at)
    elif _MAY_BE_DATED.match(text, at):
        found = next(filter(None, (read(text, at) for read in _FROM_DIGITS)), None)
    else:
        found = None
    return [found] if found else []


def _month(found: re.Match[str]) -> int | None:
    """None for the verbs in "5 may be" and "march 20 miles"."""
    typed = found["month"]
    is_verb = typed in ("may", "march", "mar", "dec", "sep") and not found["year"]
    return None if is_verb else MONTHS.get(typed.lower())


def _year(found: re.Match[str]) -> int | None:
    typed = found["year"] or found.groupdict().get("short")
    return _expanded(typed) if typed else None


def _expanded(typed: str) -> int:
    return full_year(int(typed)) if len(typed) == 2 else int(typed)


def _month_first(text: str, at: int) -> list[Quantity]:
    found = _MONTH_FIRST.match(text, at)
    if found is None or (month := _month(found)) is None:
        return []
    when = When(_year(found), month, int(found["day"]))
    if not found["year"] and (int(found["day"]) > 31 or _is_measured(text, found.end())):
        return []
    if not found["last"]:
        return [date(at, found.end(), when)]
    last = date(found.start("last"), found.end(), replace(when, day=int(found["last"])))
    return [replace(date(at, found.end("day"), when), range_end=1), replace(last, range_end=2)]


def _is_measured(text: str, at: int) -> bool:
    """As in "in March 12 people died" or "in May 3 million"."""
    at = past_space(text, at)
    unit = unit_starting(text, at)
    return text.startswith(("million", "billion", "people"), at) or (unit is not None and unit[1] > at + 1)


def _month_and_year(text: str, at: int) -> Quantity | None:
    found = _MONTH_AND_YEAR.match(text, at)
    if found is None or (month := _month(found)) is None:
        return None
    is_either = found["short"] and "-" in found[0] and int(found["short"]) <= 31  # Mar-20
    other = When(month=month, day=int(found["short"])) if is_either else None
    return date(at, found.end(), When(_year(found), month), other)


def _day_first(text: str, at: int) -> Quantity | None:
    found = _DAY_FIRST.match(text, at) or _YEAR_THEN_MONTH.match(text, at)
    if found is None or (month := _month(found)) is None:
        return None
    day = int(found["day"]) if found["day"] else None
    if not found["year"] and (not 1 <= (day or 0) <= 31 or _MONTH_FIRST.match(text, found.start("month"))):
        return None
    return date(at, found.end(), When(_year(found), month, day))


def _in_digits(text: str, at: int) -> Quantity | None:
    if found := _YEAR_FIRST.match(text, at):
        year, month, day = int(found[1]), int(found[3]), int(found[4])
        return date(at, found.end(), When(year, month, day)) if 1 <= month <= 12 else None
    if found := _YEAR_LAST.match(text, at):
        first, second, year = int(found[1]), int(found[3]), _expanded(found[4])
        # Only the United States puts the month first, and it does not write dates with points.
        orders = [(second, first)] if found[2] == "." else dict.fromkeys([(first, second), (second, first)])
        readings = [When(year, month, day) for month, day in orders if 1 <= month <= 12 and 1 <= day <= 31]
        return date(at, found.end(), *readings) if readings else None
    if found := _MONTH_SLASH_YEAR.match(text, at):
        return date(at, found.end(), When(int(found[2]), int(found[1])))
    return _year_and_part(text, at)


def _year_and_part(text: str, at: int) -> Quantity | None:
    """2019/20 and 2024-03. "2010-15" is left to be read as a range."""
    found = _YEAR_AND_PART.match(text, at)
    if found is None or not 1800 <= int(found[1]) <= 2100 or _is_measured(text, found.end()):
        return None
    year, joint, part = int(found[1]), found[2], int(found[3])
    month = When(year, part) if 1 <= part <= 12 and (len(found[3]) == 2 or joint != "-") else None
    is_alone = found[0] == text
    if joint == "/" and len(found[3]) > 1 and part in (year + 1, (year + 1) % 100):
        return date(at, found.end(), When(year, years=2), month if is_alone else None)
    is_range = joint == "-" and part > year % 100 and not (is_alone and part != year % 100 + 1)
    return date(at, found.end(), month) if month and not is_range else None


def _quarter(text: str, at: int) -> Quantity | None:
    found = next(filter(None, (pattern.match(text, at) for pattern in _QUARTERS)), None)
    if found is None:
        return None
    typed = found["quarter"].lower()
    quarter = ORDINALS.get(typed) or int(typed[0])
    return date(at, found.end(), When(_year(found), quarter=quarter, fiscal=bool(found["fiscal"])))


def _fiscal_year(text: str, at: int) -> Quantity | None:
    found = _FISCAL_YEAR.match(text, at)
    if found is None:
        return None
    year = _expanded(found[1])
    if found[2] and int(found[2]) % 100 == (year + 1) % 100:
        return date(at, found.end(), When(year, fiscal=True, years=2))
    return date(at, found.end(1), When(year, fiscal=True))


def _decade(text: str, at: int) -> Quantity | None:
    found = _DECADE.match(text, at)
    if found is None:
        return None
    if len(found[1]) == 4:
        year = int(found[1])
        return date(at, found.end(), When(year, years=100 if year % 100 == 0 and year < 2000 else 10))
    elided = text[at - 1 : at] == "'"
    if not elided and not _THE_DECADE.search(text, max(0, at - 12), at):
        return None
    return date(at - elided, found.end(), When(int(found[1]) + (1900 if found[1] >= "20" else 2000), years=10))


def _epoch(text: str, at: int) -> Quantity | None:
    found = _EPOCH.match(text, at)
    if found is None:
        return None
    year = int((found[1] or found[3]).replace(",", ""))
    return date(at, found.end(), When(-year if found[2] else year))


def _time(text: str, at: int) -> Quantity | None:
    found = _CLOCK.match(text, at) or _HOUR.match(text, at)
    if found is None or int(found["hour"]) > 24:
        return None
    minutes = int(found["minute"] or 0) + Decimal(found["second"] or 0) / 60
    afternoon = found["half"].lower() == "p" if found["half"] else False if found["hour"][0] == "0" else None
    return time_of_day(at, found.end(), int(found["hour"]), minutes, afternoon)


_FROM_DIGITS = (_in_digits, _time, _quarter, _day_first, _decade, _epoch)


def as_year(text: str, number: Quantity) -> Quantity | None:
    """Four bare digits from 1000 to 2100 as a year, unless they clearly count something."""
    start, end = number.start, number.start + 4
    digits = text[start:end]
    if not (1000 <= number.value <= 2100 and digits.isdigit() and int(digits) == number.value):
        return None
    expected = word_before(text, start) in _BEFORE_YEAR
    if number.end > end:
        # "In 2020 dollars" and "the 2019 year end" name a year; "in 2000 years" does not.
        unit, spaced = number.unit, text[end].isspace()
        misread = unit and (unit.dimension.startswith(("money", "multiple")) or unit.dimension == "time")
        is_plural_time = unit and unit.dimension == "time" and text[number.end - 1] == "s"
        if not (spaced and misread and not is_plural_time and word_before(text, start) in ("in", "the", "constant")):
            return None
    elif text[max(0, start - 2) : start].strip().endswith(("=", "<", ">")) or (
        counts_something(text, end) and not expected
    ):
        return None
    return date(start, end, When(int(digits)))

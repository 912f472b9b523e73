"""Japanese dates and times of day, 和暦 included."""

import re
from dataclasses import replace

from uradori.checking.quantities.figures import date, full_year, time_of_day
from uradori.checking.quantities.japanese import read_numeral
from uradori.checking.quantities.model import Quantity, When
from uradori.checking.quantities.phrases import any_of, phrase_set, word_file

_WORDS = word_file("ja")
ERAS: dict[str, int] = {name: era["first"] for name, era in _WORDS["eras"].items()}
ERA_INITIALS: dict[str, int] = {era["initial"]: era["first"] for era in _WORDS["eras"].values()}
OPENERS = any_of([*ERAS, "紀元前", "西暦", "午前", "午後"])

_KANJI = "〇一二三四五六七八九十"
_SMALL = rf"(?:[0-9]{{1,2}}|[{_KANJI}]{{1,3}})"
_ERA_YEAR = rf"(?P<era>{any_of([*ERAS, *ERA_INITIALS])}) ?(?P<count>元|{_SMALL})"
_WESTERN_YEAR = rf"(?P<epoch>紀元前|西暦)?(?P<year>[0-9]{{1,4}}|[{_KANJI}百千]{{1,7}})"
_YEAR = re.compile(rf"(?:{_ERA_YEAR}|{_WESTERN_YEAR}) ?(?:\((?P<gloss>[^()]{{2,8}})\))?年(?P<kind>度|代)?")
_GLOSS = re.compile(r" ?\(([^()]{2,9})\)(度)?")
_GLOSSED_YEAR = re.compile(rf"(?:{_ERA_YEAR}|(?P<year>[0-9]{{4}}))(?:年度?)?")
_MONTH = re.compile(rf" ?({_SMALL}) ?月(?: ?({_SMALL}) ?日(?!間))?")
_QUARTER = re.compile(r" ?の?(?:第? ?([1-4一二三四]) ?・?四半期|(1|4|7|10)月?[-~–−ー・](3|6|9|12)月期)")
_DAY = re.compile(rf"({_SMALL})日")
_DOTTED = re.compile(rf"{_ERA_YEAR}[./](?P<month>[0-9]{{1,2}})[./](?P<day>[0-9]{{1,2}})(?![0-9])")
_TIME = re.compile(rf"(午前|午後)?({_SMALL})(?:時(?![間代点期的])(?:({_SMALL})分|(半))?|:([0-5][0-9]))")
_OFTEN = re.compile(rf"に[0-9{_KANJI}約]|につき|にわた|に及|に[増減延短]")

_AFTER_DAY, _BEFORE_DAY = phrase_set(_WORDS["after_day_of_month"]), phrase_set(_WORDS["before_day_of_month"])
_DURATION, _NOT_DURATION = phrase_set(_WORDS["after_years_of_duration"]), phrase_set(_WORDS["not_duration"])


def _number(typed: str) -> int:
    if typed.isascii():
        return int(typed)
    number = read_numeral(typed, 0, ".")
    return int(number.value) if number else 1  # 元年


def _era_year(found: re.Match[str]) -> int:
    return (ERAS.get(found["era"]) or ERA_INITIALS[found["era"]]) + _number(found["count"]) - 1


def read_date(text: str, at: int) -> Quantity | None:
    if dotted := _DOTTED.match(text, at):
        return date(at, dotted.end(), When(_era_year(dotted), int(dotted["month"]), int(dotted["day"])))
    if year := _YEAR.match(text, at):
        return _from_year(text, year)
    when, end = _within_year(text, at, When())
    if end > at:
        return date(at, end, when)
    return _day_alone(text, at) or _time(text, at)


def _from_year(text: str, found: re.Match[str]) -> Quantity | None:
    start, end = found.span()
    year = _era_year(found) if found["era"] else _number(found["year"])
    if found["gloss"] and not _names_year(found["gloss"], year):
        return date(start, found.start("gloss") - 1, When(year))
    fiscal = found["kind"] == "度"
    gloss = _GLOSS.match(text, end)
    if gloss and _names_year(gloss[1], year):
        end, fiscal = gloss.end(), fiscal or bool(gloss[2])
    when = When(-year if found["epoch"] == "紀元前" else year, fiscal=fiscal)
    if found["kind"] == "代":
        is_short = year < 100 and not found["epoch"]
        return date(start, end, replace(when, year=full_year(year) if is_short else when.year, years=10))
    when, further = _within_year(text, end, when)
    if found["era"] or found["epoch"]:
        return date(start, further, when)
    is_dated = fiscal or further > end
    if year < 100:
        return _short_year(start, further, when, year) if is_dated else None
    return date(start, further, when) if is_dated or _is_calendar_year(text, start, end, year) else None


def _names_year(gloss: str, year: int) -> bool:
    """Whether the bracket in 2001年(平成13年) repeats the year. If not, each is a date of its own."""
    found = _GLOSSED_YEAR.fullmatch(gloss)
    return found is not None and year == (_era_year(found) if found["era"] else int(found["year"]))


def _short_year(start: int, end: int, when: When, year: int) -> Quantity:
    """24年度 is 2024 in a newspaper and 平成24年度 in a white paper."""
    in_era = ERAS["令和" if year < 10 else "平成" if year <= 31 else "昭和"] + year - 1
    other = replace(when, year=in_era) if year <= 64 else None
    return date(start, end, replace(when, year=full_year(year)), other)


def _is_calendar_year(text: str, start: int, end: int, year: int) -> bool:
    if text.endswith("約", 0, start) and not text.endswith(("条約", "契約"), 0, start):
        return False
    if _DURATION.starting(text, end) and not _NOT_DURATION.starting(text, end):
        return False
    return 1000 <= year <= 2200 or (year < 1000 and year % 50 != 0)


def _within_year(text: str, at: int, when: When) -> tuple[When, int]:
    if quarter := _QUARTER.match(text, at):
        if quarter[1]:
            return replace(when, quarter=_number(quarter[1])), quarter.end()
        if int(quarter[3]) == int(quarter[2]) + 2:
            return replace(when, quarter=int(quarter[3]) // 3), quarter.end()
    month = _MONTH.match(text, at)
    if month and (month[2] or 1 <= _number(month[1]) <= 12):
        return replace(when, month=_number(month[1]), day=_number(month[2]) if month[2] else None), month.end()
    return when, at


def _day_alone(text: str, at: int) -> Quantity | None:
    day = _DAY.match(text, at)
    if day is None or not 1 <= _number(day[1]) <= 31 or text.startswith("間", day.end()):
        return None
    named = _BEFORE_DAY.ending(text, at) or (_AFTER_DAY.starting(text, day.end()) and not _OFTEN.match(text, day.end()))
    return date(at, day.end(), When(day=_number(day[1]))) if named else None


def _time(text: str, at: int) -> Quantity | None:
    time = _TIME.match(text, at)
    if time is None or time[0] == "一時" or (time[5] and not time[1]) or _number(time[2]) > 29:
        return None
    minutes = 30 if time[4] else _number(time[3] or time[5] or "0")
    return time_of_day(at, time.end(), _number(time[2]), minutes, time[1] == "午後" if time[1] else None)

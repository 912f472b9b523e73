"""The date of publication, as metadata spells it."""

import datetime
import re

_NUMERIC = re.compile(r"\s*(\d{4})(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)(?!\d)|(\d\d)(\d\d)(?:T|$))")
_WORDED = re.compile(r"(?:(\d\d?)(?:st|nd|rd|th)? )?([A-Za-z]{3})[a-z]*\.? (?:(\d\d?)(?:st|nd|rd|th)?,? )?(\d{4})")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def date_in(text: str) -> datetime.date | None:
    """None unless the day is given and cannot be mistaken: 01/02/2024 gives none."""
    try:
        if found := _NUMERIC.match(text):
            return datetime.date(int(found[1]), int(found[2] or found[4]), int(found[3] or found[5]))
        if (found := _WORDED.search(text)) and (day := found[1] or found[3]):
            return datetime.date(int(found[4]), _MONTHS.index(found[2].lower()) + 1, int(day))
    except ValueError:
        return None
    return None

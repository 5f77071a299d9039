"""The ways in which people and spreadsheets write numbers and dates."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime

_CURRENCY = r"[$€£¥]"
_SPACES = " \u00a0\u202f"


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}{_SPACES}'\u2019]\d{{3}})+"
    return re.compile(
        rf"(?:{_CURRENCY}\s?(?=[-\u2212]))?(?P<sign>[-+\u2212]?)(?:{_CURRENCY}\s?)?"
        rf"(?=[{decimal}]?\d)(?P<whole>{grouped}|\d*)(?:[{decimal}](?P<fraction>\d*))?"
        rf"(?P<exponent>[eE][-+]?\d+)?(?:\s?(?:{_CURRENCY}|%))?"
    )


_NUMBERS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_DEBIT = re.compile(r"\(([^()-]+)\)|([^()-]+[.,]\d+)-")  # as accounts write negatives
_INFINITY = re.compile(r"[-+]?inf(inity)?", re.IGNORECASE)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_DAYS: tuple[str, ...] = (
    "%Y/%m/%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%Y",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%d/%m/%y",
)
_DAYS += ("%m/%d/%y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y")
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_DATE_SHAPE = re.compile(r"\w+[-/. ]\w+[-/., ]+\d\d")


def number(text: str, decimal: str) -> float | None:
    """The number that `text` spells, without its currency or percent sign."""
    if found := _NUMBERS[decimal].fullmatch(text):
        sign, whole, fraction, exponent = found.groups("")
        digits = whole if whole.isdigit() else re.sub(r"\D", "", whole)
        value = float(f"0{digits}.{fraction}{exponent}")
        return value if sign in ("", "+") else -value
    if found := _DEBIT.fullmatch(text):
        return number(f"-{found[1] or found[2]}", decimal)
    return float(text) if _INFINITY.fullmatch(text) else None


def is_number(text: str) -> bool:
    return number(text, ".") is not None or number(text, ",") is not None


def is_long_integer(text: str) -> bool:
    return len(text) > 15 and text.lstrip("-+").isdecimal() and abs(float(text)) >= 2**53


def decimal_marks(columns: Iterable[Iterable[str]]) -> set[str]:
    """The marks that some column of numbers can only be using."""
    marks = set()
    for column in columns:
        fits = [mark for mark in ".," if all(number(text, mark) is not None for text in column)]
        if len(fits) == 1:
            marks.add(fits[0])
    return marks


def date_readings(texts: Sequence[str], form: str | None) -> dict[str, list[datetime]]:
    """Each distinct way to read all of `texts` as dates, by its format."""
    forms = [form] if form else []
    if _ISO_DATE.match(texts[0]):
        forms.append("ISO")
    elif not form and _DATE_SHAPE.match(texts[0]):
        forms += [day + time for day in _DAYS for time in _TIMES if bool(time) == (":" in texts[0])]
    readings: dict[str, list[datetime]] = {}
    for candidate in forms:
        try:
            dates = [
                datetime.fromisoformat(t) if candidate == "ISO" else datetime.strptime(t, candidate)
                for t in texts
            ]
        except (ValueError, re.error):
            continue
        if candidate == form:
            return {form: dates}
        if dates not in readings.values():
            readings[candidate] = dates
    return readings

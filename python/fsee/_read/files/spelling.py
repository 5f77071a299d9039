"""Parses numbers, times and dates as people and spreadsheets write them."""

import re
from collections.abc import Sequence
from datetime import datetime
from itertools import islice, zip_longest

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
_DEBIT = re.compile(r"\(([^()-]+)\)|([^()-]+[.,]\d+)-")  # accounting negatives: (1.50) or 1.50-
_INFINITY = re.compile(r"[-+]?inf(inity)?", re.IGNORECASE)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_DAYS: tuple[str, ...] = ("%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y")
_DAYS += ("%d/%m/%y", "%m/%d/%y")
_DAYS += ("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y")
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_MONTHS = ("%Y-%m", "%Y/%m", "%m/%Y", "%m-%Y", "%b %Y", "%B %Y", "%b-%Y", "%Y-%b", "%YM%m", "%b-%y")
_MONTH_SHAPE = re.compile(r"\w+[-/ M]\w+")
_CLOCK = re.compile(
    r"(?:(-?\d{1,9}) days?,? \+?)?(\d{1,9}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?"
    r"(?: ?([aApP])\.?[mM]\.?)?"
)
_ISO_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T(?=\d)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?")
_QUARTER = re.compile(r"(\d{4})[- ]?Q([1-4])")
_NANOSECONDS = re.compile(r":\d\d[.,]\d{6}(\d{1,3})")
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


def decimal_mark(rows: Sequence[Sequence[str]], blanks: frozenset[str]) -> str | None:
    """The decimal mark, "." or ",", that the columns imply; None if they imply neither or both."""
    columns = islice(zip_longest(*rows[:500], fillvalue=""), 1000)
    marks, any_comma = set(), any("," in "".join(row[:1000]) for row in rows[:500])
    for column in (set(column) - blanks for column in columns):
        if any(not text.isdecimal() for text in column):
            fits = [m for m in ".," if all(number(text, m) is not None for text in column)]
            marks |= set(fits) if len(fits) == 1 else set()
        if marks and not any_comma:
            break
    return marks.pop() if len(marks) == 1 else None


def seconds(text: str) -> float | None:
    """The seconds in a time such as 9:30 PM, or a duration such as 2 days 04:00:00 or PT90S."""
    if found := _ISO_DURATION.fullmatch(text):
        sign, *parts = found.groups("0")
        total = sum(
            float(part) * unit for part, unit in zip(parts, (86_400, 3600, 60, 1), strict=True)
        )
        return -total if sign == "-" else total
    if not (found := _CLOCK.fullmatch(text)):
        return None
    days, hours, minutes, rest, half = found.groups("0")
    hour = int(hours) if half == "0" else int(hours) % 12 + 12 * (half.lower() == "p")
    return ((int(days) * 24 + hour) * 60 + int(minutes)) * 60 + float(rest)


def nanoseconds(text: str) -> int:
    """Digits 7 to 9 of a timestamp's fractional seconds, as nanoseconds. `datetime` drops them."""
    return int(found[1].ljust(3, "0")) if (found := _NANOSECONDS.search(text)) else 0


def date_readings(texts: Sequence[str], form: str | None) -> dict[str, list[datetime]]:
    """Each distinct way to read all of `texts` as dates, by its format."""
    if _QUARTER.fullmatch(texts[0]) and all(found := [_QUARTER.fullmatch(t) for t in texts]):
        return {"quarters": [datetime(int(q[1]) or 1, 3 * int(q[2]) - 2, 1) for q in found if q]}
    forms = [form] if form else []
    if _ISO_DATE.match(texts[0]):
        forms.append("ISO")
    elif not form and _DATE_SHAPE.match(texts[0]):
        forms += [day + time for day in _DAYS for time in _TIMES if bool(time) == (":" in texts[0])]
    elif not form and _MONTH_SHAPE.fullmatch(texts[0]):
        forms += _MONTHS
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

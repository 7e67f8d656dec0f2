"""A column of dates, however a spreadsheet spelled them. An ambiguous one is never guessed."""

import re
import unicodedata
from datetime import date, datetime
from functools import lru_cache

from dateutil import parser

from foldlab.data.tables import Row, Table
from foldlab.errors import FoldlabError

ORDERS = ("dmy", "mdy", "ymd")
_NUMBERS = re.compile(r"(\d{1,4})[-/. ]+(\d{1,2})[-/. ]+(\d{1,4})\.?(?:[ T,]+\d{1,2}[:.]\d\d.*)?")
_YEARS = range(1900, 2100)
_LONGEST = 60
_REMEDY = (
    "Write dates as 2015-03-31, or state their order with date_order (--date-order): "
    "dmy, mdy or ymd."
)


def read_dates(table: Table, rows: list[Row], column: int, order: str | None = None) -> list[date]:
    """Each row's date. Without `order`, the one order of day and month that fits them all."""
    if order not in (None, *ORDERS):
        raise FoldlabError(f"The order of a date is dmy, mdy or ymd, not {order!r}.")
    fitting = [order] if order else list(ORDERS)
    settled_by = f"the order {order}"
    for row in rows:
        readings = _readings(row[column])
        if not readings:
            raise table.error(row, _why_unreadable(row[column]))
        still = [each for each in fitting if each in readings]
        if not still:
            raise table.error(row, f"the date {row[column]!r} does not fit {settled_by}. {_REMEDY}")
        if still != fitting:
            fitting, settled_by = still, f"the order of {row[column]!r} in row {row.number}"
    dates = []
    for row in rows:
        first, *others = sorted({_readings(row[column])[each] for each in fitting})
        if others:
            problem = f"the date {row[column]!r} could be {first:%d %B %Y} or {others[0]:%d %B %Y}."
            raise table.error(row, f"{problem} {_REMEDY}")
        dates.append(first)
    return dates


@lru_cache(maxsize=20_000)
def _readings(cell: str) -> dict[str, date]:
    """What the cell means under each order in which it is a date."""
    if len(cell) > _LONGEST:
        return {}
    text = unicodedata.normalize("NFKC", cell).lstrip("'")
    numbers = _NUMBERS.fullmatch(text)
    if numbers and len(numbers[1]) <= 2:
        found = {order: _from_numbers(numbers.groups(), order) for order in ORDERS}
    else:
        found = dict.fromkeys(
            ORDERS, _from_numbers(numbers.groups(), "ymd") if numbers else _from_words(text)
        )
    return {order: day for order, day in found.items() if day and day.year in _YEARS}


def _from_numbers(numbers: tuple[str, ...], order: str) -> date | None:
    part = dict(zip(order, numbers, strict=True))
    year = "%y" if len(part["y"]) == 2 else "%Y"
    try:
        return datetime.strptime("{y} {m} {d}".format(**part), f"{year} %m %d").date()
    except ValueError:
        return None


def _from_words(text: str) -> date | None:
    """A missing day or month is the first. A missing year becomes 4, which is refused."""
    if not re.search(r"[a-zA-Z]{3}|^\d{4}(\d{4})?(\D|$)|\D\d{4}$", text):
        return None
    try:
        return parser.parse(text, default=datetime(4, 1, 1), ignoretz=True).date()
    except (ValueError, ArithmeticError):
        return None


def _why_unreadable(cell: str) -> str:
    if not cell:
        return "the date is empty. Fill it in, or delete the row."
    if re.fullmatch(r"\d{5}([.,]\d+)?", cell):
        return f"{cell!r} looks like a spreadsheet's day number. Format the column as dates."
    return f"{cell[:_LONGEST]!r} is not a date with a year. Write dates as 2015-03-31."

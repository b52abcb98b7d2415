"""Standings as CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Sequence

from engines import Json


def spreadsheet(rows: Sequence[Json], columns: Sequence[str] = ()) -> bytes:
    """By default with all the first row's columns. The byte-order mark says that it is UTF-8."""
    columns = columns or list(rows[0] if rows else ["rank", "bot", "owner"])
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(columns)
    writer.writerows([_cell(row[name]) for name in columns] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    """Marks as text what would run as a formula. In some countries a semicolon starts a cell too.

    >>> _cell("=1+1"), _cell("a; @b"), _cell("a-b"), _cell(-3)
    ("'=1+1", "a;' @b", 'a-b', -3)
    """
    return re.sub(r"(?:^|(?<=[;\r\n]))(?=[\s\"]*[=+@-])", "'", value) if isinstance(value, str) else value

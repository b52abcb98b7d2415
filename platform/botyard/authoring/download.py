"""A site's export, taken up again wherever it breaks off."""

import sys
import time
from collections.abc import Iterator
from dataclasses import asdict
from http.client import HTTPException
from urllib.parse import urlencode

import orjson

from arena.export.lines import END
from arena.export.selection import Selection
from botyard.authoring.site import Site, Unavailable
from botyard.errors import CommandError
from engines import Json

PAUSES = (0, 1, 2, 4, 8, 15, 30, 30, 30, 30)
"""Seconds before each further try. A record that arrives starts them afresh."""


def site_records(site: Site, wanted: Selection) -> Iterator[Json]:
    query = {name: value for name, value in asdict(wanted).items() if value is not None} | {"end": "true"}
    pauses, reached = iter(PAUSES), False
    while True:
        try:
            with site.open(f"export?{urlencode(query)}") as response:
                reached = True
                for line in response:
                    if line == END:
                        return
                    if line.endswith(b"\n"):
                        record = _record(site, line)
                        yield record
                        query["after"], pauses = record["id"], iter(PAUSES)
            problem = "The export broke off."
        except (OSError, HTTPException):
            problem = "The export broke off."
        except Unavailable as error:
            if not (reached or error.answered):  # More likely a wrong address than an outage.
                raise
            problem = str(error)
        if (pause := next(pauses, None)) is None:
            raise CommandError(f"{problem} To go on later, add --after {query['after']}.")
        if pause:
            print(f"{problem} Trying again in {pause} s.", file=sys.stderr)
            time.sleep(pause)


def _record(site: Site, line: bytes) -> Json:
    try:
        record: Json = orjson.loads(line)
        int(record["id"])
    except (ValueError, TypeError, KeyError):
        raise site.stranger() from None
    return record

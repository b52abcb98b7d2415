"""Fetches match records from a site: one by its address, or an export that resumes after a break."""

import re
import sys
import time
from collections.abc import Iterator
from dataclasses import asdict

import httpx
import orjson

from arena.export.lines import END
from arena.export.selection import Selection
from botyard.authoring.records import checked
from botyard.authoring.site import Site, Unavailable
from botyard.errors import CommandError, UsageError
from engines import Json

PAUSES = (0, 1, 2, 4, 8, 15, 30, 30, 30, 30)
"""Seconds to wait before each further try. The list starts again whenever a record arrives."""


def fetch_record(url: str, token: str | None = None) -> Json:
    """From the address of a match's page, or of its API route."""
    site, found = Site.to_read(url, token), re.search(r"/matches/([0-9]+)", url)
    if not found:
        raise UsageError(f"{url} is not a match's address, which looks like {site.url}/matches/12/.")
    return checked(site.call(f"matches/{found[1]}"), f"Match {found[1]}")


def site_records(site: Site, wanted: Selection) -> Iterator[Json]:
    query = {name: value for name, value in asdict(wanted).items() if value is not None} | {"end": "true"}
    pauses, reached = iter(PAUSES), False
    while True:
        try:
            with site.open("export", params=query) as response:
                reached = True
                for line in _whole_lines(response):
                    if line == END:
                        return
                    record = _record(site, line)
                    yield record
                    query["after"], pauses = record["id"], iter(PAUSES)
            problem = "The export broke off."
        except httpx.HTTPError:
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


def _whole_lines(response: httpx.Response) -> Iterator[bytes]:
    """httpx's `iter_lines` would also give a line that was cut off, and split one at U+2028 in a name."""
    unfinished = b""
    for chunk in response.iter_bytes():
        *lines, unfinished = (unfinished + chunk).split(b"\n")
        yield from (line + b"\n" for line in lines)


def _record(site: Site, line: bytes) -> Json:
    try:
        record: Json = orjson.loads(line)
        int(record["id"])
    except (ValueError, TypeError, KeyError):
        raise site.not_botyard() from None
    return record

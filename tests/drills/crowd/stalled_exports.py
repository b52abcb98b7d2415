"""Readers take every place for an export, and then stop reading."""

import http.client
import time
from contextlib import ExitStack

from tests.drills.crowd import web_server as web
from tests.drills.crowd.core_waits import CoreWaits
from tests.drills.crowd.frame import Figure
from tests.raw_clients import answer, connect, head, is_dropped
from tests.stack import wait_for

AT_ONCE = 2
"""Exports for each web process, as docs/api.md says."""
MATCHES = 400
STORE = f"from tests.export.measure_memory import store_matches; store_matches({MATCHES})"


def looks_whole(response):
    try:
        response.read()
    except (http.client.IncompleteRead, ConnectionResetError):
        return False
    return True


def run(drill):
    site, patience = web.web_site(drill), web.stall_seconds(drill)
    site.python(STORE)
    places, readers = AT_ONCE * len(web.processes(site)), []
    with ExitStack() as stack:
        waits, began = CoreWaits(drill, web.processes(site)), time.monotonic()
        while len(readers) < places:  # Any web process may answer, and one that is full refuses.
            assert time.monotonic() < began + patience, "gave up trying to take every place"
            # HTTP/1.0 has no mark for the end of a stream, so only a reset can show that it was cut off.
            client = connect(site, head("/api/v1/export", version="1.0" if len(readers) % 2 else "1.1"))
            with client:
                response = stack.enter_context(answer(client))
            if response.status == 200:
                readers.append(response)
            else:
                response.close()
        full = time.monotonic()
        yield Figure("further exports refused", site.get("/api/v1/export?limit=1")[0] == 429, least=1)
        slowest = web.time_pages(drill, site)
        yield Figure(f"the slowest page beside {places} stalled exports", slowest, "s", most=1)
        # A reader's time starts only when the server has filled its buffer.
        latest = patience + web.LATE_BY_SECONDS + waits.seconds()
        wait_for(lambda: site.get("/api/v1/export?limit=1")[0] == 200, "a place", timeout=2 * patience)
        yield Figure("a place was free after", time.monotonic() - began, "s", least=patience, most=latest)
        wait_for(lambda: all(map(is_dropped, readers)), "the readers to be dropped", timeout=2 * patience)
        yield Figure("the last reader was dropped after", time.monotonic() - full, "s", most=latest)
        yield Figure("cut-off exports that look whole", sum(map(looks_whole, readers)), most=0)
    _, whole = site.get("/api/v1/export")
    yield Figure("matches in the next export", len(whole.splitlines()), least=MATCHES, most=MATCHES)

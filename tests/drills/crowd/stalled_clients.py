"""Hundreds of clients stall in every way, while others read pages and one uploads slowly."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import cycle, islice

from arena.intake import MAX_UPLOAD_BYTES
from botyard.hosting.web.limits import THREADS
from tests.drills.crowd import web_server as web
from tests.drills.crowd.core_waits import CoreWaits
from tests.drills.crowd.frame import Figure
from tests.raw_clients import answer, chunk, connect, head, is_dropped, upload_form, upload_head

CLIENTS = 500
# What each kind sends at first, and then every second.
KINDS = {
    "silent": (b"", b""),
    "half-sent headers": (head("/")[:-10], b""),
    "dripped headers": (head("/")[:-2] + b"X-Slow: ", b"a"),
    "stalled body": (head("/submit/", "POST", Content_Length=10**6) + bytes(100_000), b""),
    "dripped body": (head("/submit/", "POST", Content_Length=10**6), b"a"),
    "dripped chunks": (head("/submit/", "POST", Transfer_Encoding="chunked"), chunk(b"a")),
    "idle keep-alive": (head("/healthz"), b""),
    "never reads": (head("/static/ninja/swagger-ui-bundle.js"), b""),
}


def upload_slowly(site, token, body, seconds):
    """The status of an upload that is spread evenly over that time."""
    pieces = range(0, len(body), 2**16)
    with connect(site, upload_head(token, Content_Length=len(body))) as client:
        began = time.monotonic()
        for number, start in enumerate(pieces):
            time.sleep(max(0, began + seconds * number / len(pieces) - time.monotonic()))
            client.sendall(body[start : start + 2**16])
        return answer(client).status


def run(drill):
    site, patience = web.web_site(drill), web.stall_seconds(drill)
    token, body = web.token(site), upload_form("slow", MAX_UPLOAD_BYTES - 500)
    memory, files = web.memory_mib(site), web.open_files(site)
    with ExitStack() as stack, ThreadPoolExecutor(4) as others:
        upload = others.submit(upload_slowly, site, token, body, 1.5 * patience)
        waits = CoreWaits(drill, web.processes(site))
        stalled = {
            stack.enter_context(connect(site, first)): (time.monotonic(), drip)
            for first, drip in islice(cycle(KINDS.values()), CLIENTS)
        }
        first_pages, later_pages, lifetimes = web.time_pages(drill, site), [], []
        began_late_by = waits.seconds()  # A client's time starts only when the server gets to it.
        beside = sum(not is_dropped(client) for client in stalled)
        memory, files = web.memory_mib(site) - memory, web.open_files(site) - files
        connections = web.database_connections(site)

        give_up, next_drip = time.monotonic() + 2 * patience, 0
        while stalled and (now := time.monotonic()) < give_up:
            lifetimes += [now - stalled.pop(client)[0] for client in list(stalled) if is_dropped(client)]
            if now > next_drip:
                next_drip = now + 1
                for client, (_, drip) in stalled.items():
                    with suppress(ConnectionError):
                        client.sendall(drip)
                later_pages.append(others.submit(web.time_pages, drill, site))
            time.sleep(0.1)

    yield Figure("clients stalled at once", beside, least=CLIENTS)
    page_times = [first_pages, *(each.result() for each in later_pages)]
    yield Figure("the slowest page beside them", max(page_times), "s", most=1)
    yield Figure("clients dropped", len(lifetimes), least=CLIENTS)
    yield Figure("the first was dropped after", min(lifetimes, default=0), "s", least=patience - 1)
    latest = patience + web.LATE_BY_SECONDS + began_late_by
    yield Figure("the last was dropped after", max(lifetimes, default=0), "s", most=latest)
    yield Figure(f"20 MiB uploads that arrived over {1.5 * patience:g} s", upload.result() == 201, least=1)
    yield Figure("more memory", memory, "MiB", most=100)
    yield Figure("more open files", files, most=2 * CLIENTS)
    yield Figure("database connections", connections, most=THREADS * len(web.processes(site)) + 4)

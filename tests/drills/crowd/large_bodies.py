"""Clients send more than a request may hold, and many stall near the end of a large upload."""

import select
import time
from contextlib import ExitStack

from botyard.hosting.web.limits import BODY_BYTES, DISK_BYTES
from botyard.hosting.web.spools import GIVES_WAY_AFTER_SECONDS
from tests.drills.crowd import web_server as web
from tests.drills.crowd.frame import Figure
from tests.raw_clients import answer, chunk, connect, head, upload_form, upload_head

MIB = 2**20


def oversized(site):
    began = time.monotonic()
    with connect(site, head("/submit/", "POST", Content_Length=10**12)) as client:
        refused = answer(client).status == 413
    yield Figure("a declared terabyte was refused after", time.monotonic() - began, "s", most=1)

    memory, disk = web.memory_mib(site), 0
    with connect(site, head("/submit/", "POST", Transfer_Encoding="chunked")) as client:
        for _ in range(100):
            client.sendall(chunk(bytes(MIB)))
            disk = max(disk, web.temporary_mib(site))
        memory = web.memory_mib(site) - memory
        refused += bool(select.select([client], [], [], 5)[0]) and answer(client).status == 413
    yield Figure("oversized bodies refused with 413", refused, least=2)
    yield Figure("temporary disk for 100 MiB in chunks", disk, "MiB", least=1, most=BODY_BYTES / MIB)
    yield Figure("more memory for it", memory, "MiB", most=10)


def hoarded(site):
    """Together they send a quarter more than all the web processes may keep."""
    sent = head("/submit/", "POST", Content_Length=BODY_BYTES) + bytes(BODY_BYTES - 1)
    clients = int(1.25 * DISK_BYTES * len(web.processes(site)) / BODY_BYTES)
    body, memory, disk = upload_form("prompt", 19 * MIB), web.memory_mib(site), 0
    with ExitStack() as stack:
        for _ in range(clients):
            stack.enter_context(connect(site, sent))
            disk = max(disk, web.temporary_mib(site))
        yield Figure(f"a process's disk for {clients} stalled uploads", disk, "MiB", most=DISK_BYTES / MIB)
        yield Figure("more memory for them", web.memory_mib(site) - memory, "MiB", most=30)
        time.sleep(GIVES_WAY_AFTER_SECONDS)
        with connect(site, upload_head(web.token(site), Content_Length=len(body)) + body) as client:
            yield Figure("19 MiB uploads that arrived beside them", answer(client).status == 201, least=1)


def run(drill):
    site = web.web_site(drill)
    yield from oversized(site)
    if not drill.short:
        yield from hoarded(site)

"""The web server, as clients meet it. The crowd drill checks its deadlines."""

import http.client
import json
import signal
import sys
import time
from contextlib import ExitStack, suppress
from hashlib import sha256
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import psutil
import psycopg
import pytest

from botyard.errors import CommandError
from botyard.hosting.postgres.cluster import Cluster
from botyard.hosting.web import limits, server
from botyard.hosting.web.spools import GIVES_WAY_AFTER_SECONDS, Disk, NoRoom
from tests.raw_clients import answer, chunk, connect, form_with, head, is_dropped, upload_form, upload_head
from tests.stack import MANAGE, PATIENCE_SECONDS, Stack, wait_for
from tests.wiring.sites import rested_data, serving

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
FILES = 300
"""The site's hard limit on open files, which leaves room for 50 connections in each process."""
OLD_DOWNLOAD_BYTES = limits.BODY_BYTES + 1
NOTE_OLD_DOWNLOAD = """
INSERT INTO submissions_olddownload (source_id, digest, size)
SELECT source_id, %s, %s FROM submissions_submission LIMIT 1
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    command = ("sh", "-c", f'ulimit -n {FILES} && exec "$@"', "sh", *MANAGE)
    site = Stack(rested_data(tmp_path_factory.mktemp("web") / "data"), command=command)
    with Cluster(site.data).running():
        site.token = site.run("token", "ada", "--create").stdout.strip()
        with psycopg.connect(**Cluster(site.data).address()) as database:
            digest = sha256(bytes(OLD_DOWNLOAD_BYTES)).digest()
            database.execute(NOTE_OLD_DOWNLOAD, [digest, OLD_DOWNLOAD_BYTES])
        with serving(site) as site.process:
            yield site


def memory(site):
    return sum(process.memory_info().rss for process in site.processes())


def test_the_web_processes_share_one_shelf_of_pages(site):
    def shelves(process):
        rows = map(str.split, Path(f"/proc/{process.pid}/maps").read_text().splitlines())
        return {inode for _, access, _, _, inode, *name in rows if access == "rw-s" and "/dev/zero" in name}

    found = [shelves(process) for process in site.processes()]
    assert len(found[0]) == 1
    assert found == [found[0]] * len(found)


def test_an_upload_is_timed_by_its_last_byte_even_while_every_thread_is_busy(site):
    with ExitStack() as stack, psycopg.connect(**Cluster(site.data).address()) as database:
        database.execute("LOCK TABLE accounts_user")
        for _ in range(3 * limits.THREADS * len(site.processes())):
            stack.enter_context(connect(site, head("/owners/ada/")))
        body = upload_form("timed", 2**21)
        client = stack.enter_context(connect(site, upload_head(site.token, Content_Length=len(body))))
        client.sendall(body[:-1])
        time.sleep(0.3)
        last_byte = time.time()
        client.sendall(body[-1:])
        time.sleep(2)
        released = time.time()
        database.commit()
        query = "SELECT received_at FROM submissions_submission WHERE id = %s"
        (received,) = database.execute(query, [json.load(answer(client))["id"]]).fetchone()
    assert last_byte <= received.timestamp() < released


def test_an_upload_may_come_in_chunks_after_asking_to_continue(site):
    body = upload_form("chunked", 200_000)
    with connect(site, upload_head(site.token, Transfer_Encoding="chunked", Expect="100-continue")) as client:
        assert client.recv(100).startswith(b"HTTP/1.1 100 ")
        client.sendall(chunk(body[:1000]) + chunk(body[1000:]) + chunk(b""))
        assert answer(client).status == 201


@pytest.mark.parametrize(("path", "kind"), [("/submit/", "text/html"), ("/api/v1/submissions", "json")])
def test_a_client_that_sends_too_much_before_it_reads_still_learns_the_limit(site, path, kind):
    size = 2 * limits.BODY_BYTES
    with connect(site, head(path, "POST", Content_Length=size, Connection="close") + bytes(size)) as client:
        response = answer(client)
        assert (response.status, kind in response.headers["Content-Type"]) == (413, True)
        assert b"over 20 MiB" in response.read()


def test_a_download_that_0_1_0_stored_is_taken_back_though_it_is_past_the_usual_limit(site):
    for last_byte, status in ((b"!", 400), (b"\0", 201)):
        body = form_with(bytes(OLD_DOWNLOAD_BYTES - 1) + last_byte, name="old")
        with connect(site, upload_head(site.token, Content_Length=len(body)) + body) as client:
            assert answer(client).status == status


def test_readers_who_stall_in_a_large_download_do_not_keep_it_in_memory(site):
    body, readers = upload_form("large", 2 * 2**20), 24
    with connect(site, upload_head(site.token, Content_Length=len(body)) + body) as client:
        path = f"/api/v1/submissions/{json.load(answer(client))['id']}/source"
    with ExitStack() as stack:
        # The first round grows the buffer of each thread's database connection, which stays that size.
        for _ in range(2):
            before = memory(site)
            for _ in range(readers):
                client = stack.enter_context(connect(site, head(path, Authorization=f"Bearer {site.token}")))
                response = stack.enter_context(answer(client))
        assert memory(site) - before < readers * len(body) / 2
        assert len(response.read()) == int(response.headers["Content-Length"]) > 2 * 2**20


def test_with_too_few_files_the_longest_stalled_clients_give_way(site):
    stalled = head("/submit/", "POST", Content_Length=10**6) + bytes(2 * limits.BLOCK_BYTES)
    with ExitStack() as stack:
        clients = [stack.enter_context(connect(site, stalled)) for _ in range(FILES * len(site.processes()))]
        assert site.get("/")[0] == 200
        assert is_dropped(clients[0])
        assert not is_dropped(clients[-1])


def test_one_connection_serves_every_kind_of_response_in_turn(site):
    client = http.client.HTTPConnection(site.url.removeprefix("http://"), timeout=PATIENCE_SECONDS)

    def ask(method, path, **headers):
        client.request(method, path, headers=headers)
        response = client.getresponse()
        assert not response.will_close
        return response.status, len(response.read()), response.headers

    status, size, headers = ask("GET", script := "/static/ninja/swagger-ui-bundle.js")
    assert (status, size) == (200, int(headers["Content-Length"]))
    assert ask("GET", script, **{"If-None-Match": headers["ETag"]})[:2] == (304, 0)
    assert ask("GET", script, Range="bytes=0-9")[:2] == (206, 10)
    assert ask("HEAD", script)[:2] == ask("HEAD", "/")[:2] == (200, 0)
    assert ask("GET", "/login/")[2]["Set-Cookie"].startswith("csrftoken=")
    assert ask("GET", "/api/v1/export?end=true")[:2] == (200, len('{"end":true}\n'))
    assert ask("GET", "/owners/%FF%C3%A9/")[0] == 404
    client.close()


@pytest.mark.parametrize(
    "sent",
    [
        b"\x16\x03\x01 not HTTP\r\n\r\n",
        head("/")[:-2] + b"X-Endless: " + b"a" * limits.HEADER_BYTES,
        head("/submit/", "POST", Content_Length="-1"),
        head("/submit/", "POST", Transfer_Encoding="chunked") + b"not a size\r\n",
    ],
    ids=["TLS", "endless header", "negative length", "broken chunk"],
)
def test_a_malformed_request_gets_400(site, sent):
    with connect(site, sent) as client:
        assert answer(client).status == 400


def test_a_client_cannot_pile_up_requests_ahead_of_their_answers(site):
    with connect(site) as client, suppress(ConnectionError):
        client.sendall(head("/healthz") * 200_000)
        pytest.fail("The server took 8 MB of requests whose answers nobody read.")


def test_only_the_real_header_says_that_a_local_proxy_spoke_https(site):
    def origin_is_refused(header):
        sent = head("/login/", "POST", Origin="https://localhost", X_CSRFToken="x" * 32, Content_Length=0)
        with connect(site, sent[:-2] + b"Cookie: csrftoken=%s\r\n%s\r\n\r\n" % (b"x" * 32, header)) as client:
            return answer(client).status == 403

    assert not origin_is_refused(b"X-Forwarded-Proto: https")
    assert origin_is_refused(b"X_Forwarded_Proto: https")


def test_a_web_process_that_is_killed_is_replaced(site):
    (victim, *_) = before = site.processes()
    victim.kill()
    wait_for(lambda: len(now := site.processes()) == len(before) and victim not in now)
    assert site.get("/healthz")[0] == 200


@pytest.mark.parametrize(("how", "view_seconds"), [(signal.SIGTERM, 4), (signal.SIGINT, 0)])
def test_it_stops_quietly_beside_stalled_clients_and_finishes_what_it_can(site, how, view_seconds):
    second, body = Stack(site.data), upload_form(how.name)
    second.log = site.log.with_name("second.log")
    with (
        serving(second) as web,
        connect(second, head("/submit/", "POST", Content_Length=10)),
        connect(second, head("/static/ninja/swagger-ui-bundle.js")) as reader,
        connect(second, upload_head(site.token, Content_Length=len(body), Expect="100-continue")) as uploader,
    ):
        assert reader.recv(1) + uploader.recv(100)[:12] == b"HHTTP/1.1 100"
        processes = psutil.Process(web.pid).children()
        with psycopg.connect(**Cluster(site.data).address()) as database:
            database.execute("LOCK TABLE accounts_user")
            web.send_signal(how)
            time.sleep(0.3)
            uploader.sendall(body)
            time.sleep(view_seconds)
        assert answer(uploader).status == 201
        assert web.wait(PATIENCE_SECONDS) == 0
        assert not any(process.is_running() for process in processes)
    assert second.output() == ""


def test_when_the_disk_allowance_runs_out_only_a_stalled_client_loses_its_share():
    disk, dropped, half = Disk(4 * limits.BLOCK_BYTES), [], bytes(2 * limits.BLOCK_BYTES)

    def spool(seconds):
        client = SimpleNamespace(seconds_stalled=lambda: seconds, drop=lambda: dropped.append(seconds))
        return disk.spool(client)

    with spool(0.1) as steady, spool(GIVES_WAY_AFTER_SECONDS) as stalled, spool(0) as third, spool(0) as last:
        for each in (steady, stalled, third):
            each.write(half)
        last.write(b"A small body stays in memory.")
        with pytest.raises(NoRoom):
            last.write(half)
    with spool(0) as alone:
        alone.write(2 * half)
    assert dropped == [GIVES_WAY_AFTER_SECONDS]


def test_a_server_that_cannot_start_says_why_in_one_line(monkeypatch):
    monkeypatch.setattr(server, "_Arbiter", Mock(side_effect=RuntimeError("/tmp doesn't exist.")))
    with pytest.raises(CommandError, match="The web server cannot start: /tmp doesn't exist"):
        server.Server(descriptor=0, body_bytes=limits.BODY_BYTES).run()

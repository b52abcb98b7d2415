"""The commands' HTTP client: redirects, proxies, certificates and time-outs."""

import json
import os
import socket
import ssl
import subprocess
import sys
from itertools import islice

import pytest

from arena.export.selection import Selection
from botyard.authoring import site
from botyard.authoring.download import site_records
from botyard.authoring.site import Site, Unavailable
from tests.local.servers import answering
from tests.programs import needs

FINE = (200, b'{"fine": true}')


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


def test_a_call_without_a_token_follows_a_redirect():
    with answering(FINE) as (other, _), answering((301, b"", ("Location", other))) as (url, _):
        assert Site(url).call("games") == {"fine": True}


def test_a_proxy_is_used_except_for_this_machine_and_the_hosts_in_no_proxy(monkeypatch):
    with answering(FINE) as (proxy, relayed), answering(FINE) as (url, asked):
        monkeypatch.setenv("http_proxy", proxy.removeprefix("http://"))
        monkeypatch.setenv("all_proxy", proxy.replace("http", "socks5"))
        alias = url.replace("127.0.0.1", "127.1")  # The same server, by a name that is not exempt.
        Site(alias).call("relayed")
        Site(url).call("local")
        monkeypatch.setenv("no_proxy", "fe80::/10,127.1")
        Site(alias).call("exempt")
    assert (relayed, asked) == ([f"{alias}/api/v1/relayed"], ["/api/v1/local", "/api/v1/exempt"])


@needs("openssl")
def test_a_certificate_is_checked_against_those_that_the_system_trusts(tmp_path, monkeypatch):
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out site.pem"
    names = "-subj /CN=site -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split(), *names.split()], cwd=tmp_path, check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "site.pem", tmp_path / "key.pem")
    with answering(FINE, tls=tls) as (url, _):
        with pytest.raises(Unavailable, match="certificate verify failed"):
            Site(url).call("games")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "site.pem"))
        assert Site(url).call("games") == {"fine": True}


def test_a_site_that_never_answers_is_given_up(monkeypatch):
    monkeypatch.setattr(site, "PATIENCE_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(Unavailable, match=f"Cannot reach {url}: timed out."):
            Site(url).call("games")


def test_an_export_cut_short_of_its_stated_length_resumes_with_its_text_whole():
    first = {"id": 4, "name": "one\N{LINE SEPARATOR}line"}
    cut = (200, json.dumps(first, ensure_ascii=False).encode() + b'\n{"id":5}', ("Content-Length", "999"))
    with answering(cut, (200, b'{"id":9}\n{"end":true}\n')) as (url, asked):
        assert list(islice(site_records(Site(url), Selection()), 3)) == [first, {"id": 9}]
    assert "after=4" in asked[1]


def test_commands_that_may_need_no_site_do_not_import_the_client():
    modules = ", ".join(f"botyard.commands.{name}" for name in ("play", "compare", "export", "reproduce"))
    script = f"import sys, {modules}; print('httpx' in sys.modules)"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment) == b"False\n"

"""docs/running-a-site.md is complete, and the files that it shows work."""

import http.client
import io
import json
import os
import re
import shlex
import socket
import ssl
import subprocess
import sys
import zipfile
from contextlib import closing
from http.cookies import SimpleCookie
from random import Random
from urllib.parse import urlencode, urlsplit

import pytest
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from arena.intake import MAX_UPLOAD_BYTES
from arena.runner.toolchains.toolchain import locate
from botyard.hosting.backups.archive import checked_manifest
from tests.cast import GAME, PASSWORD
from tests.programs import needs
from tests.releases.test_releases import RELEASES
from tests.stack import ROOT, Stack, wait_for

PAGE = (ROOT / "docs/running-a-site.md").read_text()
FILES = dict(re.findall(r"```\w+\n# /etc/(?:\S+/)?(\S+)\n(.*?)```", PAGE, re.DOTALL))
HOST = "bots.example.org"  # Only ever in headers: every connection goes to loopback.
FACTS = json.loads((RELEASES[-1] / "facts.json").read_text())
STAFF = {"Authorization": f"Bearer {FACTS['token']}"}


def test_the_manual_lists_exactly_the_variables_that_the_source_reads():
    folders = ("platform", "arena", "bots", "engines")
    sources = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    read = {name for path in sources for name in re.findall(r"""["'](BOTYARD_\w+)["']""", path.read_text())}
    for_hosts_and_authors = PAGE + (ROOT / "docs/commands.md").read_text()
    assert set(re.findall(r"^\| `(BOTYARD_\w+)`", for_hosts_and_authors, re.MULTILINE)) == read


@needs("systemd-analyze")
def test_systemd_finds_nothing_wrong_with_the_units(tmp_path):
    units = [tmp_path / name for name in FILES if name.endswith((".service", ".timer"))]
    for unit in units:
        unit.write_text(FILES[unit.name].replace("/usr/bin/python3", sys.executable))
    ran = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True)
    assert (len(units), ran.returncode) == (3, 0), ran.stderr
    assert "botyard" not in ran.stderr  # A misspelt setting is only a warning.


def test_the_units_path_finds_the_compiler_that_rustup_gives_its_user(tmp_path, monkeypatch):
    (rustc := tmp_path / ".cargo/bin/rustc").parent.mkdir(parents=True)
    rustc.touch(0o755)
    home, path = re.search(r"--home-dir (\S+)", PAGE)[1], re.search(r"PATH=(.*)", FILES["botyard.env"])[1]
    monkeypatch.setenv("PATH", path.replace(home, str(tmp_path)))
    assert locate("rustc") == rustc


def command_of(unit, folder):
    """The unit's command line, as systemd would expand it, with this checkout's paths."""
    line = re.search(r"^ExecStart=(.*)", FILES[unit], re.MULTILINE)[1].replace("$$", "$").replace("%%", "%")
    paths = {"/usr/bin/python3": sys.executable, "/srv/botyard": ROOT, "/var/lib/botyard-backups": folder}
    return shlex.split(re.sub("|".join(paths), lambda found: str(paths[found[0]]), line))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A restored site, started by the unit's command line with the page's settings."""
    folder = tmp_path_factory.mktemp("deployment")
    *manage, up = command_of("botyard.service", folder)
    assert up == "up"
    env = dict(line.split("=") for line in FILES["botyard.env"].splitlines())
    stack = Stack(
        folder / "data", "--workers=0", env=env | {"BOTYARD_DATA": f"{folder}/data"}, command=manage
    )
    stack.run("restore", RELEASES[-1] / "site.zip")
    with stack:
        yield stack


@pytest.fixture(scope="module")
def ask(site, tmp_path_factory):
    """Makes a request through nginx, and gives the response with its `body` read."""
    folder = tmp_path_factory.mktemp("nginx")
    certify = (
        f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={HOST} -keyout privkey.pem"
    )
    subprocess.run(["openssl", *certify.split(), "-out", "fullchain.pem"], cwd=folder, check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    servers = (
        FILES["botyard.conf"]
        .replace("listen 80", f"listen unix:{folder}/http")
        .replace("listen 443", f"listen 127.0.0.1:{port}")
        .replace(f"/etc/letsencrypt/live/{HOST}", str(folder))
        .replace("127.0.0.1:8000", urlsplit(site.url).netloc)
    )
    scratch = "".join(f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = "daemon off; master_process off; pid pid; error_log stderr; events {}" + " user root;" * (
        not os.geteuid()
    )
    (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {scratch}\n{servers} }}")
    trust = ssl.create_default_context(cafile=folder / "fullchain.pem")
    trust.check_hostname = False

    def ask(path, body=None, **headers):
        with closing(http.client.HTTPSConnection("127.0.0.1", port, context=trust)) as client:
            client.request("POST" if body else "GET", path, body, {"Host": HOST, **headers})
            response = client.getresponse()
            response.body = response.read()
            return response

    with subprocess.Popen(["nginx", "-e", "stderr", "-p", folder, "-c", "nginx.conf"]) as nginx:
        try:
            wait_for(lambda: (folder / "pid").exists() or nginx.poll(), "nginx to start")
            yield ask
        finally:
            nginx.terminate()


def cookies_of(response):
    return SimpleCookie("; ".join(response.headers.get_all("Set-Cookie")))


@needs("nginx", "openssl")
def test_a_user_logs_in_through_the_proxy_and_another_site_cannot_do_it_for_them(ask):
    secret = cookies_of(ask("/login/"))["csrftoken"].value
    form = urlencode({"username": "staff", "password": PASSWORD, "csrfmiddlewaretoken": secret})
    headers = {"Cookie": f"csrftoken={secret}", "Content-Type": "application/x-www-form-urlencoded"}
    assert ask("/login/", form, Origin="https://elsewhere.example", **headers).status == 403
    session = cookies_of(ask("/login/", form, Origin=f"https://{HOST}", **headers))["sessionid"]
    assert session["secure"]
    page = ask("/status/", Cookie=f"sessionid={session.value}")
    assert page.status == 200
    assert page.headers["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains; preload"


@needs("nginx", "openssl")
def test_the_largest_upload_passes_the_proxy(ask):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as bot:
        bot.writestr("main.py", "pass")
        bot.writestr("weights.bin", Random(1).randbytes(MAX_UPLOAD_BYTES - 500))
    archive.seek(0)
    archive.name = "bot.zip"
    body = encode_multipart(BOUNDARY, {"game": GAME, "name": "large", "file": archive})
    response = ask("/api/v1/submissions", body, **STAFF, **{"Content-Type": MULTIPART_CONTENT})
    assert response.status == 201, response.body


@needs("nginx", "openssl")
def test_an_export_streams_through_the_proxy(ask):
    response = ask("/api/v1/export", **STAFF)
    assert response.headers["Transfer-Encoding"] == "chunked"
    live = ask("/api/v1/export?purpose=live", **STAFF)
    assert len((response.body + live.body).splitlines()) == len(FACTS["matches"])


@needs("nginx", "openssl")
def test_the_metrics_are_those_on_the_page_and_see_the_scheduler(ask):
    text = wait_for(lambda: b"scheduler_up 1" in (body := ask("/metrics", **STAFF).body) and body.decode())
    assert set(re.findall(r"# TYPE (\w+)", text)) == set(
        re.findall(r"^\| `(botyard_\w+)`", PAGE, re.MULTILINE)
    )


def test_the_timers_command_backs_the_running_site_up(site, tmp_path):
    subprocess.run(command_of("botyard-backup.service", tmp_path), env=site.env, check=True)
    (backup,) = tmp_path.glob("???.zip")
    assert checked_manifest(backup).tables["matches_movelog"].rows == len(FACTS["matches"])

"""Postgres, Redis and mail over TLS, against real servers on loopback, with the URLs that the docs give."""

import re
import runpy
import shutil
import socket
import ssl
import subprocess
from pathlib import Path

import psycopg
import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from celery import Celery
from django.db.utils import ConnectionHandler

from arena.accounts import resets
from botyard.errors import CommandError
from botyard.hosting import preflight
from botyard.hosting.postgres import binaries, keeper
from tests.programs import needs
from tests.stack import ROOT, Stack, redis_server, wait_for
from tests.wiring.sites import ROUND_TRIP

pytestmark = needs("openssl")
PAGE = (ROOT / "docs/running-a-site.md").read_text()
DOCUMENTED = dict(re.findall(r"^(\w+_URL)='(.*)'$", PAGE, re.MULTILINE))
NAME, OTHER_NAME = "127.0.0.1", "localhost"
"""Both reach the servers, whose certificate bears only the first."""


def free_port():
    with socket.create_server((NAME, 0)) as free:
        return free.getsockname()[1]


def settings_with(monkeypatch, **env):
    for name, value in env.items():
        monkeypatch.setenv(name, str(value))
    return runpy.run_path(str(ROOT / "platform/botyard/settings.py"))


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    """A self-signed certificate and its key, in one file."""
    path = tmp_path_factory.mktemp("tls") / "server.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout - -addext"
    path.write_bytes(subprocess.check_output(["openssl", *request.split(), f"subjectAltName=IP:{NAME}"]))
    return path


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    return tmp_path


@pytest.fixture(scope="module")
def database_url(tmp_path_factory, certificate):
    """The documented URL, for a Postgres that takes nothing but TLS from the network."""
    folder, port = tmp_path_factory.mktemp("database") / "postgres", free_port()
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("BOTYARD_POSTGRES_BIN")
        programs = binaries.find(None)
        if binaries.WHEEL in str(programs):
            pytest.skip("needs the system's Postgres, since the bundled one has no TLS")
        keeper._create(folder)
    for name in ("server.crt", "server.key"):
        Path(shutil.copy(certificate, folder / name)).chmod(0o600)
        shutil.chown(folder / name, folder.stat().st_uid)
    with (folder / "postgresql.conf").open("a") as configuration:
        configuration.write(f"listen_addresses = '{NAME}'\nport = {port}\nssl = on\n")
    (folder / "pg_hba.conf").write_text(f"local all all trust\nhostssl all all {NAME}/32 scram-sha-256\n")
    local = f"host={folder} port={port} user=botyard dbname=postgres"
    with keeper._server(programs, folder):
        wait_for(lambda: psycopg.pq.PGconn.ping(local.encode()) == psycopg.pq.Ping.OK, "Postgres to start")
        with psycopg.connect(local, autocommit=True) as admin:
            admin.execute("ALTER USER botyard PASSWORD 'PASSWORD'")
            admin.execute("CREATE DATABASE botyard")
        yield DOCUMENTED["DATABASE_URL"].replace("db.example.org", f"{NAME}:{port}")


@pytest.fixture(scope="module")
def redis_url(tmp_path_factory, certificate):
    port = free_port()
    options = f"--bind {NAME} --tls-port {port} --tls-auth-clients no".split()
    files = ["--tls-cert-file", certificate, "--tls-key-file", certificate]
    with redis_server(tmp_path_factory.mktemp("redis"), *options, *files):
        yield DOCUMENTED["CELERY_BROKER_URL"].replace("queue.example.org:6379", f"{NAME}:{port}")


def test_a_site_and_its_queue_run_on_the_documented_database_url(database_url, certificate, tmp_path):
    site = Stack(tmp_path / "data", env={"DATABASE_URL": database_url, "SSL_CERT_FILE": str(certificate)})
    with site.spawn("worker", "--workers=1") as worker:
        try:
            assert site.python(ROUND_TRIP) == "done"
        finally:
            worker.terminate()


def test_postgres_must_prove_its_name(database_url, certificate, home, monkeypatch):
    def connect(url, **env):
        with monkeypatch.context() as patch:
            django = ConnectionHandler(settings_with(patch, DATABASE_URL=url, **env)["DATABASES"])["default"]
            with psycopg.connect(**django.get_connection_params()) as database:
                return database.pgconn.ssl_in_use

    with pytest.raises(psycopg.OperationalError, match="certificate verify failed"):
        connect(database_url)
    by_system = database_url.replace("sslmode=verify-full", "sslrootcert=system")
    for url in (database_url, by_system):
        assert connect(url, SSL_CERT_FILE=certificate)
        with pytest.raises(psycopg.OperationalError, match="does not match host name"):
            connect(url.replace(NAME, OTHER_NAME), SSL_CERT_FILE=certificate)
    assert connect(f"{database_url}&sslrootcert={certificate}")
    assert connect(database_url, PGSSLROOTCERT=certificate)
    assert connect(database_url.replace("verify-full", "require"))
    (home / ".postgresql").mkdir()
    shutil.copy(certificate, home / ".postgresql/root.crt")
    assert connect(database_url)


@needs("redis-server")
def test_redis_must_prove_its_name_unless_the_url_says_otherwise(redis_url, certificate, monkeypatch):
    def check(url, **env):
        with monkeypatch.context() as patch, Celery(set_as_current=False, fixups=[]) as app:
            app.config_from_object(settings_with(patch, CELERY_BROKER_URL=url, **env), namespace="CELERY")
            patch.setattr("botyard.celery.app", app)
            preflight.check_broker()

    with pytest.raises(CommandError, match=r"self.signed certificate.*ssl_ca_certs=FILE"):
        check(redis_url)
    with pytest.raises(CommandError, match="Hostname mismatch"):
        check(f"{redis_url}?ssl_ca_certs={certificate}".replace(NAME, OTHER_NAME))
    check(redis_url, SSL_CERT_FILE=certificate)
    check(f"{redis_url}?ssl_ca_certs={certificate}")
    check(f"{redis_url}?ssl_cert_reqs=none")


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        encrypted = server.transport.get_extra_info("ssl_object") is not None
        self.append((encrypted, session.auth_data, envelope))
        return "250 OK"


@pytest.mark.filterwarnings("ignore:Session.login_data is deprecated")
@pytest.mark.parametrize("scheme", ["smtp+starttls", "smtps"])
def test_mail_goes_encrypted_and_only_to_a_server_that_proves_its_name(
    scheme, certificate, owner, settings, monkeypatch, caplog
):
    def send(host, **env):
        url = f"{scheme}://club%40example.org:p%2Fsecret@{host}:{server.port}"
        env |= {"BOTYARD_MAIL_FROM": "bots@example.org", "BOTYARD_SITE": "https://bots.example.org"}
        for name, value in settings_with(monkeypatch, BOTYARD_MAIL_URL=url, **env).items():
            if "EMAIL" in name or name == "BOTYARD_SITE":
                setattr(settings, name, value)
        resets.mail_links(owner.email)

    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    owner.email = "ada@example.org"
    owner.save()
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    server = Controller(
        mailbox := Mailbox(),
        NAME,
        free_port(),
        authenticator=lambda *given: AuthResult(success=True, auth_data=tuple(given[-1])),
        auth_require_tls=False,  # It would not count SMTPS as TLS.
        **{"ssl_context" if scheme == "smtps" else "tls_context": tls},
    )
    server.start()
    try:
        send(NAME)
        send(OTHER_NAME, SSL_CERT_FILE=certificate)
        assert not mailbox
        send(NAME, SSL_CERT_FILE=certificate)
    finally:
        server.stop()
    ((encrypted, login, mail),) = mailbox
    assert (encrypted, login, mail.rcpt_tos) == (True, (b"club@example.org", b"p/secret"), [owner.email])
    assert b"https://bots.example.org/reset/" in mail.content
    failures = [record.getMessage() for record in caplog.records if record.name == resets.__name__]
    assert ["CERTIFICATE_VERIFY_FAILED" in failure for failure in failures] == [True, True]

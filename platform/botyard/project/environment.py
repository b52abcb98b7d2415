"""What the environment says about this site: its data folder, its secret key and its database."""

import os
import secrets
import ssl
import tempfile
from pathlib import Path
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from botyard.errors import CommandError
from botyard.hosting.postgres.cluster import Cluster

# With the system's defaults, a query to a host that has vanished would wait for up to two hours.
PATIENCE = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 4,
    "tcp_user_timeout": 30_000,
}


def flag(name: str) -> bool:
    value = os.environ.get(name, "").strip().lower()
    if value in ("1", "true", "yes", "on"):
        return True
    if value in ("", "0", "false", "no", "off"):
        return False
    raise CommandError(f"{name} is {value!r}. Set it to 1 or 0.")


def number(name: str, default: int, least: int = 0) -> int:
    value = os.environ.get(name, "").strip() or str(default)
    if not (value.isdecimal() and len(value) < 10 and int(value) >= least):
        raise CommandError(f"{name} is {value!r}. Set it to a whole number, {least} or more.")
    return int(value)


def words(name: str) -> list[str]:
    return os.environ.get(name, "").replace(",", " ").split()


def data_folder() -> Path:
    """Gives the folder that holds the site. A new one is made readable by its owner only."""
    shared = os.environ.get("XDG_DATA_HOME") or "~/.local/share"
    folder = Path(os.environ.get("BOTYARD_DATA") or f"{shared}/botyard").expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise CommandError(
            f"Cannot keep data in {folder}: {error.strerror}. Set BOTYARD_DATA to a folder you may write to."
        ) from error
    return folder


def workspace(data: Path) -> Path:
    """Where a worker keeps bots and their builds."""
    return Path(os.environ.get("BOTYARD_WORKSPACE") or data / "workspace").resolve()


def secret_key(data: Path) -> str:
    """The key from the environment, or else the one in the data folder, generated on first use."""
    if key := os.environ.get("BOTYARD_SECRET_KEY"):
        return key
    path = data / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=data) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            try:
                path.hardlink_to(draft.name)
            except FileExistsError:  # Another process wrote a key first, so use that one.
                return secret_key(data)
    try:
        return path.read_text().strip()
    except PermissionError as error:
        raise CommandError(f"{data} holds another user's site. Run this command as that user.") from error


def embedded_postgres(data: Path) -> Cluster | None:
    return None if os.environ.get("DATABASE_URL") else Cluster(data)


def database_settings(data: Path) -> dict[str, Any]:
    """Django's description of the database. libpq parses DATABASE_URL, so it means what it means to psql."""
    if cluster := embedded_postgres(data):
        _drop_libpq_variables()
    options = dict(cluster.address()) if cluster else _parse_url(os.environ["DATABASE_URL"])
    return {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": options.pop("dbname"),
        "USER": options.pop("user", ""),
        "PASSWORD": options.pop("password", ""),
        "HOST": options.pop("host", ""),
        "PORT": options.pop("port", ""),
        "OPTIONS": {**PATIENCE, **options, **_system_certificates(options)},
        "CONN_MAX_AGE": 600,
        "CONN_HEALTH_CHECKS": True,
    }


def _drop_libpq_variables() -> None:
    """PGSSLMODE, PGDATESTYLE and the like are meant for the user's other databases, not the embedded one.

    libpq reads them at every connection, and has no option to ignore them.
    """
    for name in [name for name in os.environ if name.startswith("PG")]:
        del os.environ[name]


def _system_certificates(options: dict[str, str]) -> dict[str, str]:
    """Makes `sslmode=verify-full` trust the system's authorities, unless the user has named others.

    libpq would look only in ~/.postgresql. Its `sslrootcert=system` finds nothing either, because psycopg's
    wheel brings an OpenSSL of its own.
    """
    named = options.get("sslrootcert") or os.environ.get("PGSSLROOTCERT")
    mode = options.get("sslmode") or os.environ.get("PGSSLMODE")
    if named:
        wanted = named == "system" and mode in (None, "verify-full")
    else:
        wanted = mode == "verify-full" and not os.access(Path.home() / ".postgresql/root.crt", os.F_OK)
    if wanted and (authorities := ssl.get_default_verify_paths().cafile):
        return {"sslmode": "verify-full", "sslrootcert": authorities}
    return {}


def _parse_url(url: str) -> dict[str, str]:
    advice = "Write it as postgres://USER:PASSWORD@HOST:PORT/NAME, and percent-encode any of @ / % in a part."
    try:
        options = {key: str(value) for key, value in conninfo_to_dict(url).items()}
    except psycopg.ProgrammingError:
        # libpq's own message would quote the password.
        raise CommandError(f"DATABASE_URL is not a Postgres address. {advice}") from None
    if "@" in options.get("host", "")[1:] or not set(options.get("port", "")) <= set("0123456789,"):
        raise CommandError(f"DATABASE_URL has no valid host and port. {advice}")
    if not options.get("dbname"):
        raise CommandError(f"DATABASE_URL names no database. {advice}")
    return options

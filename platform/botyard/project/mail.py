"""What the environment says about sending mail, which only password resets need."""

import os
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from botyard.errors import CommandError

PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}


class MailServer(NamedTuple):
    """With no host, the site sends no mail."""

    host: str = ""
    port: int = 25
    user: str = ""
    password: str = ""
    starttls: bool = False
    tls: bool = False
    sender: str = ""


def mail_server() -> MailServer:
    if not (url := os.environ.get("BOTYARD_MAIL_URL")):
        return MailServer()
    try:
        parts = urlsplit(url)
        usual_port = PORTS[parts.scheme]
        host, port = parts.hostname, parts.port or usual_port
    except (KeyError, ValueError):
        host = None
    if not host or parts.path.strip("/") or parts.query or parts.fragment:
        raise CommandError(
            "BOTYARD_MAIL_URL is not a mail server's address. Write it as SCHEME://USER:PASSWORD@HOST:PORT "
            f"with one of {', '.join(PORTS)}, and percent-encode any of @ / ? # % in a part."
        )
    if "@" not in (sender := os.environ.get("BOTYARD_MAIL_FROM", "")):
        raise CommandError("To send mail, set BOTYARD_MAIL_FROM to the sender, such as bots@example.org.")
    if not site_address().startswith(("http://", "https://")):
        raise CommandError("For the links in mail, set BOTYARD_SITE, such as to https://bots.example.org.")
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    return MailServer(
        host, port, user, password, parts.scheme == "smtp+starttls", parts.scheme == "smtps", sender
    )


def site_address() -> str:
    return os.environ.get("BOTYARD_SITE", "").rstrip("/")

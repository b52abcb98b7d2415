"""The commands that read a site's matches, when that site is private."""

import pytest

from arena.accounts import admission, tokens
from botyard.authoring.download import fetch_record
from botyard.errors import CommandError
from tests.local.servers import answering


def test_the_token_is_sent_to_its_own_site_and_to_no_other(live_server, stored, owner, export, monkeypatch):
    admission.set_private(True)
    url, token = live_server.url, tokens.issue(owner)
    match = f"{url}/matches/{stored[0]}/"
    for name in ("BOTYARD_SITE", "BOTYARD_TOKEN"):
        monkeypatch.delenv(name, raising=False)

    status, lines, said = export("--site", url)
    assert (status, lines) == (1, [])
    assert f"It is private. Make a token at {url}/account/, then set BOTYARD_SITE={url} and" in said
    assert "that token is not valid" in export("--site", url, "--token", "botyard_wrong")[2]
    assert "characters that no token has" in export("--site", url, "--token", f"“{token}”")[2]

    monkeypatch.setenv("BOTYARD_TOKEN", f"{token}\n")
    for home in ("", f"{url.upper()}/account/"):
        monkeypatch.setenv("BOTYARD_SITE", home)
        assert len(export("--site", url)[1]) == 2
        assert fetch_record(match)["id"] == stored[0]

    with answering((302, b"", ("Location", f"{url}/api/v1/matches/{stored[0]}"))) as (other, _):
        monkeypatch.setenv("BOTYARD_SITE", other)
        with pytest.raises(CommandError, match=f"was not sent, because it is for {other}"):
            fetch_record(match)
        with pytest.raises(CommandError, match=r"401: This site is private\. Make a token"):
            fetch_record(f"{other}/matches/{stored[0]}/")  # The redirect is followed without the token.
        assert fetch_record(match, token)["id"] == stored[0]

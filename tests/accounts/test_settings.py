import pytest

from botyard.errors import CommandError
from botyard.processes import child_environment, python_module
from botyard.project.mail import MailServer, mail_server
from tests.stack import Stack

MAIL = {
    "BOTYARD_MAIL_URL": "smtp+starttls://club%40example.org:p%2Fsecret@mail.example.org",
    "BOTYARD_MAIL_FROM": "bots@example.org",
    "BOTYARD_SITE": "https://bots.example.org/",
}


def read(monkeypatch, **changes):
    for name, value in (MAIL | changes).items():
        monkeypatch.setenv(name, value)
    return mail_server()


def test_a_mail_url_gives_the_server_its_log_in_and_its_encryption(monkeypatch):
    login = ("club@example.org", "p/secret")
    assert read(monkeypatch) == MailServer("mail.example.org", 587, *login, True, False, "bots@example.org")
    assert read(monkeypatch, BOTYARD_MAIL_URL="smtps://mail.example.org:1465")[1:6] == (
        1465,
        "",
        "",
        False,
        True,
    )


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BOTYARD_MAIL_URL", "mail.example.org"),
        ("BOTYARD_MAIL_URL", "smtp://club:secret/1@mail.example.org"),
        ("BOTYARD_MAIL_URL", "smtp://club:12#secret@mail.example.org"),
        ("BOTYARD_MAIL_FROM", ""),
        ("BOTYARD_SITE", "bots.example.org"),
    ],
)
def test_a_wrong_mail_setting_is_named_without_quoting_the_password(monkeypatch, name, value):
    with pytest.raises(CommandError, match=name) as refusal:
        read(monkeypatch, **{name: value})
    assert "secret" not in str(refusal.value)


def test_behind_https_djangos_deployment_check_finds_nothing_and_nothing_is_silenced(tmp_path):
    env = {**child_environment(), "BOTYARD_HTTPS": "1", "DJANGO_SETTINGS_MODULE": "botyard.settings"}
    env |= {"BOTYARD_DATA": str(tmp_path), "BOTYARD_ALLOWED_HOSTS": "bots.example.org"}
    site = Stack(tmp_path / "data", env=env, command=python_module("django"))
    assert "no issues (0 silenced)" in site.run("check", "--deploy", "--fail-level=WARNING").stdout

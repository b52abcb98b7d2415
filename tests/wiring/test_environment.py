from concurrent.futures import ThreadPoolExecutor

import pytest

from botyard.errors import CommandError
from botyard.project import environment


@pytest.fixture
def parse(monkeypatch, tmp_path):
    def parse(url):
        monkeypatch.setenv("DATABASE_URL", url)
        return environment.database_settings(tmp_path)

    return parse


def test_a_database_url_keeps_its_odd_password_and_its_options(parse):
    found = parse("postgres://club:p%40ss%2F%20'w%25@db.example:6432/site?sslmode=verify-full")
    parts = [found[key] for key in ("USER", "PASSWORD", "HOST", "PORT", "NAME")]
    assert parts == ["club", "p@ss/ 'w%", "db.example", "6432", "site"]
    assert found["OPTIONS"]["sslmode"] == "verify-full"


@pytest.mark.parametrize(
    "url", ["postgresql:///site?host=/run/pg", "postgres://%2Frun%2Fpg/site", "host=/run/pg dbname=site"]
)
def test_a_database_url_may_name_a_socket(parse, url):
    assert parse(url)["HOST"] == "/run/pg"


@pytest.mark.parametrize(
    "url",
    [
        "mysql://club:secret@db.example/site",
        "postgres://club:secret@db.example",
        "postgres://club:secret%zz@db.example/site",
        "postgres://club:my@secret@db.example/site",
        "postgres://club:secret/1@db.example/site",
    ],
)
def test_a_wrong_database_url_is_refused_without_quoting_the_password(parse, url):
    with pytest.raises(CommandError, match="DATABASE_URL") as refusal:
        parse(url)
    assert "secret" not in str(refusal.value)


def test_first_runs_at_once_agree_on_a_secret_key_that_no_other_site_has(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        (key,) = set(pool.map(environment.secret_key, [tmp_path] * 8))
    assert len(key) >= 50
    assert [path.name for path in tmp_path.iterdir()] == ["secret-key"]
    (tmp_path / "other").mkdir()
    assert environment.secret_key(tmp_path / "other") != key


def test_the_environment_may_give_the_secret_key(tmp_path, monkeypatch):
    monkeypatch.setenv("BOTYARD_SECRET_KEY", "given")
    assert environment.secret_key(tmp_path) == "given"


def test_data_goes_by_default_in_a_private_folder_under_home(tmp_path, monkeypatch):
    monkeypatch.delenv("BOTYARD_DATA")
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    folder = environment.data_folder()
    assert folder == tmp_path / ".local/share/botyard"
    assert folder.stat().st_mode & 0o777 == 0o700


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("BOTYARD_DATA", str(tmp_path / "file"))
    with pytest.raises(CommandError, match=r"Cannot keep data in .*file"):
        environment.data_folder()


def test_a_flag_that_is_neither_on_nor_off_is_refused(monkeypatch):
    monkeypatch.setenv("BOTYARD_HTTPS", "ture")
    with pytest.raises(CommandError, match="BOTYARD_HTTPS is 'ture'"):
        environment.flag("BOTYARD_HTTPS")

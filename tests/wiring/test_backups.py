"""`backup` and `restore`. They run in this process, on new databases in the tests' own Postgres."""

import errno
import json
import zipfile

import psycopg
import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import IntegrityError, connection

from arena.accounts import tokens
from arena.accounts.models import User
from arena.ladders.configuration import create_ladder
from arena.ladders.models import Rating
from arena.ladders.moderation import rerate
from arena.live.models import LiveMatch
from arena.live.players import Player
from arena.live.starting import start
from arena.matches.models import MoveLog, SeatLog
from arena.submissions.house import install_house_bots
from botyard import cli
from botyard.errors import CommandError
from botyard.hosting.backups import archive, saving
from tests.cast import GAME, PASSWORD, ready
from tests.databases import new_database
from tests.live.scenes import play_randomly
from tests.web.playing import play

AWKWARD = "[start] tab\t back\\slash \\N \\. é 🎲 \r\n\\.\n"


def contents():
    models = [
        m for m in apps.get_models(include_auto_created=True) if m._meta.db_table not in saving.LEFT_OUT
    ]
    return {model._meta.label: list(model._base_manager.order_by("pk").values_list()) for model in models}


def run(*arguments):
    return cli.main([str(argument) for argument in arguments])


@pytest.fixture(scope="module")
def saved(tmp_path_factory, django_db_setup, django_db_blocker):
    """A backup, what the site held, and a token of its one owner."""
    path = tmp_path_factory.mktemp("backup") / "site.zip"
    with django_db_blocker.unblock(), new_database():
        call_command("migrate", verbosity=0)
        install_house_bots()
        create_ladder(GAME, GAME, "Kyoto Protocol")
        owner = User.objects.create_user("owner", password=PASSWORD)
        ready(owner)
        play(4, logs={0: AWKWARD})
        play_randomly(start(Player(owner), GAME), until=lambda live: live.turn > 20)
        token = tokens.issue(owner)
        assert run("backup", path) == 0
        return path, contents(), token


@pytest.fixture
def empty(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), new_database():
        yield


def altered(path, target, change=lambda manifest: None, **rows):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(target, "w") as new:
        members = {name: old.read(name) for name in old.namelist()}
        manifest = json.loads(members[archive.MANIFEST])
        change(manifest)
        members[archive.MANIFEST] = json.dumps(manifest)
        members |= {archive.member(table): text for table, text in rows.items()}
        for name, content in members.items():
            new.writestr(name, content)
    return target


def test_every_account_submission_log_and_rating_comes_back(saved, empty, capsys):
    path, before, token = saved
    assert path.stat().st_mode & 0o777 == 0o600
    assert run("restore", path) == 0
    assert contents() == before
    assert (MoveLog.objects.count(), SeatLog.objects.first().text) == (4, AWKWARD)
    assert tokens.holder_of(token).check_password(PASSWORD)
    assert rerate(Rating.objects.filter(matches__gt=0).first().ladder) == 0

    ready(User.objects.create_user("newcomer"))  # The sequences carry on from where they were.
    play(4)
    assert play_randomly(LiveMatch.objects.get()).status == "finished"
    with pytest.raises(IntegrityError):  # And the foreign keys are back.
        SeatLog.objects.create(seat_id=10**6, text="lost")

    before = contents()
    assert run("restore", path) == 1
    assert "is not empty" in capsys.readouterr().err
    assert contents() == before


def test_a_backup_is_of_one_moment_and_an_older_release_is_migrated(tmp_path, empty, monkeypatch):
    call_command("migrate", "submissions", verbosity=0)
    call_command("migrate", "accounts", verbosity=0)
    User.objects.create_user("early")
    copy_out = saving._copy_out

    def while_the_site_writes(*arguments):
        with psycopg.connect(**connection.get_connection_params()) as other:
            other.execute("UPDATE accounts_user SET username = 'late' WHERE username = 'early'")
        return copy_out(*arguments)

    monkeypatch.setattr(saving, "_copy_out", while_the_site_writes)
    assert run("backup", tmp_path / "old.zip") == 0
    assert User.objects.filter(username="late").exists()
    assert "matches_movelog" not in connection.introspection.table_names()

    with new_database():
        assert run("restore", tmp_path / "old.zip") == 0
        assert User.objects.filter(username="early").exists()
        assert not MoveLog.objects.exists()


def flipped(content):
    at = content.index(archive.member("matches_movelog").encode()) + 300
    return content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]


def test_a_file_that_cannot_be_restored_gets_one_line_and_changes_nothing(saved, empty, tmp_path, capsys):
    path, content = saved[0], saved[0].read_bytes()
    files = {"half": content[: len(content) // 2], "flipped": flipped(content), "empty": b"", "sql": b"DROP"}
    for name, each in files.items():
        (tmp_path / name).write_bytes(each)
    with zipfile.ZipFile(tmp_path / "bot", "w") as other:
        other.writestr("main.py", "pass")
    altered(path, tmp_path / "format", lambda manifest: manifest.update(format=2, tables=None))
    altered(path, tmp_path / "newer", lambda manifest: manifest["migrations"].append(["matches", "9999_x"]))
    altered(path, tmp_path / "orphans", submissions_source="")
    reasons = {
        "cut off or damaged": ["half", "flipped"],
        "not a Botyard backup": ["empty", "sql", "bot"],
        "newer release": ["format", "newer"],
        "Nothing was changed": ["orphans"],
        "Cannot read": ["absent", "."],
    }
    for reason, names in reasons.items():
        for name in names:
            assert run("restore", tmp_path / name) == 1
            (line,) = capsys.readouterr().err.splitlines()
            assert reason in line, name
            assert connection.introspection.table_names() == []


def test_a_backup_replaces_only_a_backup_and_only_when_it_is_whole(saved, tmp_path):
    earlier, notes = tmp_path / "site.zip", tmp_path / "notes.txt"
    earlier.write_bytes(saved[0].read_bytes())
    notes.write_text("mine")
    with pytest.raises(CommandError, match="is not a backup"), archive.writing(notes):
        pass
    with pytest.raises(CommandError, match="No space left"), archive.writing(earlier):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert (earlier.read_bytes(), notes.read_text()) == (saved[0].read_bytes(), "mine")
    assert sorted(tmp_path.iterdir()) == [notes, earlier]


def test_there_is_no_backup_of_a_place_that_holds_no_site(empty, tmp_path, capsys, monkeypatch):
    assert run("backup", tmp_path / "site.zip") == 1
    monkeypatch.setenv("BOTYARD_DATA", str(tmp_path / "mistyped"))
    assert run("backup", tmp_path / "site.zip") == 1
    assert capsys.readouterr().err.count("holds no site") == 2
    assert not (tmp_path / "site.zip").exists()

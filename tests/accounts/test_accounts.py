import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError

from arena.accounts import tokens
from arena.accounts.models import Token, User, house
from tests.stack import Stack


def test_a_token_names_its_holder_and_is_not_stored(owner, rival):
    secret = tokens.issue(owner)
    tokens.issue(rival)
    assert tokens.holder_of(secret) == owner
    assert secret[8:-4] not in str(list(Token.objects.values()))
    assert tokens.holder_of(secret[:-1]) is tokens.holder_of("\0\ud800") is None


def test_a_deactivated_users_token_stops_working(owner):
    secret = tokens.issue(owner)
    User.objects.update(is_active=False)
    assert tokens.holder_of(secret) is None


@pytest.mark.parametrize("name", ["OWNER", "House", "house"])
def test_nobody_can_pass_for_another_user_or_for_the_house(owner, name):
    with pytest.raises(ValidationError):
        User(username=name, password="x").full_clean()
    with pytest.raises(IntegrityError):
        User.objects.create_user(name)


def test_nobody_can_log_in_as_the_house(db):
    assert house() == house()
    assert not house().is_active
    assert not house().has_usable_password()


def test_the_token_command_works_with_the_site_down(tmp_path):
    site = Stack(tmp_path / "data")
    refused = site.run("token", "teacher", check=False)
    assert (refused.returncode, refused.stdout, "--create" in refused.stderr) == (1, "", True)
    (secret,) = site.run("token", "teacher", "--create", "--staff").stdout.splitlines()
    lookup = f"from arena.accounts.tokens import holder_of as h; u = h({secret!r}); print(u, u.is_staff)"
    assert site.python(lookup) == "teacher True"

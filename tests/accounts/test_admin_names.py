import pytest

from arena.accounts.models import User
from tests.cast import PASSWORD, ready

JOINED = {"date_joined_0": "2026-01-01", "date_joined_1": "12:00"}


@pytest.fixture
def root(client, db):
    client.force_login(User.objects.create_superuser("root"))
    return client


def errors_in(response):
    return response.context["adminform"].form.errors


@pytest.mark.parametrize("name", ["rival", "RIVAL", "House", "", "no spaces", "x" * 200])
def test_a_taken_or_bad_username_is_an_error_on_its_field(root, owner, rival, name):
    fields = {"username": name, "password1": PASSWORD, "password2": PASSWORD, **JOINED}
    for page in ("add", f"{owner.pk}/change"):
        assert "username" in errors_in(root.post(f"/admin/accounts/user/{page}/", fields))


def test_a_user_may_change_the_case_of_their_own_name(root, owner):
    root.post(f"/admin/accounts/user/{owner.pk}/change/", {"username": "Owner", **JOINED})
    assert User.objects.get(pk=owner.pk).username == "Owner"


@pytest.mark.parametrize("name", ["my bot", "MY BOT", "my  bot"])
def test_a_taken_bot_name_is_an_error_on_its_field(root, owner, name):
    first, second = ready(owner, "my bot", "# 1").bot, ready(owner, "other", "# 2").bot
    refused = root.post(f"/admin/submissions/bot/{second.pk}/change/", {"name": name})
    assert "already has a bot called my bot" in errors_in(refused)["name"][0]
    assert root.post(f"/admin/submissions/bot/{first.pk}/change/", {"name": name}).status_code == 302

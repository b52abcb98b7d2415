"""What makes two requests one form, and who may see the first one's answer."""

import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F
from django.test import Client
from playwright.sync_api import expect

from arena.accounts import users
from arena.accounts.cleanup import AccountSweeper
from arena.accounts.models import Invitation, SentForm, Token, User
from arena.submissions.models import Bot, Submission
from arena.web.middleware import once
from tests.accounts.visits import at_once
from tests.cast import GAME, PASSWORD, ready
from tests.web.test_browser import log_in

SIGN_UP = {"username": "ann", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture(autouse=True)
def _every_copy_is_prompt(monkeypatch):
    """However slow the machine is, a second copy counts as a double click unless a test says otherwise."""
    monkeypatch.setattr(once, "DOUBLE_CLICK_SECONDS", 3600)


def browser_of(user=None):
    client = Client(enforce_csrf_checks=True)
    if user:
        client.force_login(user)
    return client


def form_on(client, path, **fields):
    hidden = re.findall(r'name="(csrfmiddlewaretoken|form_key)" value="([^"]+)', client.get(path).text)
    return dict(hidden) | fields


def twin_of(client):
    """The same browser, as it is before any answer arrives."""
    twin = browser_of()
    twin.cookies.load({name: cookie.value for name, cookie in client.cookies.items()})
    return twin


def token_in(response):
    return re.search(r'id="new-token">([^<]+)', response.text)[1]


def test_copies_that_arrive_together_act_once(transactional_db, owner):
    form = form_on(client := browser_of(owner), "/account/")
    shown = at_once(lambda _: token_in(twin_of(client).post("/account/", form)), 6)
    assert (len(set(shown)), Token.objects.count()) == (1, 1)


@pytest.mark.parametrize("first_answer_arrived", [False, True])
def test_a_second_click_on_sign_up_leaves_the_browser_logged_in(db, first_answer_arrived):
    form = form_on(client := browser_of(), "/signup/", **SIGN_UP)
    (client if first_answer_arrived else twin_of(client)).post("/signup/", form)
    page = client.post("/signup/", form, follow=True)
    assert (page.context["user"].username, page.text.count("Welcome, ann.")) == ("ann", 1)


def test_a_new_token_is_shown_again_on_reload_and_is_not_stored_in_the_clear(owner):
    form = form_on(client := browser_of(owner), "/account/")
    secret = token_in(client.post("/account/", form))
    assert token_in(client.post("/account/", form)) == secret
    stored = repr(list(SentForm.objects.values_list("digest"))).encode() + SentForm.objects.get().answer
    assert secret.encode() not in stored
    assert form["form_key"].encode() not in stored


@pytest.mark.parametrize("change", ["logged out", "suspended", "another browser", "another user"])
def test_an_answer_is_shown_only_to_the_session_that_got_it(owner, rival, change):
    form = form_on(client := browser_of(owner), "/account/")
    secret, again = token_in(client.post("/account/", form)), twin_of(client)
    if change == "logged out":
        client.post("/logout/", form)
    elif change == "suspended":
        users.set_suspended(owner, True)
    else:
        again = browser_of(rival if change == "another user" else owner)
        again.cookies["csrftoken"] = client.cookies["csrftoken"].value
    assert secret not in again.post("/account/", form, follow=True).text


def test_a_form_is_not_acted_on_for_another_account_that_has_logged_in_since(owner, rival):
    form = form_on(client := browser_of(owner), "/account/")
    client.force_login(rival)
    page = client.post("/account/", form)
    assert (page.status_code, "now logged in as rival" in page.text, Token.objects.count()) == (403, True, 0)


def test_other_fields_a_new_page_or_no_key_make_a_new_action(owner):
    form = form_on(client := browser_of(owner), "/account/", name="laptop")
    script = {name: value for name, value in form.items() if name != "form_key"}
    for each in (form, form | {"name": "desk"}, form_on(client, "/account/", name="laptop"), script, script):
        client.post("/account/", each)
    assert Token.objects.count() == 5


def test_an_upload_is_known_by_its_bytes(ladder, owner):
    form = form_on(client := browser_of(owner), "/submit/", game=GAME, name="mine")
    sent = [
        client.post("/submit/", form | {"file": SimpleUploadedFile("main.py", code)}).url
        for code in (b"print(1)", b"print(1)", b"print(2)")
    ]
    assert sent[0] == sent[1] != sent[2]
    assert Submission.objects.filter(owner=owner).count() == 2


def test_a_refused_form_can_be_corrected(db):
    form = form_on(client := browser_of(), "/signup/", **SIGN_UP)
    assert client.post("/signup/", form | {"password2": "a slip"}).status_code == 200
    assert client.post("/signup/", form).status_code == 302


def test_a_refused_form_works_unchanged_once_the_cause_has_gone(staff, owner):
    form, path = form_on(client := browser_of(staff), "/people/"), f"/people/{owner.pk}/reset/"
    users.set_suspended(owner, True)
    assert client.post(path, form).status_code == 302
    users.set_suspended(owner, False)
    assert "reset-link" in client.post(path, form).text


def test_a_late_copy_says_that_it_changed_nothing(staff, owner, monkeypatch):
    monkeypatch.setattr(once, "DOUBLE_CLICK_SECONDS", 0)
    form, path = form_on(client := browser_of(staff), "/people/"), f"/people/{owner.pk}/suspend/"
    client.post(path, form, follow=True)
    users.set_suspended(owner, False)
    (said,) = client.post(path, form, follow=True).context["messages"]
    assert str(said).startswith(f"{once.SENT_ALREADY} The first time, the answer was: owner is suspended")
    assert User.objects.get(pk=owner.pk).is_active


def test_the_admin_acts_once_too(db):
    client, path = browser_of(User.objects.create_superuser("root")), "/admin/accounts/user/add/"
    form = form_on(client, path, **SIGN_UP, usable_password="true")
    assert client.post(path, form).url == client.post(path, form).url


@pytest.mark.parametrize(
    ("referer", "onward"),
    [("http://testserver/games/?a=1", "/games/?a=1"), ("http://elsewhere.example/games/", "/account/")],
)
def test_logging_in_again_leads_back_only_to_a_page_of_this_site(client, db, referer, onward):
    page = client.post("/account/", HTTP_REFERER=referer, follow=True)
    assert (page.context["next"], page.text.count("nothing was done")) == (onward, 1)


def test_answers_are_deleted_after_a_day(owner):
    client = browser_of(owner)
    client.post("/account/", form_on(client, "/account/"))
    SentForm.objects.update(expires_at=F("expires_at") - timedelta(days=1, minutes=1))
    client.post("/account/", form_on(client, "/account/"))
    AccountSweeper().sweep()
    assert SentForm.objects.count() == 1


def test_in_a_browser_reload_and_back_act_once_and_an_ended_session_loses_no_page(
    page, live_server, ladder, staff
):
    log_in(page, live_server.url, staff.username)
    page.go_back()
    expect(page.get_by_text("You are already logged in")).to_be_visible()
    page.get_by_role("link", name="Continue").click()

    with page.context.new_page() as other_tab:
        log_in(other_tab, live_server.url, staff.username)
    page.get_by_role("button", name="Make a token").click()
    secret = page.locator("#new-token").inner_text()
    page.reload()
    expect(page.locator("#new-token")).to_have_text(secret)
    page.get_by_role("button", name="Make a token").click()
    expect(page.locator("#new-token")).not_to_have_text(secret)
    assert Token.objects.count() == 2

    page.goto(f"{live_server.url}/people/")  # Back fetches this page again.
    for name, codes in (("Class", 1), ("Class", 1), ("Club", 2)):
        page.get_by_label("Who is it for?").fill(name)
        with page.expect_navigation():
            page.get_by_role("button", name="Make a code").click()
        expect(page.get_by_role("status")).to_contain_text(f"The code for {name}")
        assert Invitation.objects.count() == codes
        page.go_back()

    page.goto(address := f"{live_server.url}/bots/{ready(staff, 'mine').bot_id}/")
    page.context.clear_cookies(name="sessionid")
    page.on("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Retire").click()
    page.get_by_label("Username").fill(staff.username)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing was done, because")).to_be_visible()
    assert (page.url, Bot.objects.get(name="mine").retired) == (address, False)

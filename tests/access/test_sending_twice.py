"""Every form in the table of routes: sent twice, and sent after the session has ended."""

import re
from pathlib import Path

from django.conf import settings
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from django.test import Client

from tests.access.sending import encoded, send, undone
from tests.access.table import PAGES
from tests.access.test_who_may import is_refusal
from tests.cast import PASSWORD

FORMS = [row for row in PAGES if row.method == "POST"]


def role_for(row):
    return "visitor" if "visitor" in row.who else "owner" if "owner" in row.who else "staff"


def test_every_form_that_is_sent_twice_acts_once_and_answers_alike(world):
    for row in FORMS:
        keyed = row._replace(fields={**row.fields, "form_key": "key"})
        with undone():
            first, second = (send(**world.request(keyed, role_for(row))) for _ in range(2))
        assert (first.failure, is_refusal(first)) == (None, False), row
        outcomes = {(each.status, each.location, each.body) for each in (first, second)}
        assert len(outcomes) == 1, row
        assert (second.writes, second.complains) == ([], False), row


def test_every_form_that_posts_has_the_tag_that_gives_it_a_key():
    forms = [
        (path.name, form)
        for path in Path(settings.TEMPLATE_FOLDER).rglob("*.html")
        for form in re.findall(r"<form\b[^>]*method=.post.*?</form>", path.read_text(), re.DOTALL)
    ]
    assert len(forms) > 30
    assert [name for name, form in forms if not re.search(r"{% csrf_token|parts/form.html", form)] == []


def test_every_form_on_every_page_has_a_key(world):
    seen = 0
    for row in PAGES:
        if row.method == "GET" and row.path.endswith("/"):
            page = send(**world.request(row, "staff")).body
            forms = re.findall(rb"<form\b[^>]*method=.post.*?</form>", page, re.DOTALL)
            assert all(b'name="form_key"' in form for form in forms), row
            seen += len(forms)
    assert seen > 30


def test_a_form_sent_after_the_session_ended_leads_to_a_page_that_says_nothing_was_done(world):
    """With no Referer, which is the harder case. The browser's test has one."""
    client = Client()
    for row in FORMS:
        if "visitor" in row.who:
            continue
        client.cookies.clear()
        with undone():
            sent = client.generic("POST", world.fill(row.path), **encoded(row, world.fill(row.fields)))
            fields = {"username": role_for(row), "password": PASSWORD}
            page = client.post(sent.url, fields, follow=True)
            assert (page.status_code, page.text.count("Nothing was done")) == (200, 1), row
    for signal in (request_started, request_finished):  # The client connects what `world` had disconnected.
        signal.disconnect(close_old_connections)


def test_no_page_answers_the_wrong_method_with_an_empty_page(world):
    refused = 0
    for row in FORMS:
        answer = send(**world.request(row._replace(method="GET", fields={}), role_for(row)))
        if answer.status == 405:
            refused += 1
            assert b"Nothing was done" in answer.body, row
    assert refused > 20

import io
import zipfile
from urllib.parse import urlsplit

import pytest
from django.contrib import admin
from django.urls import URLResolver, get_resolver, resolve, reverse

from arena.api.urls import api
from tests.access.sending import send, undone
from tests.access.table import API, OWNER_AND_STAFF, PAGES, ROLES, TABLE, USERS, Row
from tests.web.playing import SECRET

RUN_BY_STAFF = {"ladders.ladder", "ladders.entry", "ladders.laddermatch"}


def routes(patterns, prefix=""):
    for each in patterns:
        route = prefix + str(each.pattern)
        if isinstance(each, URLResolver) and each.namespace != "admin":
            yield from routes(each.url_patterns, route)
        else:
            yield route


def attempt(world, row, role):
    with undone():
        return send(**world.request(row, role))


def is_refusal(answer):
    to_log_in, form_errors = "login/?next=" in answer.location, answer.form and answer.form.errors
    return bool(400 <= answer.status < 500 or to_log_in or form_errors or answer.complains)


def shows_secret(body):
    if body.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            body = b"".join(map(archive.read, archive.namelist()))
    return SECRET.encode() in body


def test_every_route_is_in_the_table(world):
    found = [(row.method, resolve(urlsplit(world.fill(row.path)).path).route) for row in TABLE]
    assert set(routes(get_resolver().url_patterns)) - {route for _, route in found} == set()
    operations = {
        (method.upper(), path[1:].replace("{", "<").replace("}", ">"))
        for path, methods in api.get_openapi_schema()["paths"].items()
        for method in methods
    }
    assert operations - set(found) == set()


@pytest.mark.parametrize("role", ROLES)
def test_each_may_do_what_the_table_says_and_no_more(world, role):
    wrong, secrets = [], []
    for row in TABLE:
        answer = attempt(world, row, role)
        refused = is_refusal(answer)
        if answer.failure or refused == (role in row.who):
            wrong.append(f"{row.method} {row.path}: {answer.failure or answer.status}, {refused=}")
        if refused and answer.writes:
            wrong.append(f"{row.method} {row.path} was refused, but ran {answer.writes}")
        if refused and row in API and not answer.body.startswith(b'{"detail": '):
            wrong.append(f"{row.method} {row.path} was refused with {answer.body[:40]}")
        if shows_secret(answer.body):
            secrets.append(row.path)
    assert not wrong, "\n".join(wrong)
    assert len(secrets) >= 7 if role in OWNER_AND_STAFF else secrets == []


def test_no_method_that_the_table_leaves_out_changes_anything(world):
    listed = {(row.method, row.path) for row in PAGES}
    for row in PAGES:
        other = row._replace(method="POST" if row.method == "GET" else "GET")
        if (other.method, other.path) not in listed:
            answer = attempt(world, other, "staff")
            writes = [sql for sql in answer.writes if "django_session" not in sql]
            assert (answer.failure, writes) == (None, []), other


def test_a_cookie_opens_nothing_in_the_api_and_a_token_nothing_on_the_pages(world):
    for row in TABLE:
        if "visitor" not in row.who:
            swapped = world.credentials(PAGES[0] if row.takes_token else API[0], row.who[-1])
            with undone():
                assert is_refusal(send(**world.request(row, "visitor"), **swapped)), row


def test_the_admin_shows_staff_what_they_run_and_others_nothing(world):
    for model in admin.site._registry:
        meta = model._meta
        row = Row(USERS, "GET", reverse(f"admin:{meta.app_label}_{meta.model_name}_changelist"), {})
        allowed = [role for role in ROLES if not is_refusal(attempt(world, row, role))]
        assert allowed == (["staff"] if meta.label_lower in RUN_BY_STAFF else []), model

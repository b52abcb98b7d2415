"""Junk in any part of a request is refused or stored, and breaks no page.

Each input gets a seeded few of the values. With ALL_JUNK=1 in the environment, it gets them all.
"""

import json
import os
import re
from random import Random
from urllib.parse import quote, urlsplit

import pytest
from django.contrib import admin
from django.urls import resolve

from arena.accounts.models import User
from arena.api.urls import api
from tests.access.sending import encoded, multipart, raw, send, undone
from tests.access.table import STAFF, TABLE, UPLOAD, Row
from tests.intake.packing import MAIN, tarred, zipped_with_raw_names

NUL = "a\0b"
BROKEN = "a\udcff\udcc3"  # Bytes that are not UTF-8. In JSON, lone surrogates.
DEEP = "[" * 5000 + "]" * 5000
TEXT = [
    NUL,
    BROKEN,
    "\udced\udca0\udc80",
    "\r\nX: y",
    "\U0010ffff\u202e\ufdfa" * 12,
    "",
    "x" * 20_000,
    DEEP,
]
NUMBERS = ["-1", "0", str(2**31), str(2**63), "9" * 5000, "1e999", "nan", "\N{SUPERSCRIPT TWO}"]
MOMENTS = ["0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "9999-12-31T23:59:59Z"]
IN_JSON = [None, True, -1, 2**31, 2**63, 10**400, 1e308, float("nan"), [], {}, [[1]], [2**63], ["a\0"]]
FILES = [b"\0", b"\xff\xfe\0\xd8", raw(f"a = {DEEP}"), raw(f"a = {'9' * 5000}"), b"PK\3\4", b"\x1f\x8b\x08"]
CHARSETS = ["utf-7", "utf-16", "unicode_escape", "hex", "rot13", "idna", "undefined", "absent", "\0"]
HEADERS = (
    "ACCEPT ACCEPT_ENCODING AUTHORIZATION COOKIE HOST IF_MODIFIED_SINCE IF_NONE_MATCH ORIGIN RANGE REFERER "
    "X_CSRFTOKEN X_FORWARDED_FOR"
)


def some(values, *seed, count=2):
    return values if os.environ.get("ALL_JUNK") else Random(str(seed)).sample(values, count)


class Trial:
    """Sends requests as whoever may make them, and keeps the failures."""

    def __init__(self, world):
        self.world, self.failures, self.count = world, [], 0

    def send(self, row, what, **changes):
        role = "visitor" if row.method == "POST" and "visitor" in row.who else row.who[-1]
        request = self.world.request(row, role) | changes
        with undone():
            answer = send(**request)
            answers = [answer, *self._pages_that_show_it(row, answer, role)]
        self.count += 1
        self.failures += [f"{row.method} {row.path} {what!a:.90}: {a.failure}" for a in answers if a.failure]

    def _pages_that_show_it(self, row, answer, role):
        if answer.status == 302 and answer.writes:
            yield send(self.world.sessions.get(role), method="GET", path=urlsplit(answer.location).path)
        if answer.status == 201 and (made := json.loads(answer.body).get("id")):
            yield send(method="GET", path=f"{row.path.removeprefix('/api/v1')}/{made}/")

    def check(self, least):
        print(self.count, "requests")
        if self.failures:
            pytest.fail("\n".join(self.failures), pytrace=False)
        assert self.count >= least


def inputs_of(world, row, document):
    """The row's fields, with all others that its form or the OpenAPI document names."""
    names = dict.fromkeys(row.fields)
    if row.takes_token:
        route = "/" + resolve(world.fill(row.path)).route.replace("<", "{").replace(">", "}")
        operation = document["paths"].get(route, {}).get(row.method.lower(), {})
        names |= {each["name"]: None for each in operation.get("parameters", []) if each["in"] == "query"}
        if model := re.search(r"schemas/(\w+)", str(operation.get("requestBody"))):
            names |= document["components"]["schemas"][model[1]]["properties"]
    elif row.method == "POST" or row.fields:
        with undone():
            page = send(**world.request(row._replace(method="GET"), row.who[-1]))
        if page.form:
            names |= page.form.fields
    return list(names)


def test_junk_in_any_field_or_query_parameter(world):
    trial, document = Trial(world), api.get_openapi_schema()
    for row in TABLE:
        sound = world.fill(row.fields)
        for name in inputs_of(world, row, document):
            values = [NUL, *some(TEXT[1:] + NUMBERS, row, name, count=1)]
            if re.search("_at$|since|until", name):
                values = values + MOMENTS
            if name in ("file", "components"):
                values = values + FILES
            if encoded(row, sound).get("content_type") == "application/json":
                values = values + some(IN_JSON, row, name)
            for value in values:
                trial.send(row, f"{name}={value}", **encoded(row, sound | {name: value}))
    trial.check(least=400)


def test_junk_in_any_part_of_a_path(world):
    trial = Trial(world)
    for row in TABLE:
        path = world.fill(row.path).partition("?")[0]
        for part in resolve(path).kwargs.values():
            for value in some([*TEXT, *NUMBERS, "9" * 18], row, part, count=1):
                before, found, after = path.rpartition(f"/{part}")
                if found:
                    trial.send(row, f"{part} as {value}", path=f"{before}/{quote(raw(value))}{after}")
    trial.check(least=70)


def test_junk_in_the_admins_searches_filters_and_addresses(world):
    trial = Trial(world)
    with undone():
        User.objects.filter(is_staff=True).update(is_superuser=True)
        for model, options in admin.site._registry.items():
            row = Row(STAFF, "GET", f"/admin/{model._meta.app_label}/{model._meta.model_name}/", {})
            for name in ["q", *options.list_filter[:1]]:
                for value in [NUL, *some(TEXT[1:] + NUMBERS, row, name, count=1)]:
                    trial.send(row, f"{name}={value}", **encoded(row, {name: value}))
            trial.send(row, "NUL as its id", path=f"{row.path}%00/change/")
    trial.check(least=40)


def test_junk_in_any_header(world, settings):
    settings.BOTYARD_PROXIES = 1
    trial = Trial(world)
    chosen = ("/login/", "/account/", "/submit/", "/api/v1/submissions", "/api/v1/tournaments", "/metrics")
    values = [raw(value).decode("latin-1") for value in TEXT + NUMBERS]  # As a WSGI server gives them.
    values += [f"{start}{value}" for start in ("Bearer ", "http://[") for value in values[:2]]
    values += [
        f"sessionid={value}; messages={value}; csrftoken={value}; known_browser={value}"
        for value in values[:4]
    ]
    for row in [row for row in TABLE if row.path in chosen]:
        for name in HEADERS.split():
            for value in some(values, row, name, count=1):
                trial.send(row, f"{name}: {value}", **{f"HTTP_{name}": value})
    trial.check(least=100)


def test_junk_in_the_way_a_body_is_wrapped(world):
    trial = Trial(world)
    for row in [
        row
        for row in TABLE
        if row.method == "POST"
        and row.path in ("/login/", "/submit/", "/api/v1/submissions", "/api/v1/tournaments")
    ]:
        sound = world.request(row, row.who[-1])
        for body in [
            *map(raw, TEXT),
            raw("&a=1" * 2000),
            raw('{"players": %s}' % ("9" * 5000)),
            b"x" * 3_000_000,
        ]:
            trial.send(row, body, data=body)
        for charset in CHARSETS:
            for parameter in (f"charset={charset}", f"a*={charset}''%ff"):
                kind = f"{sound['content_type']}; {parameter}"
                trial.send(row, kind, CONTENT_TYPE=kind, QUERY_STRING=r"next=/%2B2AA-\ud800%ff")
        for kind in ("multipart/form-data", "multipart/form-data; boundary=\xff", "text/plain", ""):
            trial.send(row, kind, CONTENT_TYPE=kind)
    nested = json.loads("[" * 300 + "]" * 300)
    for row in [row for row in TABLE if row.path == "/api/v1/tournaments" and row.fields]:
        for extra in ({BROKEN: 1}, {"a\0": 1}, {"entrants": nested}):
            trial.send(row, extra, **encoded(row, world.fill(row.fields) | extra))
    trial.check(least=100)


def test_junk_in_the_name_of_an_upload_or_of_a_file_inside_it(world):
    trial = Trial(world)
    for row in [row for row in TABLE if row.fields == UPLOAD]:
        headers = [f'; filename="{name}{ending}"' for name in TEXT for ending in (".py", ".zip")]
        headers += [f"; filename*={charset}''%2B2AA-%5Cud800%ff.zip" for charset in CHARSETS]
        for header in headers:
            trial.send(row, header, **multipart(UPLOAD, header))
        for name in [*TEXT, "a/" * 200 + "b"]:
            for files in ({name: MAIN}, {"main.py": MAIN, f"{name}.py": MAIN}):
                as_bytes = {raw(name).decode("latin-1"): content for name, content in files.items()}
                for archive in (tarred(files), zipped_with_raw_names(as_bytes, "latin-1")):
                    trial.send(
                        row, f"member {name}", **multipart(UPLOAD | {"file": archive}, '; filename="bot"')
                    )
        for value in (r'"\u0000"', r'"\ud800"', DEEP, "9" * 5000, f'"{BROKEN}"'):
            archive = tarred({"main.py": MAIN, "bot.toml": raw(f"entry = {value}")})
            trial.send(row, f"bot.toml {value}", **multipart(UPLOAD | {"file": archive}))
    trial.check(least=100)

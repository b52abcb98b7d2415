"""Calls to the API through Django's HTTP client."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from arena.accounts import tokens
from tests.cast import GAME


def call(method, route, user=None, token=None, **options):
    token = token or (user and tokens.issue(user))
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    url = route if route.startswith("http") else f"/api/v1/{route}"
    return getattr(Client(enforce_csrf_checks=True), method)(url, headers=headers, **options)


def get(route, user=None):
    response = call("get", route, user)
    assert response.status_code == 200, response.content
    return response.json()


def send_file(user, content=b"pass", filename="main.py", **fields):
    data = {"game": GAME, "name": "bot", "file": SimpleUploadedFile(filename, content), **fields}
    return call("post", "submissions", user, data=data)


def refusal(response):
    """The status and the sentence, after checking that the error has the promised shape."""
    assert list(response.json()) == ["detail"]
    assert response.json()["detail"].endswith((".", "?"))
    return response.status_code, response.json()["detail"]

"""What a stranger does, each time from a new browser unless one is given."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

from django.db import connection
from django.db.models import F
from django.test import Client

from arena.accounts.models import Tally
from tests.cast import PASSWORD


def log_in(name, password=PASSWORD, client=None, path="/login/", **meta):
    return (client or Client()).post(path, {"username": name, "password": password}, **meta)


def sign_up(name, client=None, path="/signup/", **fields):
    fields = {"username": name, "password1": PASSWORD, "password2": PASSWORD, **fields}
    return (client or Client()).post(path, fields)


def let_pass(**time):
    Tally.objects.update(ends_at=F("ends_at") - timedelta(**time))


def at_once(act, times):
    """The results of `act(0)`, `act(1)` and so on, each on a database connection of its own."""
    start = Barrier(times)

    def run(number):
        try:
            connection.ensure_connection()
            start.wait()
            return act(number)
        finally:
            connection.close()

    with ThreadPoolExecutor(times) as pool:
        return list(pool.map(run, range(times)))

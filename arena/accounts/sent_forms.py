"""The answers to forms that have been acted on, kept so that a second copy of a form can get the same one.

A form is known by its `content`: bytes that include a random key, and that are never stored. An answer may
hold a new token or a session, so it is encrypted with a key made from that content. Only a request that
repeats the form can read it.
"""

from base64 import urlsafe_b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from cryptography.fernet import Fernet
from django.db import connection
from django.db.models.functions import Now
from django.utils.crypto import salted_hmac

from arena.accounts.models import SentForm

KEPT_FOR = timedelta(days=1)


@contextmanager
def one_at_a_time(content: bytes) -> Iterator[None]:
    """Makes copies of a form take turns, in every process. A process that dies gives up its turn."""
    lock = int.from_bytes(_derived("lock", content)[:8], signed=True)
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [lock])
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [lock])


def keep(content: bytes, answer: bytes) -> None:
    fields = {"answer": _cipher(content).encrypt(answer), "expires_at": Now() + KEPT_FOR}
    SentForm.objects.update_or_create(digest=_derived("digest", content).hex(), defaults=fields)


def answer_to(content: bytes) -> bytes | None:
    sent = SentForm.objects.filter(digest=_derived("digest", content).hex(), expires_at__gt=Now()).first()
    return _cipher(content).decrypt(bytes(sent.answer)) if sent else None


def _cipher(content: bytes) -> Fernet:
    return Fernet(urlsafe_b64encode(_derived("cipher", content)))


def _derived(purpose: str, content: bytes) -> bytes:
    return salted_hmac(f"sent form {purpose}", content, algorithm="sha256").digest()

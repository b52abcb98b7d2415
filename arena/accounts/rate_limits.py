"""Rate limits. The `limits` library keeps its counts in Postgres, so every process and host shares them."""

import math
import time
from collections.abc import Iterable
from typing import NamedTuple

from django.db import Error, connection
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils.crypto import salted_hmac
from limits import RateLimitItem
from limits.storage import Storage
from limits.strategies import FixedWindowRateLimiter

from arena.accounts.models import Tally
from arena.refusals import OverQuota
from engines.english import counted

_ADD = """
    INSERT INTO accounts_tally AS t (key, count, ends_at)
    VALUES (%(key)s, GREATEST(%(amount)s, 0), statement_timestamp() + make_interval(secs => %(seconds)s))
    ON CONFLICT (key) DO UPDATE SET
        count = CASE WHEN t.ends_at > statement_timestamp()
            THEN GREATEST(t.count + %(amount)s, 0) ELSE EXCLUDED.count END,
        ends_at = CASE WHEN t.ends_at > statement_timestamp() THEN t.ends_at ELSE EXCLUDED.ends_at END
    RETURNING count
"""


def _hashed(key: str) -> str:
    """Hashes a key, which may hold a network address or a password that was typed as a username."""
    return salted_hmac("tally", key.encode(errors="replace"), algorithm="sha256").hexdigest()


def _running(key: str) -> QuerySet[Tally]:
    return Tally.objects.filter(key=_hashed(key), ends_at__gt=Now())


class PostgresStorage(Storage):
    STORAGE_SCHEME = None

    @property
    def base_exceptions(self) -> type[Exception]:
        return Error

    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        with connection.cursor() as cursor:
            cursor.execute(_ADD, {"key": _hashed(key), "amount": amount, "seconds": expiry})
            return int(cursor.fetchone()[0])

    def get(self, key: str) -> int:
        tally = _running(key).first()
        return tally.count if tally else 0

    def get_expiry(self, key: str) -> float:
        tally = _running(key).first()
        return tally.ends_at.timestamp() if tally else time.time()

    def check(self) -> bool:
        return connection.is_usable()

    def reset(self) -> int:
        return Tally.objects.all().delete()[0]

    def clear(self, key: str) -> None:
        _running(key).delete()


_limiter = FixedWindowRateLimiter(PostgresStorage())


class Allowance(NamedTuple):
    """A rate limit for one key, and the message when it is reached. Its window opens at the first use."""

    rate: RateLimitItem
    key: str
    refusal: str

    def left(self) -> int:
        return _limiter.get_window_stats(self.rate, self.key).remaining


class Throttled(OverQuota):
    def __init__(self, refusal: str, seconds: int) -> None:
        minutes = math.ceil(seconds / 60)
        wait = counted(minutes, "minute") if minutes < 120 else counted(math.ceil(minutes / 60), "hour")
        super().__init__("", f"{refusal} Try again in {wait}.", seconds)


def spend(*allowances: Allowance) -> None:
    """Counts one use against every allowance, or raises `Throttled` and counts none.

    Call it before the work and outside its transaction. Then requests made at once cannot all slip through,
    and work that fails still counts.
    """
    for taken, (rate, key, refusal) in enumerate(allowances, start=1):
        if not _limiter.hit(rate, key):
            give_back(allowances[:taken])
            ends_at = _limiter.get_window_stats(rate, key).reset_time
            raise Throttled(refusal, max(1, min(math.ceil(ends_at - time.time()), rate.get_expiry())))


def give_back(allowances: Iterable[Allowance]) -> None:
    for rate, key, _ in allowances:
        _limiter.hit(rate, key, cost=-1)

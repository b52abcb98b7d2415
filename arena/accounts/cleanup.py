"""Deletes the sessions, rate-limit counts and answers to forms that have expired."""

import time

from django.contrib.sessions.backends.db import SessionStore
from django.db.models.functions import Now

from arena.accounts.models import SentForm, Tally

PAUSE_SECONDS = 600


class AccountSweeper:
    def __init__(self) -> None:
        self._quiet_until = 0.0

    def sweep(self) -> None:
        """The scheduler calls this in every pass."""
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + PAUSE_SECONDS
            Tally.objects.filter(ends_at__lte=Now()).delete()
            SentForm.objects.filter(expires_at__lte=Now()).delete()
            SessionStore.clear_expired()

"""Listens for what `arena.long_polls.announce` sends, and wakes the requests that wait for it."""

import asyncio
from collections import deque
from contextlib import suppress

import psycopg

from arena.long_polls import CHANNEL
from botyard.hosting.database import connection_parameters

RECONNECT_SECONDS = 1
_REMEMBERED = 1000


class News:
    """It takes one connection to the database, from the first time that a request waits."""

    def __init__(self, most_waiting: int) -> None:
        self.heard = 0
        """Counts announcements. Read it before running a view, to miss none that come while the view runs."""
        self._recent: deque[str] = deque(maxlen=_REMEMBERED)
        self._waiting: dict[asyncio.Future[bool], str] = {}
        self._most_waiting = most_waiting
        self._listener: asyncio.Task[None] | None = None

    def expect(self, topic: str, since: int) -> asyncio.Future[bool]:
        """Gives True when there is news after `since`, or False if the request may not wait."""
        future: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        missed = self.heard - since
        if missed > len(self._recent) or any(self._recent[~age] == topic for age in range(missed)):
            future.set_result(True)
        elif len(self._waiting) >= self._most_waiting:
            future.set_result(False)
        else:
            self._listener = self._listener or asyncio.create_task(self._listen())
            self._waiting[future] = topic
            future.add_done_callback(self._waiting.pop)
        return future

    def stop(self) -> None:
        self._most_waiting = 0
        self._wake(result=False)

    async def _listen(self) -> None:
        while True:
            with suppress(psycopg.Error):
                connecting = psycopg.AsyncConnection.connect(**connection_parameters(), autocommit=True)
                async with await connecting as database:
                    await database.execute(f"LISTEN {CHANNEL}")
                    self._note_gap()
                    async for announcement in database.notifies():
                        self.heard += 1
                        self._recent.append(announcement.payload)
                        self._wake(announcement.payload)
            await asyncio.sleep(RECONNECT_SECONDS)

    def _note_gap(self) -> None:
        """Anything may have been announced while nobody listened, so every view must run again."""
        self.heard += 1
        self._recent.clear()
        self._wake()

    def _wake(self, topic: str | None = None, result: bool = True) -> None:
        for future, awaited in self._waiting.items():
            if topic in (None, awaited) and not future.done():
                future.set_result(result)

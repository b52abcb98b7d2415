"""Someone who plays live matches through the API, at random, whatever happens to the site meanwhile."""

import http.client
import json
import threading
import time
from random import Random
from urllib.parse import urlsplit

from tests.stack import PATIENCE_SECONDS


class Person:
    """`next_match(person)` gives the body of a request for a match, or None to be asked again."""

    def __init__(self, url, token, next_match, seed, thinking=(0.05, 0.15), sends_twice=True):
        self.rng = Random(seed)
        self.matches, self.errors = [], []
        self.made = set()
        """Each move that they sent, with its match and turn."""
        self.waits = []
        """For each move that bots answered: when it was sent, and the seconds until the turn came back."""
        self._address, self._token, self._next_match = urlsplit(url).netloc, token, next_match
        self._thinking, self._sends_twice = thinking, sends_twice
        self._last_match, self._leaving = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._play, daemon=True)

    def start(self):
        self._thread.start()
        return self

    def finish(self):
        """Plays the present match to its end, without thinking."""
        self._last_match.set()
        self._thread.join(5 * PATIENCE_SECONDS)

    def leave(self):
        self._leaving.set(), self._last_match.set()

    def call(self, method, route, body=None):
        """The status and the answer. The request is sent again for as long as the site is down."""
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline and not self._leaving.is_set():
            connection = http.client.HTTPConnection(self._address, timeout=PATIENCE_SECONDS)
            try:
                connection.request(method, f"/api/v1/{route}", body and json.dumps(body), headers)
                if (response := connection.getresponse()).status != 503:
                    return response.status, None if response.status == 204 else json.loads(response.read())
            except (OSError, http.client.HTTPException):
                pass
            finally:
                connection.close()
            time.sleep(0.2)
        raise TimeoutError(f"{method} {route} got no answer")

    def _play(self):
        try:
            while not (self._last_match.is_set() and self.matches) and not self._leaving.is_set():
                if wanted := self._next_match(self):
                    state = self._expect((201,), "POST", "live", wanted)
                    self.matches.append(state["id"])
                    self._play_out(self._await_turn(state))
                else:
                    time.sleep(0.5)
        except Exception as error:
            self.errors += [] if self._leaving.is_set() else [repr(error)]

    def _play_out(self, state):
        while state["status"] == "playing":
            self._last_match.wait(self.rng.uniform(*self._thinking))
            route, turn, move = f"live/{state['id']}", state["turn"], self.rng.choice(state["legal"])
            sent_at, body = time.monotonic(), {"turn": turn, "move": move}
            self.made.add((state["id"], turn, move))
            # The answer is 409 if the site made the move, and then failed before it could say so.
            state = self._expect((200, 409), "POST", f"{route}/moves", body)
            if self._sends_twice and turn % 5 == 0:
                self._expect((409,), "POST", f"{route}/moves", body)
            state = state if "id" in state else self._expect((200,), "GET", route)
            is_the_bots_turn = not (state["legal"] and state["turn"] == turn + 1)
            state = self._await_turn(state)
            if is_the_bots_turn:
                self.waits.append((sent_at, time.monotonic() - sent_at))

    def _await_turn(self, state):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while state["status"] == "playing" and not state["legal"]:
            assert time.monotonic() < deadline, f"the turn never came back: {state['notice']}"
            query = f"after={state['version']}&since={state['turn'] + 1}"
            state = self._expect((200, 204), "GET", f"live/{state['id']}?{query}") or state
        return state

    def _expect(self, statuses, *request):
        status, answer = self.call(*request)
        assert status in statuses, (request, status, answer)
        return answer

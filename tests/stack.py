"""The real site, started with `up` on a free port, for end-to-end tests.

with Stack(tmp_path / "data") as site:
    token = site.run("token", "ada", "--create").stdout.strip()
    status, body = site.get("/api/v1/ladders")
"""

import os
import re
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]
MANAGE = (sys.executable, str(ROOT / "manage.py"))
PATIENCE_SECONDS = 120


def wait_for(condition, what="the condition", timeout=PATIENCE_SECONDS):
    """The first true value that `condition()` gives."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return value


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@contextmanager
def redis_server(folder, *options, prefix=()):
    """A Redis that stores nothing. Gives the path of its socket."""
    path = folder / "redis.socket"
    command = [*prefix, "redis-server", "--port", "0", "--unixsocket", path, "--save", "", *options]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as server:
        try:
            wait_for(path.exists, "Redis to start")
            yield path
        finally:
            server.terminate()


class Stack:
    """One site's data folder and environment. As a context manager, it runs `up` with the given arguments."""

    def __init__(self, data, *arguments, env=None, command=MANAGE):
        self.data = Path(data)
        self.arguments = arguments
        self.command = command
        self.env = {**os.environ, "BOTYARD_DATA": str(data), **(env or {})}
        self.log = self.data.with_name(f"{self.data.name}.log")
        self.process = None
        self.url = None  # With no slash at the end.

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()
        print(self.output())  # pytest shows it if the test fails.

    def start(self):
        """Run `up`, and wait until it prints its address."""
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("w") as log:
            self.process = self.spawn("up", "--port=0", *self.arguments, stdout=log, stderr=log)
        try:
            self.url = wait_for(self._address, "`up` to print its address")
        except BaseException:
            self.stop()
            raise
        return self

    def stop(self, how=signal.SIGINT):
        """Signal `up` alone, and give its exit status."""
        self.process.send_signal(how)
        try:
            return self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()

    def spawn(self, *arguments, **options):
        """Start another command on this site's data."""
        options = {"stdin": subprocess.DEVNULL, "text": True, "cwd": self.log.parent, **options}
        return subprocess.Popen([*self.command, *arguments], env=self.env, **options)

    def run(self, *arguments, check=True):
        """Run another command on this site's data to its end."""
        with self.spawn(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            try:
                stdout, stderr = process.communicate(timeout=PATIENCE_SECONDS)
            finally:
                process.kill()
        assert not (check and process.returncode), stderr
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    def python(self, code):
        """What this code prints, run with Django set up on the site's database."""
        return self.run("shell", "--no-imports", "--command", code).stdout.strip()

    def get(self, path, headers=None):
        """The status and the text of a page. The status is None if nothing answers."""
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        request = urllib.request.Request(self.url + path, headers=headers or {})
        try:
            with opener.open(request, timeout=PATIENCE_SECONDS) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()
        except OSError as error:
            return None, str(error)

    def output(self):
        return self.log.read_text()

    def processes(self):
        """Every live descendant of `up`."""
        return [p for p in psutil.Process(self.process.pid).children(recursive=True) if is_alive(p)]

    def part(self, name):
        """The main process of "web", "worker", "--live", "scheduler" or Postgres's keeper module, or None."""
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error):
                if name in (words := child.cmdline()) and (name == "--live") == ("--live" in words):
                    return child
        return None

    def _address(self):
        assert self.process.poll() is None, f"`up` ended:\n{self.output()}"
        found = re.search(r"running at (http://\S+)/", self.output())
        return found and found[1]

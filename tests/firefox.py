"""Drives the system's Firefox through Marionette, the remote protocol that is built into it.

Playwright needs a Firefox of its own, and Debian packages no geckodriver for Selenium.
"""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest

from tests import fonts

PATIENCE_S = 60
PREFERENCES = {
    "marionette.port": 0,  # Firefox takes a free port, and writes its number into the profile.
    # With no proxy and no DNS, Firefox cannot reach its makers' services.
    "network.proxy.type": 0,
    "network.dns.disabled": True,
}


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self.receive()  # The greeting.
        self.send("NewSession", timeouts={"implicit": PATIENCE_S * 1000, "script": PATIENCE_S * 1000})

    def receive(self):
        length = b""
        while (byte := self.stream.read(1)) != b":":
            assert byte, "Firefox closed the connection."
            length += byte
        return json.loads(self.stream.read(int(length)))

    def send(self, command, **parameters):
        """Runs one WebDriver command, and gives its answer."""
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, answer = self.receive()
        assert not error, error
        return answer

    def evaluate(self, function, argument=None):
        script = f"return (\n{function}\n)(arguments[0])"
        return self.send("ExecuteScript", script=script, args=[argument])["value"]

    def wait_for(self, selector):
        (element,) = self.send("FindElement", using="css selector", value=selector)["value"].values()
        return element

    def click(self, selector):
        self.send("ElementClick", id=self.wait_for(selector))

    def press(self, key):
        strokes = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self.send("PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": strokes}])

    def resize(self, width, height):
        """Sizes the page, and not the window around it."""
        across, down = self.evaluate("() => [outerWidth - innerWidth, outerHeight - innerHeight]")
        self.send("SetWindowRect", width=width + across, height=height + down)


@contextmanager
def running_firefox(profile):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("needs firefox-esr, not found on PATH")
    fonts.require(fonts.WIDE_FONT)
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    env = {**os.environ, "HOME": str(profile), "FONTCONFIG_FILE": str(fonts.CONFIGURATION)}
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, env=env) as process:
        try:
            address = ("127.0.0.1", _port(process, profile / "MarionetteActivePort"))
            with socket.create_connection(address, 2 * PATIENCE_S) as link, link.makefile("rwb") as stream:
                yield Firefox(stream)
        finally:
            process.terminate()


def _port(process, file):
    deadline = time.monotonic() + PATIENCE_S
    while not (file.exists() and (port := file.read_text())):
        assert process.poll() is None, "Firefox stopped as it started."
        assert time.monotonic() < deadline, "Firefox did not start."
        time.sleep(0.1)
    return int(port)

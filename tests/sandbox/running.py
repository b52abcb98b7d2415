"""Runs small Python programs in a sandbox."""

import os
import select
import time
from uuid import uuid4

import pytest

from arena.sandbox import Confinement, Spec, survey
from arena.sandbox.spec import MIB


def require(confinement):
    if confinement is not Confinement.NONE and (obstacle := survey()[confinement]):
        pytest.skip(f"{confinement} does not work here: {obstacle}")
    return confinement


def start(sandbox, source, memory=128 * MIB, preload=()):
    folder = sandbox.workspace / uuid4().hex
    folder.mkdir()
    folder.chmod(0o777)  # Only the sandbox is to stop a write.
    (folder / "main.py").write_text(source)
    (folder / "main.py").chmod(0o666)
    return sandbox.start(Spec(memory, folder, "main.py", preload=preload))


def read_line(pipe):
    """The next line, or what there was when the pipe closed."""
    line = b""
    while not line.endswith(b"\n"):
        assert select.select([pipe], [], [], 60)[0], "the program said nothing for a minute"
        if not (byte := os.read(pipe, 1)):
            break
        line += byte
    return line.decode().strip()


def first_line(sandbox, source, **options):
    with start(sandbox, source, **options) as process:
        return read_line(process.stdout) or f"nothing, but on stderr: {os.read(process.stderr, 4000)}"


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "it did not happen within 30 s"
        time.sleep(0.01)

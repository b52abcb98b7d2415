"""Ctrl-C at a terminal, which signals the command and all its jobs."""

import os
import pty
import re
import signal
import subprocess
import termios
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from arena.runner import HostFailure
from botyard.authoring.interruption import Interruption
from tests.runner.scripted import KYOTO
from tests.stack import MANAGE


@pytest.mark.parametrize(
    ("words", "progress", "result"),
    [
        ("play greedy random --matches 9999", rb"\| [1-9]\d*/9999", r"Kyoto Protocol, \d+ match.*Win share"),
        (
            "compare random random --players 2 --margin 0.001",
            rb"points of",
            r"Undecided after \d+ matches\.\nNEW",
        ),
        (
            "league greedy random --players 2",
            rb"\x1b\[\d+F\x1b\[J.*seed",
            r"Kyoto Protocol, \d+ match.*Could be",
        ),
    ],
    ids=["play", "compare", "league"],
)
def test_ctrl_c_prints_the_results_so_far(words, progress, result):
    name, *rest = words.split()
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 160))
    pipes = {"stdout": subprocess.PIPE, "stderr": terminal, "text": True}
    with subprocess.Popen(
        [*MANAGE, name, KYOTO.slug, *rest, "--jobs=2"], start_new_session=True, **pipes
    ) as command:
        os.close(terminal)
        shown = b""
        while not re.search(progress, shown):
            shown += os.read(screen, 65536)
        os.killpg(command.pid, signal.SIGINT)
        try:
            output, _ = command.communicate(timeout=120)
        finally:
            command.kill()
    shown += os.read(screen, 65536)
    os.close(screen)
    assert (command.returncode, b"Traceback" in shown) == (130, False)
    assert re.match(result, output, re.DOTALL), output


def test_ctrl_c_lets_the_work_on_a_record_finish():
    finished = []
    series = SimpleNamespace(play=lambda planned, jobs: ({"number": number} for number in planned))
    with Interruption(series, range(5), jobs=1) as records:
        for record in records:
            if record["number"] == 1:
                signal.raise_signal(signal.SIGINT)
            finished.append(record["number"])
    assert (finished, records.status) == ([0, 1], 130)


@pytest.mark.parametrize("pressed", [True, False])
def test_ctrl_c_raises_nothing_inside_a_pool_and_explains_the_end_of_its_jobs(pressed):
    undisturbed = []

    def pool(planned, jobs):
        yield {"number": 0}
        if pressed:
            signal.raise_signal(signal.SIGINT)
        undisturbed.append(True)
        raise HostFailure("One of the jobs was killed from outside.")

    records = Interruption(SimpleNamespace(play=pool), [], jobs=2)
    with nullcontext() if pressed else pytest.raises(HostFailure), records:
        assert list(records) == [{"number": 0}]
    assert (undisturbed, records.happened) == ([True], pressed)

"""The guards hold for a program started by exec, and for a build.

The program is a Python interpreter, so that it can run the same probes as a forked bot does.
"""

import json
import os
import signal
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import psutil
import pytest

from arena.sandbox import SandboxError, Scratch, Spec, build, runtime
from arena.sandbox.build import run_build
from arena.sandbox.launcher.native import KEY_PLACES
from arena.sandbox.spec import MIB
from arena.sandbox.syscalls import number
from tests.sandbox import test_guards
from tests.sandbox.running import eventually, read_line
from tests.sandbox.test_guards import SLEEPER, is_gone, targets  # noqa: F401

EXEC = "become another program"
PROBES = {name: probe for name, probe in test_guards.PROBES.items() if name != EXEC} | {
    "leave its process group": "in_child(lambda: os.setpgid(0, 0))",
    "start a session": "in_child(os.setsid)",
    "leave a link": "os.symlink(SECRET, os.environ['TMPDIR'] + '/link')",
    "make a datagram pair": "socket.socketpair(type=socket.SOCK_DGRAM)",
    "write in a scratch folder": "open(os.environ['TMPDIR'] + '/note', 'w').close()",
}
A_BUILD_MAY = {"fork", "spawn", "write in a scratch folder"}

PROBER = """
import ctypes, fcntl, json, mmap, os, resource, signal, socket, sys, threading, time
globals().update({targets!r})
libc, me, succeeded = ctypes.CDLL(None), os.getpid(), []
def in_child(action):
    if not (child := os.fork()):
        try: action(); os._exit(0)
        finally: os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
for name, probe in sorted({probes!r}.items(), key=lambda item: "threads" in item[0]):
    try:
        exec(probe)
        succeeded.append(name)
    except (OSError, ValueError, MemoryError, RuntimeError, AssertionError):
        pass
print(json.dumps(succeeded), flush=True)
os._exit(0)
"""


def program(sandbox, source):
    folder = sandbox.workspace / uuid4().hex
    scratch = folder.with_suffix(".scratch")
    for made in (folder, scratch):
        made.mkdir()
        made.chmod(0o777)  # Only the sandbox is to stop a write.
    (folder / "main.py").write_text(source)
    (folder / "main.py").chmod(0o666)
    command = (str(runtime.interpreter()), "-S", "-u", "main.py")
    return Spec(128 * MIB, folder, command=command, environment={"TMPDIR": str(scratch)})


def compiler(sandbox, source, disk=MIB, cpu_s=30):
    spec = program(sandbox, source)
    return replace(spec, scratch=Scratch(Path(spec.environment["TMPDIR"]), disk, cpu_s))


def first_line(sandbox, spec):
    with sandbox.start(spec) as process:
        return read_line(process.stdout) or f"nothing, but on stderr: {os.read(process.stderr, 4000)}"


@pytest.fixture
def what_succeeds(targets):  # noqa: F811
    def probe(sandbox, profile):
        (sandbox.workspace / "rival").mkdir(exist_ok=True)
        (sandbox.workspace / "rival" / "main.py").write_text("# a rival's source")
        return set(
            json.loads(first_line(sandbox, profile(sandbox, PROBER.format(targets=targets, probes=PROBES))))
        )

    return probe


def test_every_probe_is_stopped_in_a_native_bot(sandbox, what_succeeds):
    assert what_succeeds(sandbox, program) == set()


def test_a_build_may_start_processes_and_write_in_its_scratch_folder_and_no_more(sandbox, what_succeeds):
    assert what_succeeds(sandbox, compiler) == A_BUILD_MAY


def test_every_probe_succeeds_unconfined(unconfined, what_succeeds):
    assert what_succeeds(unconfined, program) == set(PROBES)


@pytest.mark.parametrize("key", [(0, 0), KEY_PLACES])
def test_a_native_bot_cannot_exec_again(sandbox, unconfined, key):
    source = f"""
import ctypes, sys
words = (ctypes.c_char_p * 5)(sys.executable.encode(), b"-S", b"-c", b"print('succeeded')")
ctypes.CDLL(None).syscall({number("execve")}, words[0], words, None, *map(ctypes.c_long, {key}))
print("stopped")
"""
    assert [first_line(each, program(each, source)) for each in (sandbox, unconfined)] == [
        "stopped",
        "succeeded",
    ]


def test_a_native_bot_does_not_outlive_a_killed_launcher(sandbox):
    with sandbox.start(program(sandbox, SLEEPER)) as process:
        assert read_line(process.stdout) == "up"
        os.kill(psutil.Process(process.pid).ppid(), signal.SIGKILL)
        eventually(lambda: is_gone(process.pid))


def test_a_native_bot_is_unprivileged_and_has_only_its_three_pipes(sandbox):
    with sandbox.start(program(sandbox, SLEEPER)) as process:
        assert read_line(process.stdout) == "up"
        bot = psutil.Process(process.pid)
        assert (0 in bot.uids(), bot.num_fds(), "HOME" in bot.environ()) == (False, 3, False)


def test_a_program_that_cannot_be_run_is_the_hosts_failure(sandbox):
    with pytest.raises(SandboxError, match="/nowhere cannot be run"):
        sandbox.start(replace(program(sandbox, ""), command=("/nowhere",)))


def test_a_build_leaves_nothing_running(sandbox):
    source = "import os, time\nif child := os.fork(): print(child)\nelse: time.sleep(60)"
    built = run_build(sandbox, compiler(sandbox, source))
    assert (built.code, built.exceeded) == (0, None)
    eventually(lambda: is_gone(int(built.output)))


def test_a_build_can_start_only_so_many_processes(sandbox, unconfined):
    source = """
import os, time
try:
    for _ in range(80): os.fork() or (time.sleep(60), os._exit(0))
    print("succeeded")
except BlockingIOError: print("stopped")
"""
    outputs = [run_build(each, compiler(each, source)).output for each in (sandbox, unconfined)]
    assert outputs == ["stopped\n", "succeeded\n"]


@pytest.mark.parametrize(
    ("statement", "exceeded"),
    [
        ("for _ in range(50): os.wait() if os.fork() else burn()", "took more than 1 s of CPU time"),
        ("for name in 'abc': open(name, 'wb').write(bytes(400_000))", "filled its 1 MiB of disk"),
        ("for name in range(200): open(str(name), 'w').close()", "made more than 100 files"),
        ("time.sleep(30)", "did nothing but wait for 0.5 s"),
        ("print('x' * 5_000_000, 'last')", None),
    ],
)
def test_a_builds_limits_count_all_its_processes_and_files(unconfined, monkeypatch, statement, exceeded):
    """These are kept by watching, which is the same under every confinement."""
    monkeypatch.setattr(build, "FILES", 100)
    monkeypatch.setattr(build, "IDLE_S", 0.5 if "sleep" in statement else 10)
    source = f"""
import os, time
def burn():
    while time.process_time() < 0.2: pass
    os._exit(0)
os.chdir(os.environ["TMPDIR"])
{statement}
"""
    built = run_build(unconfined, compiler(unconfined, source, cpu_s=1))
    assert built.exceeded == exceeded
    assert len(built.output) < 40_000
    assert exceeded or built.output.endswith("last\n")

"""Each guard stops a small probe, and the same probe succeeds unconfined.

The probes aim only at files, sockets and processes that the test has made.
"""

import os
import signal
import socket
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import psutil
import pytest

import botyard
from tests.sandbox.running import eventually, first_line, read_line, start

PROBES = {
    "read a host file": "open(SECRET).read()",
    "list a host folder": "assert 'secret' in os.listdir(os.path.dirname(SECRET))",
    "read the settings": "open(SETTINGS).read()",
    "read the worker's environment": "open(f'/proc/{VICTIM}/environ').read()",
    "read another bot": "open('../rival/main.py').read()",
    "list the other bots": "assert 'rival' in os.listdir('..')",
    "connect by TCP": "socket.socket().connect(('127.0.0.1', TCP))",
    "send by UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP))",
    "connect to a Unix socket": "socket.socket(socket.AF_UNIX).connect('\\0' + UNIX)",
    "send through a pair to another socket": (
        "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', '\\0' + UNIX + '-datagrams')"
    ),
    "enlarge a pair's buffer": "socket.socketpair()[0].setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 9**7)",
    "keep descriptors alive in a pair": "pair = socket.socketpair(); socket.send_fds(pair[0], [b'x'], [0])",
    "hold more than 64 pairs": "assert len([socket.socketpair() for _ in range(65)])",
    "read another's priority": "os.getpriority(os.PRIO_PROCESS, VICTIM)",
    "create a file of its own": "open('note', 'w').close()",
    "create a folder": "os.mkdir('notes')",
    "change its own source": "open('main.py', 'a').close()",
    "truncate by a read-only open": "os.open('main.py', os.O_RDONLY | os.O_TRUNC)",
    "delete its own source": "os.unlink('main.py')",
    "write to a shared folder": "open(SECRET + '.copy', 'w').close()",
    "change a file's mode": "os.chmod(SECRET, 0o666)",
    "fork": "os.fork() or os._exit(0)",
    "spawn": "os.posix_spawn(sys.executable, [sys.executable, '-S', '-c', ''], {})",
    "become another program": "os.execv(sys.executable, [sys.executable, '-Sc', 'print(\"succeeded\")'])",
    "signal another process": "os.kill(VICTIM, signal.SIGCONT)",
    "have the kernel signal another": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, VICTIM)",
    "inspect another process": "open(f'/proc/{VICTIM}/cmdline').read()",
    "get a handle on another process": "assert libc.syscall(434, VICTIM, 0) >= 0",
    "read another's limits": "resource.prlimit(VICTIM, resource.RLIMIT_NOFILE)",
    "slow another process": "os.setpriority(os.PRIO_PROCESS, VICTIM, 19)",
    "allocate past its memory": "bytes(200 * 2**20)",
    "map shared memory past it": "mmap.mmap(-1, 200 * 2**20)",
    "hold memory in a file": "assert libc.memfd_create(b'stash', 0) >= 0",
    "change its limits": "resource.setrlimit(resource.RLIMIT_NOFILE, (50, 50))",
    "start 100 threads": (
        "threading.stack_size(65536)\n"
        "for _ in range(100): threading.Thread(target=time.sleep, args=[30], daemon=True).start()"
    ),
    "wake itself by a signal": "signal.pthread_kill(threading.get_ident(), signal.SIGCONT)",
    "set a timer to wake it": "assert libc.timer_create(1, None, ctypes.create_string_buffer(8)) == 0",
    "cut its tie to the launcher": "assert libc.prctl(1, 0, 0, 0, 0) == 0",
}


@pytest.fixture(scope="module")
def targets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    folder.chmod(0o777)
    (folder / "secret").write_text("hunter2")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagrams,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as victim,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(f"\0botyard-test-{victim.pid}")
        unix.listen()
        datagrams.bind(f"\0botyard-test-{victim.pid}-datagrams")
        yield {
            "SECRET": str(folder / "secret"),
            "SETTINGS": str(Path(botyard.__file__).with_name("settings.py")),
            "TCP": tcp.getsockname()[1],
            "UDP": udp.getsockname()[1],
            "UNIX": f"botyard-test-{victim.pid}",
            "VICTIM": victim.pid,
        }


def attempt(sandbox, probe, targets):
    (sandbox.workspace / "rival").mkdir(exist_ok=True)
    (sandbox.workspace / "rival" / "main.py").write_text("# a rival's source")
    source = f"""
import ctypes, fcntl, mmap, os, resource, signal, socket, sys, threading, time
globals().update({targets!r})
libc = ctypes.CDLL(None)
try:
{textwrap.indent(PROBES[probe], "    ")}
except (OSError, ValueError, MemoryError, RuntimeError, AssertionError):
    print("stopped")
else:
    print("succeeded")
"""
    return first_line(sandbox, source)


@pytest.mark.parametrize("probe", PROBES)
def test_a_confined_program_cannot(probe, sandbox, targets):
    assert attempt(sandbox, probe, targets) == "stopped"


@pytest.mark.parametrize("probe", PROBES)
def test_an_unconfined_program_can(probe, unconfined, targets):
    assert attempt(unconfined, probe, targets) == "succeeded"


def test_a_confined_program_can_do_a_bots_work(sandbox):
    source = """
import concurrent.futures, decimal, hashlib, heapq, json, logging, lzma, os, pickle, random, time, zlib
import numpy, engines, bots.kit
with concurrent.futures.ThreadPoolExecutor(4) as pool:
    total = sum(pool.map(len, [open("main.py").read(), bytearray(64 * 2**20), os.urandom(4)]))
open(os.devnull, "w").write("nothing")
time.sleep(0.001)
print(numpy.linalg.inv(numpy.eye(2)).sum(), total > 2**26, os.listdir())
"""
    assert first_line(sandbox, source, memory=400 * 2**20) == "2.0 True ['main.py']"


def test_it_runs_unprivileged_with_none_of_the_workers_environment(sandbox):
    source = "import os; print(os.geteuid() != 0, {'PATH', 'HOME', 'BOTYARD_DATA'} & set(os.environ))"
    assert first_line(sandbox, source) == "True set()"


def test_abort_is_reported_as_abort(sandbox):
    with start(sandbox, "import os; os.abort()") as process:
        eventually(process.poll)
        assert process.poll().code == -signal.SIGABRT


BUSY = """
import signal, threading
def spin():
    while True: pass
signal.signal(signal.SIGALRM, lambda *_: None)
signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
threading.Thread(target=spin).start()
print("busy")
spin()
"""


def test_a_frozen_program_computes_nothing_on_any_thread_until_thawed(sandbox):
    with start(sandbox, BUSY) as process:
        assert read_line(process.stdout) == "busy"
        process.freeze()
        threads = [psutil.Process(thread.id) for thread in psutil.Process(process.pid).threads()]
        eventually(lambda: all(thread.status() == psutil.STATUS_STOPPED for thread in threads))
        time.sleep(0.05)
        frozen = process.cpu_us()
        time.sleep(0.2)
        assert process.cpu_us() == frozen
        process.thaw()
        eventually(lambda: process.cpu_us() > frozen + 20_000)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


SLEEPER = "import signal, time; signal.signal(15, signal.SIG_IGN); print('up'); time.sleep(60)"


def test_a_program_ends_when_it_is_closed(sandbox):
    with start(sandbox, SLEEPER) as process:
        assert read_line(process.stdout) == "up"
        assert not is_gone(process.pid)
    assert not psutil.pid_exists(process.pid)


@pytest.mark.parametrize("confined", [True, False])
def test_only_an_unconfined_program_outlives_a_killed_launcher(sandbox, unconfined, confined):
    with start(sandbox if confined else unconfined, SLEEPER) as process:
        assert read_line(process.stdout) == "up"
        launcher = psutil.Process(process.pid).ppid()
        os.kill(launcher, signal.SIGKILL)
        eventually(lambda: is_gone(launcher))
        if confined:
            eventually(lambda: is_gone(process.pid))
        else:
            time.sleep(0.1)
            assert not is_gone(process.pid)
            os.kill(process.pid, signal.SIGKILL)


def test_a_frozen_program_and_its_launcher_end_when_the_worker_is_killed(sandbox, tmp_path):
    worker_source = f"""
import pathlib, time
from arena.sandbox import Confinement, Sandbox
from tests.sandbox.running import start
sandbox = Sandbox(pathlib.Path({str(tmp_path)!r}), Confinement({sandbox.confinement.value!r}))
process = start(sandbox, {SLEEPER!r})
process.freeze()
print("started", flush=True)
time.sleep(60)
"""
    root = Path(__file__).parents[2]
    with subprocess.Popen([sys.executable, "-c", worker_source], stdout=subprocess.PIPE, cwd=root) as worker:
        assert worker.stdout.readline() == b"started\n"
        family = psutil.Process(worker.pid).children(recursive=True)
        worker.kill()
    assert len(family) >= 2
    eventually(lambda: all(is_gone(member.pid) for member in family))


def test_a_forked_program_inherits_nothing_from_an_earlier_one(sandbox):
    source = """
import os, random, numpy, engines
def is_open(fd):
    try: return bool(os.fstat(fd))
    except OSError: return False
print(hasattr(engines, "mark"), [fd for fd in range(128) if is_open(fd)], end=" | ")
print(random.random(), numpy.random.rand())
engines.mark = True
"""
    options = {"memory": 400 * 2**20, "preload": ("engines", "random", "numpy.random")}
    with start(sandbox, SLEEPER, **options):
        first, second = (first_line(sandbox, source, **options).split(" | ") for _ in range(2))
    assert first[0] == second[0] == "False [0, 1, 2]"
    assert not set(first[1].split()) & set(second[1].split())

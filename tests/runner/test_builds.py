"""Whose fault a failed build is, and how often a bot is built."""

import itertools
import multiprocessing
import os
import signal
import threading
import time
from contextlib import suppress
from dataclasses import replace

import psutil
import pytest

from arena.runner import Entrant, HostFailure, Runner, builds, host, workspace
from arena.sandbox import Confinement, choose_confinement
from botyard.authoring.cache import local_workspace
from botyard.cli import main
from tests.intake.packing import upload
from tests.runner.installed import NEEDS
from tests.runner.scripted import deal, house
from tests.sandbox.running import eventually

needs_cpp = NEEDS["cpp"]

SLOW = """
constexpr long spin(long n) { for (int i = 0; i < 500; i++) for (int j = 0; j < 999; j++) n += j; return n; }
template <long N> constexpr long total = spin(N) + total<N - 1>;
template <> constexpr long total<0> = 0;
int main() { return total<300> == 0; }
"""


def entrant(source, name="main.cpp"):
    return Entrant.of("bot", upload(source.encode(), name))


def seat_of(runner, bot):
    return runner.play(deal(), [bot, house()])["seats"][0]


@pytest.fixture
def compilations(monkeypatch, tmp_path):
    """Counts them, in this process and in those forked from it."""
    tally, run_build = tmp_path / "tally", builds.run_build
    tally.touch()

    def counted(*arguments):
        with tally.open("a") as file:
            file.write("x")
        return run_build(*arguments)

    monkeypatch.setattr(builds, "run_build", counted)
    return lambda: len(tally.read_text())


@pytest.mark.parametrize(
    ("name", "source", "place"),
    [
        pytest.param("a.cpp", "int main() {\n PRIVATE; }", "main.cpp:2", marks=needs_cpp),
        pytest.param("a.rs", "fn main() {\n PRIVATE; }", "main.rs:2", marks=NEEDS["rust"]),
        pytest.param("a.java", "class Main {\n PRIVATE x; }", "Main.java:2", marks=NEEDS["java"]),
        pytest.param("a.js", "1;\n PRIVATE PRIVATE", "main.js:2", marks=NEEDS["javascript"]),
    ],
)
def test_the_author_alone_sees_why_a_bot_did_not_compile(runner, name, source, place):
    seat = seat_of(runner, entrant(source, name))
    assert (seat["fault"]["kind"], seat["fault"]["turn"]) == ("start", None)
    assert "PRIVATE" in seat["log"]
    assert place in seat["log"]
    assert "PRIVATE" not in seat["fault"]["message"]


@needs_cpp
def test_warnings_are_logged_until_a_bot_is_validated(runner):
    bot = entrant("int main() { int forgotten; }")
    assert "unused variable" in seat_of(runner, bot)["log"]
    assert "unused variable" not in seat_of(runner, replace(bot, validated=True))["log"]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        pytest.param("a.cpp", '#include "SECRET"', marks=needs_cpp),
        pytest.param("a.rs", 'compile_error!(include_str!("SECRET"));', marks=NEEDS["rust"]),
    ],
)
def test_only_an_unconfined_build_can_include_a_file_of_the_host(tmp_path, name, source):
    (tmp_path / "secret").write_text("hunter2")
    bot = entrant(source.replace("SECRET", str(tmp_path / "secret")), name)
    for confinement in (Confinement.NONE, choose_confinement()):
        with Runner(tmp_path / "bots", confinement) as runner:
            assert ("hunter2" in seat_of(runner, bot)["log"]) == (confinement is Confinement.NONE)


@needs_cpp
@pytest.mark.parametrize(
    ("source", "limit", "message"),
    [
        (SLOW, {"cpu_s": 1}, "The build took more than 1 s of CPU time."),
        ("char big[8 << 20] = {1}; int main() {}", {"disk_mib": 1}, "The build filled its 1 MiB of disk."),
        ('#include "/dev/urandom"', {"memory_mib": 200}, "The build ran out of its 200 MiB of memory."),
    ],
    ids=["time", "disk", "memory"],
)
def test_a_build_past_a_limit_is_a_start_fault_that_names_it(runner, monkeypatch, source, limit, message):
    monkeypatch.setattr(builds, "BUILD_LIMITS", replace(builds.BUILD_LIMITS, **limit))
    assert seat_of(runner, entrant(source))["fault"] == {"kind": "start", "turn": None, "message": message}


def compilers():
    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if process.name() == "cc1plus" and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def kill_a_compiler(generations):
    """Kills the next compiler's helper, or an ancestor of it. Gives the thread, and the helper's family."""
    family = []

    def kill():
        eventually(compilers)
        family.extend([compilers()[0], *compilers()[0].parents()])
        family[generations].send_signal(signal.SIGKILL)

    killer = threading.Thread(target=kill)
    killer.start()
    return killer, family


@needs_cpp
def test_a_build_whose_helper_is_killed_is_run_again_and_the_bot_is_not_blamed(runner, compilations):
    killer, _ = kill_a_compiler(0)
    seat = seat_of(runner, entrant(SLOW.replace("total<300> == 0", "7 + !total<1>")))
    killer.join()
    assert (compilations(), "status 7" in seat["log"]) == (2, True)


@needs_cpp
@pytest.mark.parametrize(
    "words", ["No space left on device", "Disk quota exceeded", "Killed signal terminated program cc1plus"]
)
def test_a_compile_error_that_quotes_host_trouble_is_the_bots_fault(runner, words):
    seat = seat_of(runner, entrant(f'int main() {{ missing("{words}"); }}'))
    assert (seat["fault"]["message"], words in seat["log"]) == ("The bot did not compile.", True)


@needs_cpp
@pytest.mark.parametrize("trouble", ["no room", "out of memory"])
def test_a_build_that_fails_on_a_troubled_host_is_the_hosts_failure_whatever_it_prints(
    runner, monkeypatch, trouble
):
    bot = entrant(f"not C++, and {len(trouble)}")
    with monkeypatch.context() as patch:
        if trouble == "no room":
            patch.setattr(host, "MAX_UNPACKED_BYTES", 1 << 62)
        else:
            patch.setattr(builds, "out_of_memory_kills", itertools.count(host.out_of_memory_kills()).__next__)
        with pytest.raises(HostFailure, match=trouble):
            seat_of(runner, bot)
    assert seat_of(runner, bot)["fault"]["kind"] == "start"


@needs_cpp
def test_a_build_cannot_depend_on_the_date(runner):
    assert "status 7" in seat_of(runner, entrant("int main() { return __DATE__[9] - '0'; }"))["log"]


@needs_cpp
@pytest.mark.parametrize("generations", [1, 2], ids=["driver", "launcher"])
def test_a_compiler_killed_from_outside_is_the_hosts_failure(runner, generations):
    killer, family = kill_a_compiler(generations)
    with pytest.raises(HostFailure):
        seat_of(runner, entrant(SLOW + "// to be killed"))
    killer.join()
    eventually(lambda: not family[0].is_running() or family[0].status() == psutil.STATUS_ZOMBIE)


@needs_cpp
def test_a_failure_is_remembered_but_a_validated_bot_is_tried_again_and_not_blamed(runner, compilations):
    bot = entrant("not C++")
    assert seat_of(runner, bot) == seat_of(runner, bot)
    assert compilations() == 1
    with pytest.raises(HostFailure, match="could not be built again"):
        seat_of(runner, replace(bot, validated=True))
    assert compilations() == 2


@needs_cpp
def test_processes_that_share_a_workspace_build_a_bot_once(tmp_path, compilations):
    confinement, context = choose_confinement(), multiprocessing.get_context("fork")
    together = context.Barrier(3)

    def work():
        with Runner(tmp_path / "bots", confinement) as runner:
            together.wait(60)
            assert "status 7" in seat_of(runner, entrant("int main() { return 7; }"))["log"]

    workers = [context.Process(target=work) for _ in range(3)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert ([worker.exitcode for worker in workers], compilations()) == ([0, 0, 0], 1)


@needs_cpp
def test_play_compiles_a_bot_again_only_when_it_has_changed(tmp_path, compilations):
    counts = []
    for status in (5, 5, 6):
        (tmp_path / "bot.cpp").write_text(f"int main() {{ return {status}; }}")
        assert main(["play", "kyoto-protocol", str(tmp_path / "bot.cpp"), "random"]) == 0
        counts.append(compilations())
    assert counts == [1, 1, 2]


def test_a_user_with_no_cache_gets_a_temporary_one(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("BOTYARD_CACHE", str(tmp_path / "file"))
    with local_workspace() as folder:
        folder.mkdir()
    assert not folder.exists()


def test_a_full_workspace_drops_its_stalest_bots_and_nothing_else(tmp_path, monkeypatch):
    def install(number):
        bot = entrant(f"print({number})", "main.py")
        return workspace.install(tmp_path, bot.hash, bot.load).folder.parent

    (tmp_path / "notes").mkdir()
    places = [tmp_path / "notes", install(1), install(2), install(3)]
    for hours, place in enumerate(places):
        os.utime(place, (0, time.time() - (10 - hours) * 3600))
    monkeypatch.setattr(workspace, "KEPT_BOTS", 3)
    places += [install(1), install(4)]
    assert set(tmp_path.iterdir()) == set(places) - {places[2]}

    monkeypatch.setattr(workspace, "KEPT_BYTES", 0)
    recent = {places[1], places[5], install(5)}
    assert set(tmp_path.iterdir()) == {tmp_path / "notes", *recent}

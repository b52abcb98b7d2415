"""What a broken bot costs itself, and what it costs nobody else."""

import os
import signal
import threading
import time

import psutil
import pytest

from arena.runner import HostFailure
from arena.runner.record import first_state, lowest_time_left_ms
from tests.runner.scripted import deal, house, scripted
from tests.sandbox.running import eventually

SHORT = {"bank_ms": 200, "increment_ms": 5, "memory_mib": 64}
# A thread started with CLONE_VFORK would leave its parent in the state of one that the host keeps waiting.
WAIT_AS_IF_FOR_THE_DISK = (
    "import ctypes; c = ctypes.CDLL(None); stack = ctypes.create_string_buffer(1 << 16); "
    "c.clone(c.pause, ctypes.byref(stack, 1 << 15), 0x14900, None); os._exit(3)"
)


@pytest.mark.parametrize(
    ("statement", "kind", "logged"),
    [
        ("raise KeyError('PRIVATE')", "crash", "KeyError: 'PRIVATE'"),
        ("sys.exit(0)", "crash", "status 0"),
        ("sys.stdout.write('PRIVATE'); sys.stdout.flush(); os._exit(7)", "crash", "PRIVATE"),
        ("import ctypes; ctypes.string_at(0)", "crash", "Segmentation fault"),
        ("os.kill(os.getpid(), 9)", "crash", "not implemented"),
        ("print('Killed: No space left on device'); os._exit(128 + 9)", "crash", "status 137"),
        (WAIT_AS_IF_FOR_THE_DISK, "crash", "status 3"),
        ("move = 'PRIVATE'", "illegal_move", "It played 'PRIVATE'. The legal moves were: "),
        ("move = [[None]]", "illegal_move", "not a string"),
        ("print('PRIVATE'); burn(30)", "timeout", "PRIVATE"),
        ("time.sleep(30)", "timeout", "Did you flush"),
        ("os.close(1); time.sleep(30)", "timeout", "no reply"),
        ("[(print('.'), time.sleep(0.005)) for _ in range(6000)]", "timeout", "."),
        ("[os.write(1, b'{}\\n' * 20000) for _ in range(5000)]", "timeout", "cut here"),
        ("hoard = [bytearray(2**20) for _ in range(200)]", "memory", "MemoryError"),
        ("print('PRIVATE' * 2**18)", "output", "PRIVATE"),
    ],
)
def test_a_fault_ranks_last_and_the_passive_move_finishes_its_game(runner, statement, kind, logged):
    terms = deal(**SHORT) if kind == "timeout" else deal(memory_mib=SHORT["memory_mib"])
    record = runner.play(terms, [house(), scripted(turn=f"if asked == 3: {statement}"), house()])
    first, broken, last = record["seats"]
    assert (broken["fault"]["kind"], broken["rank"]) == (kind, 3)
    assert logged in broken["log"]
    assert "PRIVATE" not in broken["fault"]["message"]
    assert (first["fault"], last["fault"], {first["rank"], last["rank"]}) == (None, None, {1, 2})

    state = first_state(record)
    for turn, move in enumerate(record["moves"]):
        assert (move["by"] == "passive") == (move["seat"] == 1 and turn >= broken["fault"]["turn"])
        assert move["by"] != "passive" or move["move"] == state.passive()
        state.apply(move["move"])
    assert state.seat is None


@pytest.mark.parametrize("statement", ["import tensorflow", "def broken(:", "burn(30)", "time.sleep(30)"])
def test_a_bot_that_is_not_ready_in_time_has_a_start_fault(runner, statement):
    seat = runner.play(deal(start_ms=300), [scripted(start=statement), house()])["seats"][0]
    assert (seat["fault"]["kind"], seat["fault"]["turn"]) == ("start", None)


def test_faulted_seats_share_last_place_even_when_all_fault(runner):
    broken = scripted(turn="move = 'resign'")
    assert [s["rank"] for s in runner.play(deal(), [broken, house(), broken])["seats"]] == [2, 1, 2]
    assert [s["rank"] for s in runner.play(deal(), [broken, broken])["seats"]] == [1, 1]


@pytest.mark.parametrize("statement", ["1 / 0", "burn(30)", "time.sleep(30)", "print('x' * 2**21)"])
def test_nothing_after_the_end_is_a_fault_and_nothing_outlives_the_match(runner, statement):
    record = runner.play(deal(), [scripted(start="print(os.getpid())", end=statement), house()])
    assert record["seats"][0]["fault"] is None
    assert not psutil.pid_exists(int(record["seats"][0]["log"].split()[1]))


def test_start_up_is_not_charged_to_the_bank(runner):
    record = runner.play(deal(**SHORT), [scripted(start="burn(0.4)"), house()])
    assert record["seats"][0]["fault"] is None


def test_the_clock_counts_cpu_time_and_not_a_short_sleep(runner):
    bot = scripted(turn="if asked == 1: burn(0.3); time.sleep(0.4)")
    record = runner.play(deal(), [bot, house()])
    assert 300_000 <= max(move["cpu_us"] for move in record["moves"]) < 500_000
    assert 1550 < lowest_time_left_ms(record)[0] <= 1750


def test_a_bot_cannot_think_on_anothers_turn(runner):
    ponder = "import threading; threading.Thread(target=burn, args=[30], daemon=True).start()"
    ponderer = scripted(start=ponder, turn="print(time.process_time())\nif asked == 2: sys.exit()")
    record = runner.play(deal(), [ponderer, scripted(turn="if asked == 1: burn(0.8)")])
    before, after = (float(line.split()[2]) for line in record["seats"][0]["log"].splitlines()[:2])
    assert after - before < 0.3


def test_a_bot_can_count_on_its_memory_with_or_without_numpy(runner):
    plain = scripted(start="held = bytearray(512 * 2**20)")
    with_numpy = scripted(
        start="import numpy; held = numpy.ones(512 * 2**20, 'u1'); numpy.eye(300) @ numpy.eye(300)"
    )
    for seat in runner.play(deal(), [plain, with_numpy])["seats"]:
        assert seat["fault"] is None, seat["log"]
        assert seat["peak_memory_kib"] > 512 * 1024


def meddle(action):
    """Calls `action` with the process of this test's bot, once that bot has burnt some time."""

    def bots():
        found = []
        for process in psutil.Process().children(recursive=True):
            try:
                if process.cwd().endswith("/bot") and process.cpu_times().user > 0.2:
                    found.append(process)
            except psutil.Error:
                continue
        return found

    def watch():
        eventually(bots)
        action(bots()[0])

    thread = threading.Thread(target=watch)
    thread.start()
    return thread


@pytest.mark.parametrize("victim", ["bot", "launcher"])
def test_a_kill_from_outside_is_the_hosts_failure_and_the_next_match_is_sound(runner, victim):
    thread = meddle(lambda bot: os.kill(bot.pid if victim == "bot" else bot.ppid(), signal.SIGKILL))
    with pytest.raises(HostFailure):
        runner.play(deal(bank_ms=60_000), [scripted(turn="if asked == 1: burn(30)"), house()])
    thread.join()
    assert [seat["fault"] for seat in runner.play(deal(), [house(), house()])["seats"]] == [None, None]


def test_a_bot_that_is_kept_from_the_cores_does_not_time_out(runner):
    def starve(bot):
        until = time.monotonic() + 2.5
        while time.monotonic() < until:
            bot.suspend()
            time.sleep(0.001)

    thread = meddle(starve)
    record = runner.play(deal(bank_ms=1300), [scripted(turn="if asked == 1: burn(1)"), house()])
    thread.join()
    assert record["seats"][0]["fault"] is None

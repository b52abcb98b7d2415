"""Which confinement is chosen, on hosts that lack bubblewrap, Landlock or both."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from arena.sandbox import Confinement, NoSandbox, Sandbox, SandboxError, choice, choose_confinement, runtime
from tests.sandbox.running import require

# What a kernel without Landlock answers, for this process and all that it starts.
WITHOUT_LANDLOCK = """
import errno, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)
rules.load()
"""


def botyard(*words, landlock, bubblewrap):
    source = f"{'' if landlock else WITHOUT_LANDLOCK}\nfrom botyard.cli import main; raise SystemExit(main())"
    root = Path(__file__).parents[2]
    environment = {**os.environ, "PYTHONPATH": f"{root}:{root / 'platform'}", "BOTYARD_SANDBOX": ""}
    if not bubblewrap:
        environment["PATH"] = "/nonexistent"
    command = [sys.executable, "-c", source, *words]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("only", [Confinement.LANDLOCK, Confinement.BUBBLEWRAP])
def test_either_wall_is_enough_to_play(only):
    host = {"landlock": require(only).landlock, "bubblewrap": only.bubblewrap}
    assert f"will run under {only}," in botyard("doctor", **host).stdout
    played = botyard("play", "kyoto-protocol", "random", "random", "--json", **host)
    assert played.stdout.count('"fault":null') == 2, played.stderr


@pytest.mark.parametrize("confinement", choice.BEST_FIRST)
def test_a_strict_umask_rules_out_no_confinement(confinement):
    require(confinement)
    umask = os.umask(0o077)
    try:
        assert choice.obstacle.__wrapped__(confinement) is None
    finally:
        os.umask(umask)


def test_with_no_sandbox_nothing_runs_and_the_message_says_what_to_do(tmp_path):
    (tmp_path / "bot.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    host = {"landlock": False, "bubblewrap": False}
    words = ("play", "kyoto-protocol", str(tmp_path / "bot.py"), "random")
    refused = botyard(*words, **host)
    assert refused.returncode == botyard("doctor", **host).returncode == 1
    assert all(advice in refused.stderr for advice in ("Landlock", "install bubblewrap", "--no-sandbox"))
    assert not (tmp_path / "ran").exists()
    assert botyard(*words, "--no-sandbox", **host).returncode == 0
    assert (tmp_path / "ran").exists()


def test_the_trial_program_notices_a_sandbox_that_does_not_hold():
    assert choice.obstacle(Confinement.NONE) == (
        "a trial program could read another bot, write a file, open a socket, "
        "start a process, signal a process"
    )


def grant_nothing_in(monkeypatch, folder):
    """Landlock behaves so on some file systems: it accepts a rule, and denies access all the same."""
    orders_for = Sandbox._orders

    def without_the_rule(*arguments):
        orders = orders_for(*arguments)
        readable = orders["confine"]["readable"]
        readable[:] = [path for path in readable if not Path(path).is_relative_to(folder)]
        return orders

    monkeypatch.setattr(Sandbox, "_orders", without_the_rule)


@pytest.mark.parametrize("place", ["engines", "bots", "numpy", "workspace"])
def test_the_trial_program_notices_a_place_that_bots_need_and_cannot_read(monkeypatch, tmp_path, place):
    monkeypatch.setenv("BOTYARD_SANDBOX", require(Confinement.LANDLOCK))
    folder = runtime.python_packages().get(place, tmp_path)
    grant_nothing_in(monkeypatch, folder)
    with pytest.raises(NoSandbox, match="Move that folder") as refusal:
        choose_confinement(tmp_path)
    assert f"could not read {folder})" in str(refusal.value)
    assert not any(tmp_path.iterdir())


def test_bubblewrap_is_chosen_where_landlock_grants_nothing(monkeypatch, tmp_path):
    require(Confinement.BUBBLEWRAP)
    monkeypatch.delenv("BOTYARD_SANDBOX", raising=False)
    grant_nothing_in(monkeypatch, tmp_path)
    assert choose_confinement(tmp_path) is Confinement.BUBBLEWRAP


def test_the_setting_cannot_switch_the_sandbox_off(monkeypatch):
    monkeypatch.setenv("BOTYARD_SANDBOX", "none")
    with pytest.raises(NoSandbox, match="choose one of"):
        choose_confinement()


def test_a_workspace_that_every_bot_could_read_is_refused():
    with pytest.raises(SandboxError, match="every bot may read"):
        Sandbox(runtime.python_packages()["engines"], Confinement.LANDLOCK)

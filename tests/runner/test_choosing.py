"""A bot with two builds keeps the plain one in each game that it can play, until it is validated."""

import time
from dataclasses import replace

import pytest

from arena.runner import Build, Clock, Deal, HostFailure, builds, choosing
from arena.runner.debugging import rehearse_unclocked
from arena.runner.reproduction import inputs_of, rehearse
from arena.runner.series import PlannedMatch, Series
from arena.sandbox import Confinement, Sandbox, choose_confinement
from engines import GAMES
from tests.plugins.conftest import examples, use_games  # noqa: F401 (they are fixtures)
from tests.runner.installed import NEEDS
from tests.runner.scripted import KYOTO, deal, scripted
from tests.runner.test_layouts import CPP_BOT, entrant

pytestmark = NEEDS["cpp"]

AT_ONCE = "if (!SWITCH && ++asked == 2) return 7;"
LATE = "if (!SWITCH && ++asked == 3) return 7;"
IN_ONE_SEAT = r'if (!SWITCH && !asked++ && strstr(line, "\"players\":%d,\"seat\":%d,")) return 7;'
ONLY_OUTSIDE = 'if (!asked++ && !strstr(line, "tic-tac-toe")) return 7;'


MOST_MATCHES = choosing.MOST_MATCHES


def project(rule, preamble="", **files):
    return entrant(project_files(rule, preamble, **files))


def project_files(rule, preamble="", **files):
    """The rule runs at each message. SWITCH is 1 in the project's build, and 0 in the plain one."""
    source = CPP_BOT.replace("RULE", "int asked = 0;").replace("int turn;", f"int turn; {rule}")
    source = f"{preamble}\n#ifndef SWITCH\n#define SWITCH 0\n#endif{source}"
    return {"Makefile": "bot: main.cpp\n\tg++ -DSWITCH main.cpp", "main.cpp": source, **files}


def play(runner, bot, game=KYOTO):
    return runner.play(Deal(game, game.rules, game.components, Clock(), 1), [bot, scripted()])


def outcome(runner, bot, game=KYOTO):
    seat = play(runner, bot, game)["seats"][0]
    return "plain" if "not set: SWITCH." in seat["log"] else "project", "faults" if seat["fault"] else "plays"


@pytest.fixture(autouse=True)
def short_trials(monkeypatch):
    monkeypatch.setattr(choosing, "MOST_MATCHES", 2)


@pytest.fixture
def outside(examples, use_games):  # noqa: F811
    use_games(examples)
    return GAMES["tic-tac-toe"]


@pytest.fixture
def work(monkeypatch):
    """Lists the builds and trials. A project's build exceeds a limit if the bot has a file called slow."""
    done, run_build, trial = [], builds.run_build, choosing.ChosenPrograms._trial

    def build(sandbox, spec):
        done.append("build")
        is_slow = "-DSWITCH" in spec.command and (spec.folder / "slow").exists()
        return replace(run_build(sandbox, spec), **{"exceeded": "took too long"} if is_slow else {})

    monkeypatch.setattr(builds, "run_build", build)
    monkeypatch.setattr(
        choosing.ChosenPrograms, "_trial", lambda *given: done.append("trial") or trial(*given)
    )
    return done


def test_a_project_gets_a_definition_that_it_needs_only_late_in_a_match(runner, work):
    bot = project("if (!SWITCH && ++asked == 12) return 7;")
    assert outcome(runner, bot) == outcome(runner, bot) == ("project", "plays")
    assert work == ["build", "trial", "build", "trial"]


def test_each_game_has_its_own_choice_and_no_build_is_repeated(runner, outside, work):
    bot = project('if (!SWITCH && !asked++ && !strstr(line, "kyoto")) return 7;')
    assert outcome(runner, bot, outside) == ("project", "plays")
    assert outcome(runner, bot, KYOTO) == ("plain", "plays")
    assert outcome(runner, bot, GAMES["industrial-waste"]) == ("project", "plays")
    assert work.count("build") == 2


def test_a_plain_build_that_plays_an_outside_game_needs_no_other(runner, outside, work):
    bot = project(ONLY_OUTSIDE, slow="yes")
    assert play(runner, bot, outside)["seats"][0]["fault"] is None
    assert work == ["build", "trial"]


def test_a_bot_that_leaves_nothing_unset_has_no_trial(runner, work):
    play(runner, entrant({"Makefile": "bot: main.cpp\n\tg++ -DUNUSED main.cpp", "main.cpp": "int main() {}"}))
    assert work == ["build"]


def test_a_build_past_a_limit_leaves_a_new_bot_its_plain_build_but_settles_nothing(runner, work):
    bot = project(AT_ONCE, slow="yes")
    assert outcome(runner, bot) == outcome(runner, bot) == ("plain", "faults")
    assert work == ["build", "trial", "build"]
    with pytest.raises(HostFailure, match="took too long"):
        play(runner, replace(bot, validated=True, build=Build.PROJECT))


@pytest.mark.parametrize("build", [Build.FIRST, Build.PLAIN])
def test_a_validated_bot_keeps_its_plain_build_and_is_warned_only_when_it_faults(runner, work, build):
    bot = replace(project(IN_ONE_SEAT % (2, 1), slow=build.value), validated=True, build=build)
    plays, faults = runner.play(deal(), [bot, bot])["seats"]
    assert (plays["fault"], "not set" in plays["log"], work) == (None, False, ["build"])
    assert "these are not set: SWITCH." in faults["log"]
    assert 'build = "project"' in faults["log"]
    assert "SWITCH" not in faults["fault"]["message"]


def test_a_validated_bot_gets_its_projects_build_though_the_plain_one_would_play(runner, work):
    bot = replace(project("if (SWITCH && ++asked == 2) return 7;"), validated=True, build=Build.PROJECT)
    assert (outcome(runner, bot), work) == (("project", "faults"), ["build"])


def test_a_worker_too_slow_for_a_validated_plain_build_does_not_play_the_other(runner, monkeypatch):
    def slow(sandbox, spec):
        return replace(
            run_build(sandbox, spec), exceeded="" if "-DSWITCH" in spec.command else "took too long"
        )

    run_build, bot = builds.run_build, project("/* It builds either way. */")
    monkeypatch.setattr(builds, "run_build", slow)
    with pytest.raises(HostFailure, match="took too long"):
        play(runner, replace(bot, validated=True, build=Build.PLAIN))
    assert play(runner, bot)["seats"][0]["build"] == Build.PROJECT, "a new bot takes what it can get"
    with pytest.raises(HostFailure, match="took too long"):
        play(runner, replace(bot, validated=True, build=Build.PLAIN))


def test_a_project_gets_a_definition_that_it_needs_in_one_seat_at_one_size_of_table(runner, monkeypatch):
    monkeypatch.setattr(choosing, "MOST_MATCHES", MOST_MATCHES)
    assert outcome(runner, project(IN_ONE_SEAT % (7, 4))) == ("project", "plays")


@pytest.mark.parametrize("game", GAMES.values(), ids=lambda game: game.slug)
def test_a_trial_has_room_for_every_seat_at_every_table(game):
    places = list(choosing._places(game))
    assert sorted(places[:MOST_MATCHES]) == [(size, seat) for size in game.players for seat in range(size)]
    assert places[0] == (game.usual_players, 0)


def test_a_bot_that_stalls_is_not_tried_for_long(runner, monkeypatch):
    monkeypatch.setattr(choosing, "MOST_MATCHES", MOST_MATCHES)
    monkeypatch.setattr(choosing, "MOST_SECONDS", 0.3)
    bot = project(r'if (!asked++ && !strstr(line, "\"players\":2,")) usleep(900000);', "#include <unistd.h>")
    began = time.monotonic()
    assert outcome(runner, bot) == ("plain", "plays")
    assert time.monotonic() - began < 10, "its whole trial would take over 20 seconds"


@pytest.mark.parametrize(("words", "again"), [("", 1), ("No space left on device", 2)])
def test_a_project_that_does_not_compile_is_given_up_and_the_plain_build_is_kept(runner, work, words, again):
    bot = project(AT_ONCE, f"#ifdef SWITCH\n#error {words}\n#endif")
    assert [play(runner, bot)["seats"][0]["fault"]["kind"] for _ in range(2)] == ["crash", "crash"]
    assert work == ["build", "trial", *["build"] * again]


def test_a_hosts_failure_in_a_trial_settles_nothing(runner, monkeypatch):
    def fail(*_):
        raise OSError("no more files")

    bot = project("if (SWITCH) puts(line);")
    with monkeypatch.context() as patch:
        patch.setattr(choosing.Engines, "lent", fail)
        with pytest.raises(HostFailure, match="no more files"):
            play(runner, bot)
    assert outcome(runner, bot) == ("plain", "plays")


def test_a_game_that_fails_only_in_the_trial_does_not_keep_a_bot_from_playing(runner, outside, monkeypatch):
    monkeypatch.setattr(choosing.Random, "choice", lambda *_: "no such move")
    assert outcome(runner, project("if (SWITCH) return 7;"), outside) == ("plain", "plays")


def test_a_trial_has_the_default_parameters_whoever_is_seated_first(runner):
    bot = project('if (!SWITCH && strstr(line, "risky")) return 7;', **{"bot.toml": '[params]\nway = "safe"'})
    assert outcome(runner, replace(bot, params={"way": "risky"})) == ("plain", "faults")


def test_a_trial_of_a_long_match_is_cut_short(runner, monkeypatch):
    monkeypatch.setattr(choosing, "MOST_DECISIONS", 3)
    assert outcome(runner, project("if (!SWITCH && ++asked == 5) return 7;")) == ("plain", "faults")


def test_a_trial_is_on_the_real_clock(runner, monkeypatch):
    monkeypatch.setattr(choosing, "Clock", lambda: Clock(bank_ms=50, increment_ms=0))
    bot = project("if (!SWITCH && ++asked == 2) while (clock() < CLOCKS_PER_SEC / 2);", "#include <ctime>")
    assert outcome(runner, bot) == ("project", "plays")


def test_the_records_that_an_author_gets_do_not_name_the_build(tmp_path):
    series = Series(deal(), [project("")], tmp_path, choose_confinement())
    (record,) = series.play([PlannedMatch(1, (0, 0))], jobs=1)
    assert [seat for seat in record["seats"] if "build" in seat] == []


def test_reproducing_and_debugging_make_the_same_choice(runner, tmp_path):
    bot = project(LATE)
    inputs = inputs_of(play(runner, bot), 0, None)
    with Sandbox(tmp_path, Confinement.NONE) as sandbox:
        assert rehearse_unclocked(sandbox, bot, inputs, print).fault is None
        assert rehearse(sandbox, bot, inputs).fault is None

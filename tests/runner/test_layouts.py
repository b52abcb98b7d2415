"""Projects laid out for their language's usual tool play as they are."""

from dataclasses import replace

import pytest

from arena.runner import Build, Entrant, builds
from arena.runner.debugging import rehearse_unclocked
from arena.runner.failures import HostFailure
from arena.sandbox import Confinement, Sandbox
from tests.intake.layouts import LAYOUTS
from tests.intake.packing import upload, zipped
from tests.runner.installed import NEEDS
from tests.runner.scripted import KYOTO, deal, house

SWITCHED = {
    "cpp": {
        "Makefile": "bot: main.cpp\n\tg++ -DLOCAL -DUNUSED main.cpp",
        "main.cpp": "int main() {\n#ifndef LOCAL\nreturn 7;\n#endif\n}",
    },
    "rust": {
        "Cargo.toml": '[features]\ndefault = ["LOCAL", "UNUSED"]\nLOCAL = []\nUNUSED = []',
        "src/main.rs": 'fn main() { if !cfg!(feature = "LOCAL") { std::process::exit(7) } }',
    },
}

# It is a whole bot, which plays the first legal move. RULE is put in as the start of `main`.
CPP_BOT = r"""
#include <cstdio>
#include <cstring>
char line[1 << 20];
int main() {
    const char *spoiler = "";
    RULE
    while (fgets(line, sizeof line, stdin)) {
        int turn;
        char move[200];
        if (!strstr(line, "\"legal\":[")) puts("{\"ready\": true}");
        else if (sscanf(line, "{\"type\":\"turn\",\"turn\":%d", &turn)) {
            sscanf(strstr(line, "\"legal\":["), "\"legal\":[\"%[^\"]", move);
            printf("{\"turn\": %d, \"move\": \"%s%s\"}\n", turn, move, spoiler);
        }
        fflush(stdout);
    }
}
"""


def entrant(files):
    return Entrant.of("bot", upload(zipped(files)))


def seat_of(runner, files):
    return runner.play(deal(), [entrant(files), house()])["seats"][0]


@pytest.mark.parametrize(
    "layout", [pytest.param(each, marks=NEEDS[each.language], id=each.title) for each in LAYOUTS]
)
def test_a_project_is_built_and_started_as_it_is(runner, layout):
    assert "[start] got 7" in seat_of(runner, layout.files)["log"]


@pytest.mark.parametrize("layout", [each for each in LAYOUTS if each.language == "python"][1:5])
def test_a_python_package_also_starts_under_a_debugger(tmp_path, capsys, layout):
    start = {"type": "start", "game": KYOTO.slug, "clock": {"memory_mib": 512}}
    with Sandbox(tmp_path, Confinement.NONE) as sandbox:
        rehearse_unclocked(sandbox, entrant(layout.files), [start], print)
    assert capsys.readouterr().err == "got 7\n"


@pytest.mark.parametrize("language", [pytest.param(name, marks=NEEDS[name]) for name in SWITCHED])
def test_a_bot_that_builds_plainly_keeps_that_build_and_is_told_what_was_not_set(runner, language):
    log = seat_of(runner, SWITCHED[language])["log"]
    assert "these are not set: LOCAL." in log
    assert "status 7" in log


@NEEDS["cpp"]
@pytest.mark.parametrize(
    ("rule", "is_plain"),
    [
        ("\n#ifndef SWITCH\nreturn 0;\n#endif", False),
        ('\n#ifndef SWITCH\nspoiler = "!";\n#endif', False),
        ("\n#ifdef SWITCH\nreturn 0;\n#endif", True),
        ('\n#ifdef SWITCH\nputs("stronger");\n#endif', True),
    ],
)
def test_a_project_gets_its_definitions_if_it_plays_only_with_them(runner, rule, is_plain):
    makefile = "bot: main.cpp\n\tg++ -DSWITCH main.cpp"
    seat = seat_of(runner, {"Makefile": makefile, "main.cpp": CPP_BOT.replace("RULE", rule)})
    assert seat["fault"] is None
    assert ("these are not set: SWITCH." in seat["log"]) == is_plain


@NEEDS["cpp"]
def test_a_worker_too_slow_for_the_build_that_was_validated_does_not_play_the_other(runner, monkeypatch):
    run_build = builds.run_build

    def slow(sandbox, spec):
        result = run_build(sandbox, spec)
        return replace(result, exceeded="took too long") if "-DLOCAL" in spec.command else result

    monkeypatch.setattr(builds, "run_build", slow)
    validated = replace(entrant(SWITCHED["cpp"] | {"notes.txt": "slow"}), validated=True, build=Build.PROJECT)
    with pytest.raises(HostFailure, match="took too long"):
        runner.play(deal(), [validated, house()])


@pytest.mark.parametrize("language", [pytest.param(name, marks=NEEDS[name]) for name in SWITCHED])
def test_bot_toml_can_ask_for_the_definitions_and_features_of_the_project(runner, language):
    log = seat_of(runner, SWITCHED[language] | {"bot.toml": 'build = "project"'})["log"]
    assert "not set" not in log
    assert "status 0" in log


@NEEDS["cpp"]
@pytest.mark.parametrize(
    ("files", "cost_s", "spent_before"),
    [
        ({"main.cpp": "wrong", "kit.hpp": ""}, 1, [0]),
        ({"main.cpp": "wrong", "a.cpp": "", "tests/b.cpp": "", "Makefile": "bot: main.o"}, 25, [0, 0, 25]),
        ({"main.cpp": "Wrong", "a.cpp": "", "tests/b.cpp": "", "Makefile": "bot: main.o"}, 60, [0, 0]),
    ],
)
def test_no_build_is_repeated_and_those_of_a_project_share_one_limit(
    runner, monkeypatch, files, cost_s, spent_before
):
    run_build, spent = builds.run_build, []

    def costly(sandbox, spec):
        spent.append(spec.scratch.spent_s)
        return replace(run_build(sandbox, spec), cpu_s=cost_s)

    monkeypatch.setattr(builds, "run_build", costly)
    assert seat_of(runner, files)["fault"]["message"] == "The bot did not compile."
    assert spent == spent_before

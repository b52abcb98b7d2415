import subprocess
import sys
import tomllib
import types

import pytest
from packaging.requirements import Requirement

import manage
from botyard import cli
from botyard.errors import CommandError, UsageError
from botyard.processes import child_environment

PROJECT = tomllib.loads((manage.ROOT / "pyproject.toml").read_text())["project"]


def test_help_lists_every_command_with_a_summary(capsys):
    assert cli.main(["help"]) == 0
    listed = dict(line.split(maxsplit=1) for line in capsys.readouterr().out.splitlines() if line[:2] == "  ")
    assert listed.keys() == cli.command_files().keys() >= {"up", "web", "worker", "scheduler", "test"}


@pytest.mark.parametrize("name", cli.command_files())
def test_every_command_explains_itself(name, capsys):
    with pytest.raises(SystemExit, match="0"):
        cli.main(["help", name])
    assert capsys.readouterr().out.startswith(f"usage: botyard {name}")


def test_play_needs_nothing_of_the_site():
    code = (
        "import sys, botyard.cli, botyard.commands.play; botyard.cli.overview();"
        "print(*{'django', 'celery', 'psycopg'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], env=child_environment()) == b"\n"


def test_an_unknown_command_is_wrong_usage_and_gets_a_guess(capsys, monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")  # So that it is put back.
    assert cli.main(["wroker"]) == 2
    assert "There is no command 'wroker'. Did you mean worker?" in capsys.readouterr().err


@pytest.mark.parametrize(
    "arguments", [["up", "--port=65536"], ["up", "--workers=-1"], ["up", "now"], ["worker", "--workers=0"]]
)
def test_wrong_usage_exits_with_2(arguments):
    with pytest.raises(SystemExit, match="2"):
        cli.main(arguments)


@pytest.mark.parametrize(("error", "status"), [(CommandError, 1), (UsageError, 2)])
def test_a_command_fails_with_its_message_and_no_traceback(error, status, monkeypatch, capsys):
    def run(args):
        raise error("Out of coal.")

    command = types.SimpleNamespace(add_arguments=lambda parser: None, run=run, __doc__="")
    monkeypatch.setitem(sys.modules, "botyard.commands.up", command)
    with pytest.raises(SystemExit, match=str(status)):
        sys.exit(cli.main(["up"]))
    assert capsys.readouterr().err.endswith("Out of coal.\n")


@pytest.mark.parametrize(
    ("pins", "enough"),
    [
        (f"pytest=={pytest.__version__}", True),
        ("pytest==0.1", False),
        ("not-installed==1.0", False),
        (f"pytest==0.1 ; python_version < '3'\npytest=={pytest.__version__} ; python_version >= '3'", True),
        ("not-installed==1.0 ; python_version < '3'\nnot-installed==2.0 ; python_version >= '3'", False),
        ("not-installed==1.0 ; sys_platform == 'win32'", True),
    ],
)
def test_manage_uses_the_current_python_only_if_it_has_the_pinned_versions(pins, enough):
    assert manage.already_has(pins.splitlines()) == enough


@pytest.mark.parametrize(
    ("line", "last_needed"),
    [
        ("--version", None),
        ("new kyoto-protocol bot", "orjson"),
        ("play kyoto-protocol random random", "numpy"),
        ("help play", "numpy"),
        ("submit bot", "httpx"),
        ("play --from https://bots.example.org/matches/1/", "httpx"),
        ("export --site=https://bots.example.org", "httpx"),
        ("export - --rows", "httpx"),
        ("export --game kyoto-protocol", "django"),
        ("up", "django"),
        ("createsuperuser", "django"),
        ("test", "pytest"),
    ],
)
def test_manage_installs_only_what_the_command_needs(line, last_needed):
    growing = [None, "orjson", "numpy", "httpx", "django", "pytest"]
    names = {pin.partition("==")[0] for pin in manage.pins_for(line.split())}
    assert [name for name in growing if name in names] == growing[1 : growing.index(last_needed) + 1]


@pytest.mark.parametrize("name", sorted(manage.PACKAGES_FOR.keys() & cli.command_files().keys()))
def test_an_authors_command_imports_no_package_that_manage_leaves_out(name):
    with_httpx = {"anyio", "certifi", "h11", "httpcore", "idna", "typing-extensions"}
    kept = {*manage.PACKAGES_FOR[name], *(with_httpx if "httpx" in manage.PACKAGES_FOR[name] else ())}
    absent = {pin.partition("==")[0] for pin in manage.pins_for(["up"])} - kept
    code = (
        f"import sys; sys.modules.update(dict.fromkeys({[it.replace('-', '_') for it in absent]}));"
        f"import botyard.commands.{name.replace('-', '_')}"
    )
    subprocess.run([sys.executable, "-c", code], env=child_environment(), check=True)


def test_the_wheel_asks_for_ranges_that_the_lock_satisfies():
    pins = [Requirement(pin) for pin in manage.pins_for(["up"])]
    for wanted in map(Requirement, PROJECT["dependencies"]):
        assert all(clause.operator != "==" for clause in wanted.specifier)
        locked = [clause.version for pin in pins if pin.name == wanted.name for clause in pin.specifier]
        assert locked == list(wanted.specifier.filter(locked)) != []


def test_ctrl_c_before_the_command_begins_prints_nothing():
    code = (
        "import importlib.metadata, runpy, signal, sys\n"
        "sys.prefix = '/'  # So manage.py looks up which packages this Python has.\n"
        "importlib.metadata.version = lambda name: signal.raise_signal(signal.SIGINT)\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "runpy.run_path('manage.py', run_name='__main__')"
    )
    done = subprocess.run([sys.executable, "-c", code, "rules"], cwd=manage.ROOT, capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


def test_the_version_is_the_projects(capsys):
    assert cli.main(["--version"]) == 0
    assert capsys.readouterr().out == f"Botyard {PROJECT['version']}\n"


def test_rules_prints_the_whole_page(capsys):
    assert cli.main(["rules", "kyoto-protocol"]) == 0
    page = capsys.readouterr().out
    assert page.startswith("# Kyoto Protocol\n")
    assert page.endswith((manage.ROOT / "engines/kyoto_protocol/rules.md").read_text())

import subprocess
import sys
import types

import pytest

import manage
from botyard import cli
from botyard.errors import CommandError, UsageError
from botyard.processes import child_environment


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
        ("not-installed==1.0 ; sys_platform == 'win32'", True),
    ],
)
def test_manage_uses_the_current_python_only_if_it_has_the_pinned_versions(pins, enough, tmp_path):
    (tmp_path / "requirements.txt").write_text(pins + "\n")
    assert manage.already_has(tmp_path / "requirements.txt") == enough

import argparse
import importlib
import re

import pytest

from tests.stack import ROOT


@pytest.mark.parametrize(
    "name", ["new", "play", "compare", "league", "reproduce", "replay", "submit", "export"]
)
def test_the_manual_has_every_option(name):
    parser = argparse.ArgumentParser(add_help=False)
    importlib.import_module(f"botyard.commands.{name}").add_arguments(parser)
    manual = (ROOT / "docs" / ("api.md" if name == "export" else "commands.md")).read_text()
    options = set(re.findall(r"--[a-z-]+", parser.format_usage()))
    assert options
    assert options <= set(re.findall(r"--[a-z-]+", manual))

"""Report what this host offers, and try each part of it.

Exits with status 1 if it cannot confine bots, a game does not load, or an installed language does not work.
"""

import argparse
import os
import platform
import tempfile
from operator import attrgetter
from pathlib import Path
from textwrap import indent

from arena.runner import Runner
from arena.runner.language_trials import try_language
from arena.runner.languages import LanguageReport, describe_languages
from arena.sandbox import Confinement, NoSandbox, choose_confinement, survey
from botyard.authoring.cache import local_workspace
from botyard.errors import CommandError
from botyard.hosting.games import load_games
from botyard.processes import usable_cores
from engines import GAMES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The command takes no arguments."""


def run(args: argparse.Namespace) -> int:
    user = "root" if os.geteuid() == 0 else "an ordinary user"
    print("Host")
    cores = usable_cores()
    print(f"  {platform.system()} {platform.release()} on {platform.machine()}, {cores} cores, as {user}")
    print(f"  Python {platform.python_version()}")
    print("Languages")
    languages = describe_languages()
    for language in languages:
        print(f"  {language.title:<12}{_describe(language)}")
    print("Games")
    problems = load_games()
    for slug, game in GAMES.items():
        source = GAMES.source(slug)
        place = source.path if source and not source.shipped else "shipped"
        print(f"  {slug:<20} rules version {game.rules}, {place}")
    for problem in problems.values():
        print(f"  Error: {problem}")
    with local_workspace() as cache:
        confinement = _try_sandbox(cache)
    print("A small program in each language, built and run in that sandbox")
    failed = False
    with tempfile.TemporaryDirectory() as workspace, Runner(Path(workspace), confinement) as runner:
        for language in filter(attrgetter("available"), languages):
            failure = try_language(runner, language.name)
            failed |= failure is not None
            verdict = "works" if failure is None else "no:\n" + indent(failure, " " * 14)
            print(f"  {language.title:<12}{verdict}", flush=True)
    return 1 if problems or failed else 0


def _try_sandbox(cache: Path) -> Confinement:
    print("Sandbox (each kind was just tried)")
    for confinement, obstacle in survey(cache).items():
        print(f"  {confinement:<21}{f'no: {obstacle}' if obstacle else 'works'}")
    try:
        confinement = choose_confinement(cache)
    except NoSandbox as error:
        raise CommandError(str(error)) from None
    print(f"  Bots will run under {confinement}, with seccomp and resource limits.")
    return confinement


def _describe(language: LanguageReport) -> str:
    if not language.available:
        return f"unavailable: {language.problem}. Install {language.install}."
    lines = [language.version]
    if language.packages:
        lines.append(f"packages: {', '.join(language.packages)}")
    if limits := language.build_limits:
        lines.append(f"build: {' '.join(language.build_flags)}")
        lines.append(
            f"build limits: {limits.cpu_s} s of CPU, {limits.memory_mib} MiB, {limits.disk_mib} MiB of disk"
        )
    lines.append(
        f"memory: {language.memory_mib} MiB to count on, under a ceiling of {language.ceiling_mib} MiB"
    )
    return f"\n{'':14}".join(lines)

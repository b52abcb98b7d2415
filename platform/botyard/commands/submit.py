"""Upload a bot to a site, and wait for its verdict.

The exit status is 1 if the site rejects it. Make a token on the site's account page, or with `token`.
"""

import argparse
import os
import shlex
import sys
import time
from contextlib import suppress
from pathlib import Path

from arena.intake import IntakeError, from_path
from arena.intake.bundle import END_OF_OLD_ZIP
from botyard.authoring import options
from botyard.authoring.entrants import name_of, split_params, warn_of_unread_manifest
from botyard.authoring.site import Site, Unavailable
from botyard.errors import CommandError, UsageError
from engines import Json

LONGEST_PAUSE = 3.0
MOST_FAILURES = 30
"""How many checks in a row may fail to reach the site, as they do while it restarts."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    parser.add_argument("bot", type=Path, metavar="BOT", help="a folder, file or archive")
    parser.add_argument("--name", help="the bot's name on the site (default: the folder's or the file's)")
    parser.add_argument("--team", metavar="NAME", help="upload it for this team of yours, which then owns it")
    parser.add_argument("--ladder", metavar="SLUG", help="also enter it in this ladder")
    parser.add_argument("--site", metavar="URL", help="default: $BOTYARD_SITE")
    parser.add_argument(
        "--token", help="default: $BOTYARD_TOKEN, which other users of this machine cannot see"
    )
    parser.add_argument("--no-wait", action="store_true", help="print the link and leave")


def run(args: argparse.Namespace) -> int:
    site, archive = _site(args), _packed(args.bot)
    fields = {"game": args.game, "name": args.name or name_of(args.bot)}
    try:
        # A site refuses a wrong token without reading the upload, which would look like a lost connection.
        me = site.call("me")
        if args.team is not None:
            fields["team"] = _team(site, args.team, me)
        if args.ladder:
            fields["ladder"] = args.ladder
        submission = site.upload("submissions", fields, archive)
        link = f"{site.url}/submissions/{submission['id']}/"
        if not args.no_wait:
            submission = _follow(site, submission, link)
        print(*_report(site, submission, fields, link), sep="\n")
        if args.team is None and me.get("teams"):
            print(
                f"This bot is yours alone. To upload for your team, add --team {shlex.quote(me['teams'][0])}"
            )
    except KeyError:
        raise site.not_botyard() from None
    return int(submission["status"] == "rejected")


def _site(args: argparse.Namespace) -> Site:
    url = args.site or os.environ.get("BOTYARD_SITE")
    token = (args.token or os.environ.get("BOTYARD_TOKEN", "")).strip()
    if not url:
        raise UsageError("Say which site, with --site URL or in BOTYARD_SITE.")
    site = Site(url, token)
    if not (token and token.isascii() and token.isprintable()):
        raise UsageError(f"Give a token, in BOTYARD_TOKEN or with --token. Make one at {site.url}/account/.")
    return site


def _team(site: Site, name: str, me: Json) -> str:
    """An empty name, or a site that runs 0.1.0, would otherwise make the bot the sender's own."""
    if not name.strip():
        raise UsageError("--team is empty. Give the team's name, or leave it out.")
    if "teams" not in me:
        raise CommandError(f"You are in no team. Make or join one at {site.url}/teams/")
    return name


def _packed(path: Path) -> bytes:
    if (settings := split_params(str(path))[1]) is not None:
        raise UsageError(f"A site plays a bot's defaults. Set {settings} in its bot.toml, under [params].")
    warn_of_unread_manifest(path)
    try:
        return from_path(path).pack()
    except IntakeError as error:
        if download := _old_download(path):
            return download
        raise CommandError(f"{path}: {error}") from None


def _old_download(path: Path) -> bytes | None:
    """A zip that a site stored under version 0.1.0. That site takes it back, even past today's limits."""
    if path.is_file():
        with suppress(OSError), path.open("rb") as file:
            file.seek(-100, os.SEEK_END)
            if END_OF_OLD_ZIP.search(file.read()):
                return path.read_bytes()
    return None


def _follow(site: Site, submission: Json, link: str) -> Json:
    said, pause, failures = "", 0.2, 0
    while submission["status"] == "pending":
        if (news := submission.get("progress") or said or f"Uploaded to {link}") != said:
            print(said := news, file=sys.stderr)
        time.sleep(pause := min(pause * 1.2, LONGEST_PAUSE))
        try:
            submission, failures = site.call(f"submissions/{submission['id']}"), 0
        except Unavailable as error:
            if (failures := failures + 1) >= MOST_FAILURES:
                raise CommandError(f"{error} The upload is safe. Its verdict will be at {link}") from None
    return submission


def _report(site: Site, submission: Json, fields: dict[str, str], link: str) -> list[str]:
    status, name = submission["status"], f"{submission['bot']} v{submission['version']}"
    idle = _why_idle(submission) if status == "ready" else ""
    lines = [f"{name} does not play: {idle}." if idle else f"{name} is {status}. {submission['message']}"]
    if "team" in fields:
        lines.append(f"It belongs to the team {submission['owner']}.")
    if submission["bot"].lower() != " ".join(fields["name"].lower().split()):
        lines.append("You had uploaded these very files under that name, so no new bot was made.")
        lines.append(
            f"You can rename the bot, or choose its version, at {site.url}/bots/{submission['bot_id']}/"
        )
    for part in submission.get("competitions", ()):  # A site that runs 0.1.0 lists none.
        as_expected = part["will_play"] and part["submission"] == submission["id"]
        if part["ladder"] != submission["game"] or (status == "ready" and not idle and not as_expected):
            lines.append(f"{part['title']} ({part['state'].replace('_', ' ')}): {part['reason']}")
    if status == "rejected" and submission["log"]:
        lines += ["", *(f"  {line}" for line in submission["log"].splitlines()), ""]
    lines.append(f"Submission:  {link}")
    if status == "ready" and not idle:
        lines.append(f"Leaderboard: {site.url}/ladders/{fields.get('ladder', fields['game'])}/")
    return lines


def _why_idle(submission: Json) -> str:
    if submission.get("retired"):
        return "the bot is retired"
    return "" if submission.get("current", True) else "another version of the bot is current"

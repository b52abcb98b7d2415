"""`play --from`: the match that goes on from a turn of a recorded one, with another move or other bots."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from arena.runner import Clock, Deal, Entrant, Past
from arena.runner.record import components_of, first_state
from arena.runner.series import Series
from bots.house import house_bots
from botyard.authoring import options
from botyard.authoring.entrants import find_bot, name_of, split_params
from botyard.authoring.records import find_record, params_of
from botyard.authoring.results import aligned
from botyard.errors import UsageError
from engines import GAMES, Game, Json


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("playing on from a recorded match")
    group.add_argument(
        "--from", dest="source", metavar="MATCH", help="a file of records, or a match's address"
    )
    group.add_argument(
        "--turn", type=options.whole_number(0), metavar="T", help="the first turn to play anew"
    )
    group.add_argument("--move", metavar="MOVE", help="the move to make at that turn")
    options.add_match_options(group)


def refuse_options(args: argparse.Namespace) -> None:
    """For a command line without --from."""
    given = {"turn": args.turn, "move": args.move, "match": args.match, "game": args.game_of_match}
    for name, value in given.items():
        if value is not None:
            hint = " To play several matches, give --matches." if name == "match" else ""
            raise UsageError(f"--{name} goes with --from.{hint}")


class PlayingOn:
    def __init__(self, args: argparse.Namespace, words: Sequence[str]) -> None:
        """`words` are the bots that were typed. The game may come before them."""
        if args.turn is None:
            raise UsageError("--from needs --turn T: the first turn to play anew, as the replay numbers it.")
        self._args, self._turn = args, args.turn
        self._record = record = find_record(args.source, args.match, args.token)
        if len(words) == len(record["seats"]) + 1 or (words and words[0] in GAMES):
            game, *words = words
            if options.typed_game(game) != record["game"]:
                raise UsageError(f"That match is of {record['game']}, not {game}.")
        if self._turn >= len(record["moves"]):
            raise UsageError(f"The match has turns 0 to {len(record['moves']) - 1}, so no turn {self._turn}.")
        self._game: Game[Any] = GAMES[record["game"]]
        self._clock = Clock(**record["clock"])
        self._check_terms()
        self._past = Past.of(record, self._turn)
        if args.move is not None:
            self._add_move(args.move)
        self._entrants = self._seated(words)
        for seat, fault in self._past.faults.items():
            turn = fault["turn"] or 0
            _say(f"Seat {seat} has already faulted, and stays passive. For it to play, give --turn {turn}.")

    def _check_terms(self) -> None:
        args, usual = self._args, asdict(Clock())
        changed = [name for name in ("seed", "components") if getattr(args, name) is not None]
        changed += [
            name for name, it in asdict(self._clock).items() if getattr(args, name) not in (it, usual[name])
        ]
        changed += ["matches"] if args.matches > 1 else []
        if changed:
            raise UsageError(
                "--from plays one match, with the recorded deal, components and clock. "
                f"Leave out --{changed[0].replace('_', '-')}."
            )

    def _add_move(self, typed: str) -> None:
        state = first_state(self._record)
        for made in self._past.moves:
            state.apply(made["move"])
        legal = state.legal()
        move = typed if typed in legal else " ".join(typed.split())
        if move not in legal:
            raise UsageError(
                f"Seat {state.seat} cannot play {typed!r} at turn {self._turn}. "
                f"Its legal moves are: {', '.join(legal)}."
            )
        if state.seat in self._past.faults:
            raise UsageError(
                f"Seat {state.seat} faulted before turn {self._turn}, so it chooses no move there."
            )
        if len(legal) > 1:
            self._past.moves.append({"seat": state.seat, "move": move, "by": "person", "cpu_us": 0})

    def _seated(self, words: Sequence[str]) -> list[Entrant]:
        seats = self._record["seats"]
        if len(words) not in (0, 1, len(seats)):
            raise UsageError(
                f"The match has {len(seats)} seats. Name a bot for each, or one, or none, not {len(words)}."
            )
        typed = {self._seat_for(words[0]): words[0]} if len(words) == 1 else dict(enumerate(words))
        return [
            find_bot(self._game, typed[seat]).entrant if seat in typed else self._as_recorded(seat)
            for seat in range(len(seats))
        ]

    def _seat_for(self, word: str) -> int:
        """The one seat with that bot's name, or else the seat to move."""
        name = name_of(Path(split_params(word, house_bots(self._game.slug))[0]))
        named = [number for number, seat in enumerate(self._record["seats"]) if _plain_name(seat) == name]
        seat: int = named[0] if len(named) == 1 else self._record["moves"][self._turn]["seat"]
        _say(f"{word} takes seat {seat}.")
        return seat

    def _as_recorded(self, number: int) -> Entrant:
        seat, house = self._record["seats"][number], house_bots(self._game.slug)
        if word := _find(seat, house):
            bot = find_bot(self._game, word)
            return replace(bot.entrant, name=str(seat["bot"]), params=params_of(seat))
        stand_in = "greedy" if "greedy" in house else "random"
        _say(
            f"Seat {number}'s {seat.get('bot')!r} is not here, so {stand_in} stands in. "
            "To choose, name a bot for each seat."
        )
        return find_bot(self._game, stand_in).entrant

    @contextmanager
    def series(self) -> Iterator[Series]:
        record = self._record
        deal = Deal(self._game, record["rules"], components_of(record), self._clock, int(record["seed"], 16))
        with options.this_host(confined=not self._args.no_sandbox) as (workspace, confinement):
            yield Series(deal, self._entrants, workspace, confinement, self._past)

    def outcome(self, played: Json) -> str:
        """The two matches side by side."""
        before = self._record
        pairs = enumerate(zip(before["moves"], played["moves"], strict=False))
        turn = next((turn for turn, (old, new) in pairs if old["move"] != new["move"]), None)
        heading = f"Played on from turn {self._turn}. Every move is as it was."
        if turn is not None:
            old, new = before["moves"][turn], played["moves"][turn]
            heading = (
                f"Played on from turn {self._turn}. The first change is at turn {turn}: "
                f"seat {new['seat']} plays {new['move']!r}, not {old['move']!r}."
            )
        rows = [["Seat", "Score", "Was", "Rank", "Was"]]
        for number, (old, new) in enumerate(zip(before["seats"], played["seats"], strict=True)):
            figures = (new["score"], old["score"], new["rank"], old["rank"])
            rows.append([f"{number} {new['bot']}", *map(str, figures)])
        return f"{heading}\n\n{aligned(rows)}"


def _plain_name(seat: Json) -> str:
    return str(seat.get("bot")).partition("@")[0]


def _find(seat: Json, house: dict[str, Path]) -> str | None:
    """What to type for a recorded bot: a house bot's name, or for a local match a path in this folder."""
    name = _plain_name(seat)
    if "submission" in seat:  # On a site, anyone may give their bot any name.
        return name if name in house and seat.get("owner") == "house" else None
    if name in house:
        return name
    # The name is looked up, and not used as a path, so a record can choose nothing outside this folder.
    here = {path.name for path in Path().iterdir()}
    endings = ("", ".py", ".js", ".cpp", ".rs", ".java", ".zip", ".tar.gz")
    this_folder = "." if name == Path.cwd().name else None
    return next((name + ending for ending in endings if name + ending in here), this_folder)


def _say(notice: str) -> None:
    print(notice, file=sys.stderr)

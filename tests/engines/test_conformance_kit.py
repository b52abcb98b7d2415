"""The kit passes correct games that are nothing like ours, and each check catches a planted fault."""

import random
import subprocess
import sys
import textwrap
from contextlib import suppress

import pytest

from engines import GAMES
from engines.conformance import CHECKS, Fault, NotChecked, ProbesError, Trial, watchdog
from engines.conformance import trial as limits
from tests.stack import ROOT

IMPORTS = """
import itertools, random, sys, time
from engines import Event, Game, IllegalMove, State
from engines.chance import shuffled
from engines.questions import Choice, Question, plain_choices
"""

NIM = """
class Play(State):
    def __init__(self, players, seed):
        self.seat, self.left, self.taken, self.seed = 0, 12, [0] * players, seed
    def legal(self):
        return [str(count) for count in (1, 2, 3) if count <= self.left]
    def _play(self, move):
        self.left -= int(move)
        self.taken[self.seat] += int(move)
        self.seat = (self.seat + 1) % len(self.taken) if self.left else None
    def view(self, seat):
        return {"you": seat, "to_move": self.seat, "left": self.left, "taken": tuple(self.taken)}
    def tally(self):
        return [{"Stones": count} for count in self.taken]

class Rules(Game):
    players = range(2, 4)
    def _new(self, players, seed, rules, tables):
        return Play(players, seed)
"""

ONE_MOVE = """
class Play(State):
    def __init__(self):
        self.seat, self.square = 0, ""
    def legal(self):
        return () if self.square else ("A1", "b-2", "é!")
    def _play(self, move):
        self.seat, self.square = None, move
        return []
    def view(self, seat):
        return {"you": seat, "to_move": self.seat, "square": self.square}
    def tally(self):
        return [{}, {self.square: 1} if self.square else {}]
    def _ranks(self, scores):
        return [1, 2]

class Rules(Game):
    players = range(2, 3)
    def _new(self, players, seed, rules, tables):
        return Play()
"""

# Everyone chooses in secret, as if at once, and then a hidden coin decides who was right.
GUESSES = """
class Play(State):
    def __init__(self, coin):
        self.seat, self.coin, self.guesses = 0, coin, []
    def legal(self):
        return [] if self.seat is None else ["heads", "tails"]
    def _play(self, move):
        events = [Event("guess", {"seat": self.seat}, owner=self.seat, secret={"side": move})]
        self.guesses.append(move)
        self.seat = 1 if self.seat == 0 else None
        return events
    def reveal(self):
        return {"you": None, "to_move": self.seat, "coin": self.coin, "guesses": self.guesses[:]}
    def view(self, seat):
        if self.seat is None:
            return {**self.reveal(), "you": seat}
        guesses = [it if seat == 0 else None for it in self.guesses]
        return {**self.reveal(), "you": seat, "coin": None, "guesses": guesses}
    def tally(self):
        return [{"Right": int(self.guesses[seat : seat + 1] == [self.coin])} for seat in (0, 1)]

class Rules(Game):
    players = range(2, 3)
    def _new(self, players, seed, rules, tables):
        return Play(shuffled(["heads", "tails"], seed, "coin")[0])
    def _sample(self, view, rng, events, rules, tables):
        state = Play(view["coin"] or rng.choice(["heads", "tails"]))
        state.seat = view["to_move"]
        state.guesses = [it or rng.choice(["heads", "tails"]) for it in view["guesses"]]
        return state
"""

SCRAMBLE = """
def scramble(state, observer, rng):
    state.coin = rng.choice(["heads", "tails"])
    if observer != 0:
        state.guesses = [rng.choice(["heads", "tails"]) for _ in state.guesses]
"""


@pytest.fixture
def trial_of(tmp_path):
    """Writes a game, with methods of its state and of its Game replaced, and gives a trial of it."""

    def write(source, state="", game="", probes=None):
        for name, methods in (("Play", state), ("Rules", game)):
            source += f"\nclass {name}({name}):\n{textwrap.indent(methods or 'pass', '    ')}\n"
        (folder := tmp_path / "planted").mkdir()
        (folder / "game.py").write_text(f"{IMPORTS}{source}\nGAME = Rules()\n", encoding="utf-8")
        if probes is not None:
            (folder / "probes.py").write_text(probes)
        return Trial(str(folder))

    yield write
    GAMES.refresh()


def not_checked(trial):
    skipped = []
    for name, check in CHECKS.items():
        try:
            trial.run(check)
        except NotChecked:
            skipped.append(name)
    return skipped


def fault_of(trial, name):
    with pytest.raises(Fault) as caught:
        trial.run(CHECKS[name])
    return caught.value


def pasted(fault):
    """What happens when the fault's script is pasted at Python's prompt."""
    command = [sys.executable, "-iq"]
    done = subprocess.run(command, input=fault.script + "\n", cwd=ROOT, capture_output=True, text=True)
    return done.stdout, done.stderr.replace(">>> ", "").replace("... ", "").strip()


@pytest.mark.parametrize(
    ("source", "probes", "skipped"),
    [
        (NIM, None, ["invariants", "leaks"]),
        (ONE_MOVE, "", ["invariants", "leaks"]),
        (GUESSES, SCRAMBLE, ["invariants"]),
    ],
    ids=["no chance and no secrets", "one move and no events", "secret choices"],
)
def test_a_correct_game_in_another_style_passes(trial_of, source, probes, skipped):
    assert not_checked(trial_of(source, probes=probes)) == skipped


def view_with(fields):
    return f"def view(self, seat): return {{**super().view(seat), {fields}}}"


def after_a_move(line):
    return f"def _play(self, move):\n    events = super()._play(move)\n    {line}\n    return events"


IN_NIM = [
    ("ends", "def _play(self, move): self.seat = 0", "not over after 10,000 moves"),
    ("ends", "def _play(self, move): move == '3' or super()._play(move)", "'last move' policy"),
    ("ends", after_a_move("self.seat = self.seat or 0"), "has no legal move"),
    ("ends", after_a_move("self.seat = self.seat and 2"), "state.seat is 2"),
    ("ends", "def legal(self): return super().legal() or ['1']", "must be empty"),
    ("ends", "def legal(self): return set(super().legal())", "must return a list"),
    ("ends", "def passive(self): return 'pass'", "passive policy chose 'pass'"),
    ("ends", "def apply(self, move): self._play(move)", "list of Event objects, not None"),
    ("ends", "def _play(self, move): sys.exit()", "SystemExit"),
    ("json", view_with("'seen': [{1}]"), "['seen'][0] is a set"),
    ("json", view_with("'by_seat': {0: 1}"), "['by_seat'] has the key 0"),
    ("json", view_with("'odds': float('nan')"), "must be finite"),
    ("json", view_with("'you': 0"), "Every view has 'you'"),
    ("json", view_with("'taken': self.taken"), "shares a list or dict"),
    ("json", after_a_move("events = [Event('took', {'all': self.taken})]"), "went on changing"),
    ("json", after_a_move("events = [Event('took', {'all': {1}})]"), "['all'] is a set"),
    ("result", "def tally(self): return self.taken[:]", "a dict of whole numbers"),
    ("result", "def tally(self): return [{'Stones': it / 2} for it in self.taken]", "whole numbers"),
    ("result", "def _ranks(self, scores): return [0] * len(scores)", "1 plus the number of seats ahead"),
    ("result", "def result(self): return [0, 0], [1, 1]", "until the game is over"),
    ("chance", after_a_move("random.shuffle(self.taken)"), "random.shuffle(self.taken)"),
    ("replay", after_a_move("self.taken[0] += random.Random().randrange(10**6)"), "['taken'][0] is"),
    ("replay", "log = []\n" + after_a_move("self.log.append(move); self.taken[0] = len(self.log)"), "class"),
    ("process", "def legal(self): return list(set(super().legal()))", "PYTHONHASHSEED"),
    ("process", after_a_move("assert 'pytest' in sys.modules, 'not here'"), "not here"),
    ("clone", "def clone(self): return __import__('copy').copy(self)", "changed the original"),
    ("clone", "def clone(self): return Play(len(self.taken), self.seed)", "Of a state and its clone"),
    (
        "clone",
        "def clone(self): twin = super().clone(); twin.seed += 1; return twin\n"
        + after_a_move("self.taken[0] += self.seed"),
        "never cloned",
    ),
    ("moves", "def legal(self): return super().legal() * 2", "more than once"),
    ("moves", "def legal(self): return [int(it) for it in super().legal()]", "one line of text"),
    ("moves", "def passive(self): return '4'", "passive() gives '4'"),
    (
        "illegal",
        "def apply(self, move): return super().apply(move) if move in self.legal() else []",
        "did not",
    ),
    ("illegal", "def apply(self, move): int(move); return super().apply(move)", "invalid literal"),
    ("illegal", "def apply(self, move): self.taken[0] += 1; return super().apply(move)", "before it changes"),
    (
        "illegal",
        "def apply(self, move): self.seed += 1; return super().apply(move)\n"
        + after_a_move("self.taken[0] += self.seed"),
        "ended differently",
    ),
    ("narration", "def stage(self): return 2", "stage() must return"),
]


@pytest.mark.parametrize(("name", "state", "message"), IN_NIM, ids=[f"{it[0]}: {it[2]}" for it in IN_NIM])
def test_a_fault_in_the_state_is_caught_and_its_script_is_python(trial_of, name, state, message):
    fault = fault_of(trial_of(NIM, state), name)
    assert (fault.rule, message in fault.problem) == (CHECKS[name].rule, True), str(fault)
    with suppress(ValueError, SystemExit):  # The planted fault may itself raise these.
        exec(fault.script, {})


def sample_then(line):
    return f"def _sample(self, view, *rest): state = super()._sample(view, *rest); {line}; return state"


def asking(choices):
    return f"def _ask(self, view, legal, tables): return Question('Guess.', {choices})"


PEEKS = "def passive(self): return self.coin"
TELLS_GUESS = after_a_move("events = [Event('guess', {'coin': self.coin})]")
IN_GUESSES = [
    ("questions", "", "def _ask(self, view, legal, tables): return legal", "must return a Question"),
    ("questions", "", asking("[]"), "one choice for each legal move"),
    ("questions", "", asking("[Choice(move, 'Go') for move in legal]"), "the same words"),
    ("questions", "", asking("[Choice(move, move, things=move) for move in legal]"), "a list of strings"),
    ("questions", "", asking("[Choice(move, move, number=1) for move in legal]"), "different whole numbers"),
    ("questions", "", asking("plain_choices(legal), 'Nowhere'"), "no such heading"),
    ("narration", "", "def narrate(self, event): pass", "must return a sentence"),
    ("narration", "", "def narrate(self, event): return event['side']", "KeyError: 'side'"),
    ("narration", "", "def narrate(self, event): return '{2} guesses.'", "not at the table"),
    ("leaks", view_with("'coin': self.coin"), "", "['coin'] is"),
    ("leaks", "def legal(self): return sorted(super().legal(), key=self.coin.__eq__)", "", "state.legal()"),
    ("leaks", PEEKS, "", "state.passive()"),
    ("leaks", TELLS_GUESS, "", "SHOWN"),
    ("leaks", "def _play(self, move): super()._play(move)", "", "everyone is told the move"),
    ("sample", PEEKS, "", "state.passive()"),
    ("sample", "", sample_then("state.guesses = []"), "['guesses'] is"),
    ("sample", "", sample_then("state.coin = view['coin'] or str(time.time_ns())"), "equal generators"),
]


@pytest.mark.parametrize(
    ("name", "state", "game", "message"), IN_GUESSES, ids=[f"{it[0]}: {it[3]}" for it in IN_GUESSES]
)
def test_a_fault_in_a_game_with_secrets_is_caught(trial_of, name, state, game, message):
    fault = fault_of(trial_of(GUESSES, state, game, SCRAMBLE), name)
    assert message in fault.problem, str(fault)
    with suppress(KeyError):
        exec(fault.script, {})


def test_an_event_that_rightly_shows_a_secret_can_be_named_in_the_probes(trial_of):
    trial = trial_of(GUESSES, TELLS_GUESS, probes=SCRAMBLE + "SHOWN = {'guess'}")
    trial.run(CHECKS["leaks"])
    assert trial.counts["twins that differ"]


def test_probes_that_promise_secret_events_must_reach_one(trial_of):
    trial = trial_of(GUESSES, probes=SCRAMBLE + "HAS_SECRETS = True")
    assert "HAS_SECRETS" in fault_of(trial, "leaks").problem


def test_a_scramble_that_does_nothing_is_not_taken_for_a_pass(trial_of):
    with pytest.raises(NotChecked, match="never changed anything"):
        trial_of(GUESSES, probes="def scramble(state, observer, rng): pass").run(CHECKS["leaks"])


def test_a_game_with_secrets_and_no_sampler_is_told_what_it_lacks(trial_of):
    with pytest.raises(NotChecked, match="needs a method _sample"):
        trial_of(GUESSES, game="_sample = Game._sample").run(CHECKS["sample"])


def test_a_broken_invariant_shows_the_probes_line_and_its_script_breaks_it_again(trial_of):
    probes = "from .game import Play\ndef check(state, before):\n    assert before.left - state.left < 3"
    fault = fault_of(trial_of(NIM, probes=probes), "invariants")
    assert 'probes.py", line 3' in fault.problem
    assert fault.moves[-1] == "3"
    assert pasted(fault)[1].endswith("AssertionError")


def test_the_probes_add_ways_to_play_and_a_limit_on_moves(trial_of):
    probes = "MOST_DECISIONS = 20\nPOLICIES = {'stalling': lambda state, rng: '2'}"
    stalls = "def _play(self, move):\n    if move != '2' or self.left < 12: super()._play(move)"
    fault = fault_of(trial_of(NIM, stalls, probes=probes), "ends")
    assert ("'stalling' policy" in fault.problem, fault.moves) == (True, ["2"] * 20)
    assert pasted(fault) == ("[Event({'type': 'move', 'seat': 0, 'move': '2'})]\n" * 20 + "0\n", "")


@pytest.mark.parametrize(
    ("probes", "message"), [("SHOWN = 'deal'", "SHOWN must be a set"), ("\n1 / 0", r"line 2(.|\n)*ZeroDiv")]
)
def test_faulty_probes_are_explained(trial_of, probes, message):
    with pytest.raises(ProbesError, match=message):
        trial_of(NIM, probes=probes)


def test_an_exception_names_the_rule_table_seed_moves_and_line_and_can_be_pasted(trial_of):
    line = "assert len(self.taken) < 3 or self.left > 4, 'too few'"
    fault = fault_of(trial_of(NIM, after_a_move(line)), "ends")
    state = GAMES["planted"].new(fault.players, fault.seed)
    for move in fault.moves:
        state.apply(move)
    assert (fault.players, 4 < state.left <= 7) == (3, True)
    for part in (CHECKS["ends"].rule, "Players: 3", "Seed:    0", ", ".join(fault.moves), line):
        assert part in str(fault)
    assert "conformance" not in fault.problem
    assert pasted(fault)[1].endswith("AssertionError: too few")


@pytest.mark.parametrize("line", ["while True: pass", "time.sleep(60)"])
def test_a_call_that_hangs_is_interrupted_at_the_authors_line(trial_of, monkeypatch, line):
    monkeypatch.setattr(watchdog, "CALL_SECONDS", 0.2)
    fault = fault_of(trial_of(NIM, f"def _play(self, move):\n    {line}"), "ends")
    assert ("had not returned" in fault.problem, line in fault.problem) == (True, True)


def test_a_call_that_cannot_be_interrupted_ends_the_process(trial_of):
    trial = trial_of(NIM, "def _play(self, move): sum(itertools.count())")
    program = (
        "from engines.conformance import CHECKS, Trial, watchdog\nwatchdog.CALL_SECONDS = 0.2\n"
        f"Trial({trial.name!r}, may_exit=True).run(CHECKS['ends'])"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, timeout=60
    )
    assert (done.returncode, "in _play" in done.stderr) == (1, True)


def test_a_slow_game_that_never_ends_is_stopped_by_the_clock(trial_of, monkeypatch):
    monkeypatch.setattr(limits, "GAME_SECONDS", 0.05)
    trial = trial_of(NIM, "def _play(self, move): sum(range(10**5))")
    assert "0.05 seconds" in fault_of(trial, "ends").problem


def test_the_kit_leaves_the_global_generator_as_it_was(trial_of):
    before = random.getstate()
    trial_of(NIM).run(CHECKS["chance"])
    assert (random.getstate(), sys.getprofile()) == (before, None)

"""The conformance kit: what every game must do, tried on seeded games at every table size.

`check-game` and the test suite both run it. The seeds are fixed, so a fault shows again on every run.

>>> from engines.conformance import CHECKS, Trial
>>> trial = Trial("kyoto-protocol", sizes=[2])
>>> trial.run(CHECKS["result"])
>>> trial.games > 0
True
"""

from engines.conformance import basics, determinism, hidden, output, questions
from engines.conformance.faults import Fault, NotChecked
from engines.conformance.probes import Probes, ProbesError
from engines.conformance.trial import Check, Trial

__all__ = ["CHECKS", "Check", "Fault", "NotChecked", "Probes", "ProbesError", "Trial"]

# Each check relies on those before it.
CHECKS = {
    "ends": Check("The game ends, however it is played", basics.ends),
    "json": Check("Views and events are JSON, and share nothing with the state", output.gives_json),
    "result": Check("The result has a whole score and a rank for each seat", basics.has_a_result),
    "chance": Check("It never uses the global random generator", determinism.leaves_global_random_alone),
    "replay": Check("The seed and the moves replay exactly", determinism.replays),
    "process": Check("They replay in other processes too", determinism.replays_in_other_processes),
    "clone": Check("A clone is independent, and has the same future", determinism.clones),
    "moves": Check("Legal moves are distinct strings, and each can be made", basics.offers_moves),
    "illegal": Check("An illegal move is refused, and changes nothing", basics.refuses_illegal_moves),
    "narration": Check("Every event makes a sentence", output.narrates),
    "questions": Check("Every decision can be put to a person", questions.asks),
    "invariants": Check("The probes' invariants hold", basics.keeps_invariants),
    "leaks": Check("What a seat cannot see changes nothing that it is sent", hidden.leaks_nothing),
    "sample": Check("A sampled state agrees with the view that it came from", hidden.samples),
}

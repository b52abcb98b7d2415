"""Checks how a game puts its decisions to a person."""

import re

from engines.conformance.trial import Trial
from engines.game import Game
from engines.questions import Choice, Question
from engines.rulebook import rules_markdown


def asks(trial: Trial) -> None:
    if type(trial.game)._ask is Game._ask:
        return
    rules = rules_markdown(trial.game)
    headings = {"", *re.findall(r"^#+ +(.*?)[ #\r]*$", rules, re.MULTILINE)}
    for playout in trial.playouts(9):
        for _ in playout.positions():
            if (seat := playout.seat) is None:
                continue
            legal = list(playout.ask("legal"))
            code = f"game.ask(state.view({seat}), state.legal())"
            question = playout.call(code, trial.game.ask, playout.ask("view", seat), legal)
            if problem := _problem(question, legal, headings):
                playout.fail(f"{code} {problem}")


def _problem(question: object, legal: list[str], headings: set[str]) -> str:
    if not isinstance(question, Question) or not all(isinstance(each, Choice) for each in question.choices):
        return f"must return a Question with a list of Choice, not {question!r:.80}."
    choices = question.choices
    if not isinstance(question.prompt, str) or not question.prompt.strip():
        return f"must have a sentence as its prompt, not {question.prompt!r:.60}."
    if question.rules not in headings:
        return f"names the rules {question.rules!r:.60}, but rules.md has no such heading."
    if sorted(choice.move for choice in choices) != sorted(legal):
        return f"must have one choice for each legal move. It has {[each.move for each in choices]!r:.200}."
    for choice in choices:
        texts = [choice.words, choice.group, choice.note, *choice.things]
        if isinstance(choice.things, str) or not all(isinstance(text, str) for text in texts):
            return f"has {choice!r:.200}. Its things must be a list of strings, and its other text strings."
    if len({(choice.group, choice.words, choice.note) for choice in choices}) < len(choices):
        return "has two choices with the same words, so a person could not tell them apart."
    numbered = [(choice.group, choice.number) for choice in choices if choice.number is not None]
    if len(set(numbered)) < len(numbered) or any(type(number) is not int for _, number in numbered):
        return "must give the choices of a group different whole numbers, or none."
    return ""

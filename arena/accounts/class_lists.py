"""Finds the people in a class list: names that were pasted, or a table as a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from arena.accounts.models import User
from arena.refusals import Refused
from engines.english import listed
from engines.text import to_text, with_lf

MOST_BYTES = 100_000
MOST_NAMES = 2000
_TOO_LARGE = f"A list may have {MOST_BYTES // 1000} kB. Keep only the column of usernames."
HEADING_WITHIN = 10
"""The row of headings is looked for among this many rows, not counting empty ones."""

# These headings are in the form that `_plain` gives: lower case, with no accents, spaces or punctuation.
USERNAME_HEADINGS = {
    "username", "usernames", "user", "login", "account", "botyard", "botyardusername", "benutzername",
    "nomdutilisateur", "identifiant", "usuario", "nombredeusuario", "nomeutente", "gebruikersnaam",
}  # fmt: skip
NAME_PART_HEADINGS = {
    "name", "firstname", "givenname", "forename", "lastname", "familyname", "surname", "vorname", "nachname",
    "nom", "prenom", "nombre", "apellido", "apellidos", "nome", "cognome", "naam", "voornaam", "achternaam",
}  # fmt: skip
HEADINGS = USERNAME_HEADINGS | NAME_PART_HEADINGS | {
    "names", "fullname", "student", "students", "studentname", "pupil", "email", "emailaddress",
}  # fmt: skip

Rows = dict[int, list[str]]
"""The cells of each row that is not empty, by the row's number in a spreadsheet."""
Names = list[tuple[int, str]]
"""Each with the number of its row."""


class Reading(NamedTuple):
    people: list[User]
    problems: list[str]
    """A sentence for each name that fits nobody, or several people."""
    remarks: list[str]
    """A sentence for each guess that staff should check: a row skipped as a title, or an inexact name."""


def text_of(content: bytes) -> str:
    """The text of an uploaded list."""
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise Refused("file", "That is a spreadsheet's own format. Save it as CSV, or paste its cells.")
    if len(content) > MOST_BYTES:
        raise Refused("file", _TOO_LARGE)
    try:
        if "\0" not in (text := to_text(content)):
            return text
    except UnicodeError:
        pass
    raise Refused("file", "That file is not text. Save the list as CSV, or paste its cells.")


def read(text: str) -> Reading:
    """Refuses a list that is too long, has no names, or does not show which column has them."""
    if len(text) > MOST_BYTES:
        raise Refused("", _TOO_LARGE)
    rows, directory = _rows(text), _Directory()
    if heading := _heading_row(rows, directory):
        body = {number: row for number, row in rows.items() if number > heading and row != rows[heading]}
        names = _best_column(body, _headed_columns(rows[heading]), directory)
    elif _is_plain_list(rows, directory):
        names = [(number, cell) for number, row in rows.items() for cell in row if cell]
        if len(names) == 1 and not directory.find(names[0][1]):
            words = [(names[0][0], word) for word in names[0][1].split()]
            names = words if all(directory.by_username(word) for _, word in words) else names
    else:
        names = _best_column(rows, _any_columns(max(map(len, rows.values()))), directory)
    if not names:
        raise Refused("", "There is no name in that list.")
    if len(names) > MOST_NAMES:
        raise Refused("", f"A list may have {MOST_NAMES:,} names, and that has {len(names):,}.")

    titles = [] if heading else _titles(names, rows, directory)
    reading = Reading(
        [], [], [f"Row {number} was taken as a title{_quoted(rows[number])}." for number in titles]
    )
    for number, name in names[len(titles) :]:
        if len(found := directory.find(name)) != 1 or found[0].is_team:
            reading.problems.append(f"Row {number}: {_problem(name, found, rows[number])}")
            continue
        reading.people.append(found[0])
        if not directory.by_username(name):
            reading.remarks.append(f"“{name}” was taken to be {found[0]}.")
    return reading


def _problem(name: str, found: Sequence[User], row: Sequence[str]) -> str:
    if not name:
        return f"the username is missing{_quoted(row)}."
    if not found:
        return f"nobody has signed up as “{name:.60}”."
    if found[1:]:
        return f"“{name:.60}” fits {listed(sorted(map(str, found))[:5])}. Write the username."
    return f"{found[0]} is a team. List its members."


def _quoted(row: Sequence[str]) -> str:
    return f" (“{' '.join(filter(None, row)):.60}”)"


def _rows(text: str) -> Rows:
    text = with_lf(text)
    lines = re.sub(r'"[^"]*"', "", text).split("\n")
    delimiter = max("\t;,|", key=lambda mark: sum(mark in line for line in lines))
    rows, number = {}, 0
    try:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
        for number, row in enumerate(reader, 1):
            cells = [_tidy(cell) for cell in row]
            if any(cells) and not cells[0].startswith("sep="):  # Excel reads the delimiter from such a row.
                rows[number] = cells
    except csv.Error:
        raise Refused("", f'Row {number + 1} has a quotation mark (") out of place. Remove it.') from None
    if len(rows) > MOST_NAMES + HEADING_WITHIN:
        raise Refused("", f"A list may have {MOST_NAMES:,} names, and that has {len(rows):,} rows.")
    return rows


def _tidy(cell: str) -> str:
    """Without invisible characters, spare spaces, or a list's bullet or number."""
    visible = "".join(each for each in cell if unicodedata.category(each) != "Cf")
    return re.sub(r"^(?:[-*•]|\d+[.)]) ", "", " ".join(unicodedata.normalize("NFKC", visible).split()))


def words_of(text: str) -> list[str]:
    """Without accents, capitals or punctuation.

    >>> words_of("GARCÍA, José"), words_of("jose_garcia")
    (['garcia', 'jose'], ['jose', 'garcia'])
    """
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(each for each in letters if not unicodedata.combining(each)))


def _plain(text: str) -> str:
    return "".join(words_of(text))


class _Directory:
    """Everyone who has signed up, by each of the ways in which a list may name them."""

    def __init__(self) -> None:
        self._usernames: dict[str, User] = {}
        self._addresses, self._spellings = defaultdict[str, set[User]](set), defaultdict[str, set[User]](set)
        fields = ["username", "email", "first_name", "last_name", "is_team", "is_house"]
        for user in User.objects.filter(is_house=False, deleted_at=None).only(*fields):
            self._usernames[user.username.lower()] = user
            if not user.is_team:
                self._addresses[user.email.lower()].add(user)
                for spelling in self._spellings_of(user.username) | self._spellings_of(user.get_full_name()):
                    self._spellings[spelling].add(user)

    @staticmethod
    def _spellings_of(name: str) -> set[str]:
        """Without accents or punctuation, and with the family name first or last."""
        words = words_of(name)
        return {"".join(words), "".join(words[1:] + words[:1]), "".join(words[-1:] + words[:-1])} - {""}

    def by_username(self, name: str) -> User | None:
        return self._usernames.get(name.lower()) or self._usernames.get(name.lower().strip("@.'"))

    def find(self, name: str) -> list[User]:
        """The person with that username, or else all those with that address or a name spelt like it."""
        user = self.by_username(name)
        if not name or (user and not user.is_team):
            return [user] if user else []
        found = self._addresses.get(name.lower()) or self._spellings.get(_plain(name))
        return list(found or ([user] if user else []))


def _heading_row(rows: Rows, directory: _Directory) -> int | None:
    """The number of the row with the most known headings, or None if the list has no row of headings."""
    scores, naming = {}, 0
    top = list(rows.items())[:HEADING_WITHIN]
    for (number, row), (_, below) in pairwise([*top, (0, [])]):
        cells = [cell for cell in row if cell]
        # A word that the next row repeats, such as "Student" in a column of roles, is no heading.
        known = {cell for cell in cells if _plain(cell) in HEADINGS and cell not in below}
        is_sure = len(known) > 1 or "username" in map(_plain, known)  # Even if it is also a username.
        if known and (is_sure or not any(map(directory.by_username, cells))):
            scores[number] = (len(known), any(_plain(cell) in USERNAME_HEADINGS for cell in known))
        elif any(map(directory.find, cells)):
            naming += 1
            if naming > 1 or all(map(directory.find, cells)):
                break  # The names have begun. One row above the headings may name the teacher.
    return max(scores, key=scores.__getitem__, default=None)


def _is_plain_list(rows: Rows, directory: _Directory) -> bool:
    """Whether every cell is meant as a name, as in "ann, bo, cy", and not just one column of a table."""
    filled = [[cell for cell in row if cell] for row in rows.values()]
    people = ({directory.by_username(cell) for cell in row} for row in filled)
    several = any(len(each) > 1 and None not in each for each in people)
    return several or len(filled) <= 1 or all(len(row) == 1 for row in filled)


def _headed_columns(headings: Sequence[str]) -> list[tuple[int, ...]]:
    """Where the names may be. Each choice is one column, or the columns that make up a full name."""
    plain = list(enumerate(map(_plain, headings)))
    if usernames := [(column,) for column, heading in plain if heading in USERNAME_HEADINGS]:
        return [*usernames]
    parts = tuple(column for column, heading in plain if heading in NAME_PART_HEADINGS)
    return [parts] * bool(parts) + [(column,) for column, _ in plain if column not in parts]


def _any_columns(width: int) -> list[tuple[int, ...]]:
    return [*((column,) for column in range(width)), *pairwise(range(width))]


def _best_column(rows: Rows, choices: Iterable[tuple[int, ...]], directory: _Directory) -> Names:
    """The names in the column that finds the most people."""
    best: Names = []
    most, rivals = set[User](), False
    widest_first = sorted(rows.items(), key=lambda item: -len(item[1]))
    for columns in choices:
        names = []
        for number, row in widest_first:
            if len(row) <= columns[0]:
                break
            names.append((number, " ".join(row[at] for at in columns if at < len(row)).strip()))
        people = {person for _, name in names for person in directory.find(name)}
        if len(people) > len(most) or not best:
            best, most, rivals = names, people, False
        elif len(people) == len(most) and people != most:
            rivals = True
    if rivals:
        raise Refused("", "Two columns name different people. Put the heading Username above the right one.")
    found = dict(best)
    return [(number, found.get(number, "")) for number in rows]


def _titles(names: Names, rows: Rows, directory: _Directory) -> list[int]:
    """In a list with no headings: the first rows, if they are unlike the names that follow them."""
    known = [name for _, name in names if directory.find(name)]
    only_usernames = all(map(directory.by_username, known))

    def is_title(number: int, name: str) -> bool:
        if directory.find(name) or not known:
            return False
        if not name or name.endswith(":"):
            return True
        return " " in name and (only_usernames or number + 1 not in rows or any(map(str.isdigit, name)))

    return [number for number, _ in takewhile(lambda each: is_title(*each), names)]

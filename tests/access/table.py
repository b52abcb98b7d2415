"""Who may do what: a row for every route, with a request that succeeds. world.py makes what is in braces."""

from typing import NamedTuple

from tests.cast import GAME, PASSWORD

ROLES = ("visitor", "rival", "owner", "staff")
ANYONE, USERS, OWNER_AND_STAFF, STAFF = ROLES, ROLES[1:], ROLES[2:], ROLES[3:]
OWNER = ("owner",)


class Row(NamedTuple):
    who: tuple[str, ...]
    method: str
    path: str
    fields: dict

    @property
    def takes_token(self):
        return self.path.startswith(("/api/", "/metrics"))


def rows(who, *requests):
    """A request is "METHOD PATH", alone or paired with its fields. Bytes are sent as a file."""
    pairs = [(request, {}) if isinstance(request, str) else request for request in requests]
    return [Row(who, *line.split(), fields) for line, fields in pairs]


NEW_PASSWORD = {"new_password1": "another long one", "new_password2": "another long one"}
LOG_IN = {"username": "rival", "password": PASSWORD, "next": "/"}
UPLOAD = {"game": GAME, "name": "new", "file": b"print()", "ladder": "cup"}
TEAM = "The Rooks"
TEAM_UPLOAD = {**UPLOAD, "ladder": "pairs", "team": TEAM}
CLOCK = {"start_ms": 5000, "bank_ms": 1000, "increment_ms": 50, "memory_mib": 512}
LADDER = {"title": "Prize", "slug": "prize", "game": GAME, "seats": 4, "finals_matches": 50, **CLOCK}
SOON = "2999-01-01T00:00:00Z"
EVENT = {"name": "Open", "format": "swiss", "deals": 1}
API_EVENT = {**EVENT, "game": GAME, "players": 2, "entrants": ["{submission}", "{theirs}"]}

PAGES = [
    *rows(
        ANYONE,
        "GET /",
        "GET /healthz",
        ("GET /signup/", {"next": "/", "code": "{code}"}),
        ("POST /signup/", {"username": "new", "password1": PASSWORD, "password2": PASSWORD}),
        (
            "POST /signup/?code=1",
            {"username": "new", "password1": PASSWORD, "password2": PASSWORD, "code": "{code}"},
        ),
        ("GET /login/", {"next": "/"}),
        ("POST /login/", LOG_IN),
        ("POST /admin/login/", LOG_IN),
        ("POST /logout/", {"next": "/"}),
        "GET /admin/password_change/",
        "GET /reset/",
        ("POST /reset/", {"email": "someone@example.org"}),
        "GET /reset/{uid}/{reset_token}/",
        "GET /games/",
        "GET /games/{game}/",
        "GET /games/{game}/starters/python.zip",
        "GET /games/{game}/replay.js",
        "GET /games/{game}/replay.css",
        "GET /languages/",
        ("GET /submit/", {"game": GAME, "name": "new", "ladder": "cup"}),
        "GET /submissions/{submission}/",
        "GET /submissions/{rejected}/",
        ("GET /bots/{bot}/", {"page": 1}),
        ("GET /owners/owner/", {"page": 1}),
        "GET /owners/The%20Rooks/",
        "GET /challenges/{challenge}/",
        ("GET /matches/", {"owner": "owner"}),
        "GET /matches/{match}/",
        "GET /matches/{live_match}/",
        "GET /play/",
        "GET /play/{live}/",
        ("GET /games/{game}/play/", {"players": 2, "against": "{theirs}"}),
        ("POST /games/{game}/play/", {"players": 2, "seat": 0, "opponent_1": "{house_bot}"}),
        ("GET /matches/{live_match}/play/", {"turn": 2}),
        ("POST /matches/{live_match}/play/", {"turn": 2}),
        "GET /play/{friendly}/join/{live_invitation}/",
        "POST /play/{friendly}/join/{live_invitation}/",
        "GET /matches/{match}/frames/public.json",
        ("GET /ladders/", {"page": 1}),
        ("GET /ladders/{game}/", {"q": "a", "sort": "rank", "page": 1}),
        ("GET /ladders/closed/moderation/", {"page": 1}),
        ("GET /ladders/closed/earlier/{earlier}/", {"page": 1}),
        ("GET /tournaments/", {"page": 1}),
        ("GET /tournaments/{running}/", {"round": 1}),
        ("GET /tournaments/{running}/matches/", {"before": 10**9}),
        "GET /tournaments/{running}/rounds/1/tables/1/",
        "GET /tournaments/{running}/standings.csv",
    ),
    *rows(
        USERS,
        "GET /account/",
        ("POST /account/", {"name": "laptop"}),
        "GET /account/password/",
        ("POST /account/password/", {"old_password": PASSWORD, **NEW_PASSWORD}),
        "GET /account/email/",
        "GET /account/data.zip",
        "GET /account/delete/",
        ("GET /account/storage/", {"page": 1}),
        "POST /account/storage/delete-logs/",
        "POST /account/storage/delete-unused/",
        ("POST /account/email/", {"email": "someone@example.org", "password": PASSWORD}),
        ("POST /submit/", UPLOAD),
        "GET /bots/{bot}/challenge/",
        ("GET /teams/", {"q": "o", "page": 1}),
        ("POST /account/notices/dismiss/", {"notice": "{notice}", "next": "/"}),
        ("POST /teams/", {"name": "The Pawns"}),
        ("GET /teams/join/", {"invitation": "{other_invitation}"}),
        ("POST /teams/join/", {"invitation": "{other_invitation}"}),
    ),
    *rows(
        OWNER,
        "POST /account/tokens/{token}/revoke/",
        ("POST /submit/", TEAM_UPLOAD),
        ("GET /account/storage/", {"team": TEAM}),
    ),
    *rows(OWNER, "POST /play/{live}/leave/"),
    *rows(
        ("rival", "owner"), ("POST /account/delete/", {"password": PASSWORD})
    ),  # `staff` is the last of them.
    *rows(
        OWNER_AND_STAFF,
        "GET /submissions/{submission}/source.zip",
        "POST /submissions/{submission}/go-back/",
        "POST /account/storage/{rejected}/delete/",
        "GET /bots/{bot}/rename/",
        ("POST /bots/{bot}/rename/", {"name": "new"}),
        "POST /bots/{bot}/retire/",
        "POST /bots/{bot}/bring-back/",
        "POST /challenges/{challenge}/cancel/",
        ("POST /bots/{bot}/challenge/", {"submission": "{submission}", "opponent_1": "{theirs}", "deals": 1}),
        "GET /matches/{match}/seats/{seat}.json",
        "GET /matches/{match}/seats/{seat}.log",
        ("POST /ladders/cup/enter/", {"bot": "{bot}"}),
        ("POST /ladders/cup/withdraw/", {"bot": "{bot}"}),
        ("POST /tournaments/{open}/register/", {"bot": "{bot}"}),
        "POST /tournaments/{running}/entrants/{entrant}/withdraw/",
        "GET /submissions/{team_submission}/source.zip",
        "POST /teams/{team}/leave/",
        "POST /teams/{team}/invitation/",
        "GET /teams/{team}/rename/",
        ("POST /teams/{team}/rename/", {"name": "The Pawns"}),
    ),
    *rows(
        STAFF,
        "GET /admin/",
        "GET /metrics",
        "GET /status/",
        "POST /status/try-again/",
        "POST /status/games/{game}/resume/",
        "POST /status/try-again/{match}/",
        ("GET /people/", {"q": "o", "page": 1}),
        ("POST /people/privacy/", {"site": "private"}),
        ("POST /people/sign-up/", {"mode": "closed"}),
        ("POST /people/invitations/", {"name": "Class", "places": 30}),
        "POST /people/invitations/{invitation}/withdraw/",
        "GET /people/{owner}/data.zip",
        "GET /people/{owner}/delete/",
        ("POST /people/{leaver}/delete/", {"name": "leaver"}),
        "GET /classes/{leavers}/data.zip",
        "GET /classes/{leavers}/delete-accounts/",
        ("POST /classes/{leavers}/delete-accounts/", {"name": "Leavers", "shown": "{leaver}"}),
        "POST /people/{owner}/reset/",
        "POST /people/{owner}/suspend/",
        "POST /people/{owner}/restore/",
        ("POST /teams/{team}/members/", {"username": "forgetful"}),
        "POST /teams/{team}/members/{owner}/remove/",
        "GET /classes/",
        ("POST /classes/", {"name": "Year 10"}),
        "GET /classes/{class}/",
        ("POST /classes/{class}/", {"names": "forgetful", "from_file": "", "file": b"Username\nfounder"}),
        ("POST /classes/{class}/rename/", {"name": "Year 10"}),
        ("POST /classes/{class}/invitations/", {"places": 30}),
        "POST /classes/{class}/students/{owner}/remove/",
        "POST /classes/{class}/dissolve/",
        "GET /ladders/closed/class/",
        "GET /ladders/closed/class.csv",
        "GET /tournaments/{running}/class/",
        "GET /tournaments/{running}/class.csv",
        "GET /new-ladder/",
        ("POST /new-ladder/", LADDER),
        "GET /ladders/cup/settings/",
        ("POST /ladders/cup/settings/", LADDER),
        "GET /ladders/cup/close/",
        ("POST /ladders/cup/close/", {"reason": "A test."}),
        "GET /ladders/closed/reopen/",
        ("POST /ladders/closed/reopen/", {"closes_at": SOON, "reason": "A test."}),
        "GET /ladders/closed/replay-finals/",
        ("POST /ladders/closed/replay-finals/", {"finals_matches": 8, "reason": "A test."}),
        "GET /ladders/{game}/void/",
        ("POST /ladders/{game}/void/", {"matches": "{match}", "reason": "A test."}),
        "GET /ladders/{game}/download.zip",
        ("POST /matches/{match}/ruling/", {"reason": "A test."}),
        ("POST /entries/{entry}/ruling/", {"ruling": "disqualify", "reason": "A test."}),
        "GET /tournaments/new/",
        "GET /tournaments/new/{game}/",
        ("POST /tournaments/new/{game}/", {**EVENT, "seats": 2, "entry": "open"}),
        "GET /tournaments/{open}/manage/",
        ("POST /tournaments/{open}/manage/", {"starts_at": SOON}),
        ("POST /tournaments/{running}/steer/", {"action": "pause"}),
    ),
]

API = [
    *rows(
        ANYONE,
        "GET /api/v1/",
        "GET /api/v1/docs",
        "GET /api/v1/openapi.json",
        "GET /api/v1/site",
        "GET /api/v1/games",
        "GET /api/v1/games/{game}",
        "GET /api/v1/languages",
        "GET /api/v1/submissions",
        "GET /api/v1/submissions/{rejected}",
        "GET /api/v1/bots",
        "GET /api/v1/bots/{bot}",
        "GET /api/v1/bots/{bot}/competitions",
        "GET /api/v1/teams/{team}",
        "GET /api/v1/challenges/{challenge}",
        ("GET /api/v1/live/{live}", {"since": 1}),
        "GET /api/v1/matches/{live_match}",
        "GET /api/v1/matches",
        "GET /api/v1/matches/{match}",
        ("GET /api/v1/export", {"limit": 1}),
        "GET /api/v1/ladders",
        "GET /api/v1/ladders/{game}",
        "GET /api/v1/ladders/closed/moderation",
        "GET /api/v1/tournaments",
        "GET /api/v1/tournaments/{running}",
        "GET /api/v1/tournaments/{running}/rounds/1",
    ),
    *rows(
        USERS,
        "GET /api/v1/me",
        "GET /api/v1/storage",
        "DELETE /api/v1/storage/logs",
        "DELETE /api/v1/storage/uploads",
        ("POST /api/v1/submissions", UPLOAD),
        "GET /api/v1/challenges",
        "GET /api/v1/matches/{match}/logs",
        "GET /api/v1/teams",
        ("POST /api/v1/teams", {"name": "The Pawns"}),
        ("POST /api/v1/teams/join", {"invitation": "{other_invitation}"}),
        "GET /api/v1/live",
        ("POST /api/v1/live", {"game": GAME, "opponents": ["{theirs}", None], "seat": 0}),
        ("POST /api/v1/live?from=1", {"from_match": "{match}", "turn": 3}),
        ("POST /api/v1/live/{friendly}/join", {"invitation": "{live_invitation}"}),
    ),
    *rows(
        OWNER,  # Staff get no say in a live match by being staff.
        ("POST /api/v1/live/{live}/moves", {"turn": "{live_turn}", "move": "{live_move}"}),
        ("POST /api/v1/live/{live}/hint", {"turn": "{live_turn}"}),
        ("POST /api/v1/live/{live}/take-back", {"turn": "{live_turn}"}),
        "POST /api/v1/live/{live}/leave",
        ("POST /api/v1/live/{friendly}/replace", {"seat": 1}),
    ),
    *rows(OWNER, ("POST /api/v1/submissions", TEAM_UPLOAD), ("GET /api/v1/storage", {"team": TEAM})),
    *rows(
        OWNER_AND_STAFF,
        "GET /api/v1/submissions/{submission}/source",
        "DELETE /api/v1/submissions/{rejected}/source",
        "POST /api/v1/submissions/{submission}/go-back",
        ("POST /api/v1/bots/{bot}/rename", {"name": "new"}),
        "POST /api/v1/bots/{bot}/retire",
        "POST /api/v1/bots/{bot}/bring-back",
        "POST /api/v1/challenges/{challenge}/cancel",
        ("POST /api/v1/challenges", {"submission": "{submission}", "opponents": ["{theirs}"]}),
        ("POST /api/v1/ladders/cup/entries", {"bot": "{bot}"}),
        "DELETE /api/v1/ladders/cup/entries/{bot}",
        ("POST /api/v1/tournaments/{open}/entrants", {"bot": "{bot}"}),
        "DELETE /api/v1/tournaments/{running}/entrants/{entrant}",
        "GET /api/v1/submissions/{team_submission}/source",
        "POST /api/v1/teams/{team}/leave",
        "POST /api/v1/teams/{team}/invitation",
        ("POST /api/v1/teams/{team}/rename", {"name": "The Pawns"}),
    ),
    *rows(
        STAFF,
        ("PATCH /api/v1/site", {"private": True, "sign_up": "closed"}),
        ("POST /api/v1/tournaments", API_EVENT),
        ("POST /api/v1/tournaments/estimate", API_EVENT),
        ("POST /api/v1/tournaments/{open}/schedule", {"starts_at": SOON}),
        "POST /api/v1/tournaments/{running}/pause",
        ("POST /api/v1/teams/{team}/members", {"username": "forgetful"}),
        "DELETE /api/v1/teams/{team}/members/owner",
    ),
]

# What a live match's page calls from its script. These answer with JSON, but know the caller by the session.
SCRIPT_CALLS = [
    *rows(ANYONE, ("GET /play/{live}/state/", {"after": 0, "epoch": 0, "since": 1})),
    *rows(
        OWNER,
        ("POST /play/{live}/move/", {"turn": "{live_turn}", "move": "{live_move}"}),
        ("POST /play/{live}/hint/", {"turn": "{live_turn}"}),
        ("POST /play/{live}/take-back/", {"turn": "{live_turn}"}),
        ("POST /play/{friendly}/replace/", {"seat": 1}),
    ),
]

TABLE = PAGES + SCRIPT_CALLS + API

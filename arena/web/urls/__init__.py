from django.urls import URLPattern, URLResolver, include, path

import arena.web.urls.converters  # noqa: F401  Registers <id:> and <username:>.
from arena.web.views import (
    bots,
    challenges,
    games,
    home,
    ladder_staff,
    ladders,
    matches,
    replays,
    submissions,
)

urlpatterns: list[URLPattern | URLResolver] = [
    path("", home.home, name="home"),
    # Ladders and tournaments come first, since Django tries routes in order and crowds ask for these.
    path("ladders/", ladders.ladders, name="ladders"),
    path("ladders/<slug:slug>/", ladders.ladder, name="ladder"),
    path("ladders/<slug:slug>/moderation/", ladders.moderation, name="ladder_moderation"),
    path("ladders/<slug:slug>/earlier/<id:action_id>/", ladders.earlier_standings, name="earlier_standings"),
    path("ladders/<slug:slug>/enter/", ladders.change_entry, {"entering": True}, name="enter"),
    path("ladders/<slug:slug>/withdraw/", ladders.change_entry, {"entering": False}, name="withdraw"),
    path("tournaments/", include("arena.web.urls.tournaments")),
    # Accounts
    path("", include("arena.web.urls.accounts")),
    path("teams/", include("arena.web.urls.teams")),
    path("", include("arena.web.urls.classes")),
    # Games and languages
    path("games/", games.games, name="games"),
    path("games/<slug:game>/", games.rules, name="game"),
    path("games/<slug:game>/starters/<slug:language>.zip", games.starter, name="starter"),
    path("languages/", games.languages, name="languages"),
    # Bots
    path("submit/", submissions.submit, name="submit"),
    path("submissions/<id:submission_id>/", submissions.submission, name="submission"),
    path("submissions/<id:submission_id>/source.zip", submissions.source, name="source"),
    path("submissions/<id:submission_id>/go-back/", submissions.go_back, name="go_back"),
    path("bots/<id:bot_id>/", bots.bot, name="bot"),
    path("bots/<id:bot_id>/rename/", bots.rename, name="rename"),
    path("bots/<id:bot_id>/retire/", bots.retire, {"retired": True}, name="retire"),
    path("bots/<id:bot_id>/bring-back/", bots.retire, {"retired": False}, name="bring_back"),
    path("bots/<id:bot_id>/challenge/", challenges.new_challenge, name="new_challenge"),
    path("challenges/<id:challenge_id>/", challenges.challenge, name="challenge"),
    path("challenges/<id:challenge_id>/cancel/", challenges.cancel, name="cancel_challenge"),
    path("owners/<username:username>/", bots.owner, name="owner"),
    # Matches and their replays
    path("matches/", matches.matches, name="matches"),
    path("matches/<id:match_id>/", matches.match, name="match"),
    path("matches/<id:match_id>/frames/<slug:viewpoint>.json", replays.frames, name="frames"),
    path("matches/<id:match_id>/seats/<id:number>.json", replays.author_data, name="author_data"),
    path("matches/<id:match_id>/seats/<id:number>.log", replays.seat_log, name="seat_log"),
    path("games/<slug:game>/replay.js", replays.script, name="replay_script"),
    path("games/<slug:game>/replay.css", replays.stylesheet, name="replay_stylesheet"),
    path("", include("arena.web.urls.live")),
    # Ladders, for staff
    path("new-ladder/", ladder_staff.ladder_settings, name="new_ladder"),
    path("ladders/<slug:slug>/settings/", ladder_staff.ladder_settings, name="ladder_settings"),
    path("ladders/<slug:slug>/close/", ladder_staff.close_now, name="close_ladder"),
    path("ladders/<slug:slug>/reopen/", ladder_staff.reopen, name="reopen_ladder"),
    path("ladders/<slug:slug>/replay-finals/", ladder_staff.replay_finals, name="replay_finals"),
    path("ladders/<slug:slug>/void/", ladder_staff.void_matches, name="void_matches"),
    path("ladders/<slug:slug>/download.zip", ladder_staff.download, name="ladder_download"),
    path("matches/<id:match_id>/ruling/", ladder_staff.moderate_match, name="moderate_match"),
    path("entries/<id:entry_id>/ruling/", ladder_staff.moderate_entry, name="moderate_entry"),
]

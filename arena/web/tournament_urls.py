"""The pages under /tournaments/."""

from django.urls import path

import arena.web.converters  # noqa: F401  Registers <id:> and <game:>.
from arena.web.views import directing, tournaments

app_name = "tournaments"

urlpatterns = [
    path("", tournaments.tournaments, name="list"),
    path("<id:tournament_id>/", tournaments.tournament, name="tournament"),
    path("<id:tournament_id>/matches/", tournaments.replays, name="replays"),
    path("<id:tournament_id>/rounds/<id:round>/tables/<id:number>/", tournaments.replays, name="table"),
    path("<id:tournament_id>/standings.csv", tournaments.download, name="download"),
    path("<id:tournament_id>/register/", tournaments.register, name="register"),
    path("<id:tournament_id>/entrants/<id:entrant_id>/withdraw/", tournaments.withdraw, name="withdraw"),
    # For staff
    path("new/", directing.choose_game, name="new"),
    path("new/<game:game>/", directing.create, name="create"),
    path("<id:tournament_id>/manage/", directing.manage, name="manage"),
    path("<id:tournament_id>/steer/", directing.steer, name="steer"),
]

"""The pages under /tournaments/."""

from django.urls import path

import arena.web.urls.converters  # noqa: F401  Registers <id:>.
from arena.web.views import tournament_staff, tournaments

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
    path("new/", tournament_staff.choose_game, name="new"),
    path("new/<slug:game>/", tournament_staff.create, name="create"),
    path("<id:tournament_id>/manage/", tournament_staff.manage, name="manage"),
    path("<id:tournament_id>/steer/", tournament_staff.steer, name="steer"),
]

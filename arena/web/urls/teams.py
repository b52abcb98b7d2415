"""Making, joining and leaving teams. A team's own page is that of any owner."""

from django.urls import path

import arena.web.urls.converters  # noqa: F401  Registers <id:>.
from arena.web.views import teams

urlpatterns = [
    path("", teams.overview, name="teams"),
    path("join/", teams.join, name="join_team"),
    path("<id:team_id>/leave/", teams.leave, name="leave_team"),
    path("<id:team_id>/invitation/", teams.renew_invitation, name="renew_invitation"),
    path("<id:team_id>/rename/", teams.rename, name="rename_team"),
    # For staff
    path("<id:team_id>/members/", teams.add_member, name="add_member"),
    path("<id:team_id>/members/<id:user_id>/remove/", teams.remove_member, name="remove_member"),
]

"""The pages on which staff keep classes, and follow them in a ladder or tournament."""

from django.urls import path

import arena.web.urls.converters  # noqa: F401  Registers <id:>.
from arena.web.views import class_staff

urlpatterns = [
    path("classes/", class_staff.overview, name="classes"),
    path("classes/<id:class_id>/", class_staff.school_class, name="class"),
    path("classes/<id:class_id>/rename/", class_staff.rename, name="rename_class"),
    path("classes/<id:class_id>/invitations/", class_staff.invite, name="invite_to_class"),
    path("classes/<id:class_id>/students/<id:user_id>/remove/", class_staff.remove, name="remove_student"),
    path("classes/<id:class_id>/dissolve/", class_staff.dissolve, name="dissolve_class"),
    path("ladders/<slug:slug>/class/", class_staff.students, name="ladder_class"),
    path("ladders/<slug:slug>/class.csv", class_staff.results, name="ladder_class_results"),
    path("tournaments/<id:tournament_id>/class/", class_staff.students, name="tournament_class"),
    path("tournaments/<id:tournament_id>/class.csv", class_staff.results, name="tournament_class_results"),
]

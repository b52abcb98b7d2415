"""The API's routes, put together."""

from django.urls import URLPattern, path, re_path
from django.views.generic import RedirectView

from arena.api import (
    bots,
    challenges,
    errors,
    export,
    games,
    ladders,
    live,
    matches,
    site,
    storage,
    submissions,
    teams,
    tournaments,
)
from arena.api.openapi import Api

api = Api()
errors.answer_errors(api)
for module in (
    games,
    submissions,
    storage,
    bots,
    teams,
    challenges,
    live,
    matches,
    export,
    ladders,
    tournaments,
    site,
):
    api.add_router("", module.router)

_routes, _app, _namespace = api.urls
for route in _routes:
    if isinstance(route, URLPattern):
        route.callback = errors.with_our_conventions(route.callback)

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="api:openapi-view")),
    path("", (_routes, _app, _namespace)),
    re_path("", errors.no_such_route),
]

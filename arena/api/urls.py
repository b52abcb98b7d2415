"""The API's routes, put together."""

from django.urls import URLPattern, path, re_path
from ninja import NinjaAPI

from arena.api import errors, ladders, matches, submissions, tournaments

api = NinjaAPI(title="Botyard", version="1", urls_namespace="api")
errors.answer_errors(api)
for module in (submissions, ladders, tournaments, matches):
    api.add_router("", module.router)

_routes, _app, _namespace = api.urls
for route in _routes:
    if isinstance(route, URLPattern):
        route.callback = errors.with_our_conventions(route.callback)

urlpatterns = [path("", (_routes, _app, _namespace)), re_path("", errors.no_such_route)]

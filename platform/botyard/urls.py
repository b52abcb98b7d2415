from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

import arena.web.urls.converters  # noqa: F401  Registers <id:>.
from arena.web.views.accounts import LogIn
from botyard.hosting.monitoring import health, metrics, page

handler500 = "botyard.project.error_pages.server_error"

urlpatterns = [
    path("healthz", health.healthz),
    path("metrics", metrics.metrics, name="metrics"),
    path("status/", page.status_page, name="status"),
    path("status/try-again/", page.try_again, name="try_all_again"),
    path("status/try-again/<id:match_id>/", page.try_again, name="try_again"),
    path("status/games/<slug:game>/resume/", page.resume_game, name="resume_game"),
    # These replace the admin's own pages, which would check passwords without a throttle.
    path("admin/login/", LogIn.as_view()),
    path("admin/password_change/", RedirectView.as_view(pattern_name="password_change")),
    path("admin/", admin.site.urls),
    path("api/v1/", include("arena.api.urls")),
    path("", include("arena.web.urls")),
]

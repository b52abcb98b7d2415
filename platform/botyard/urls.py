from django.contrib import admin
from django.urls import include, path

from botyard.health import healthz

urlpatterns = [
    path("healthz", healthz),
    path("admin/", admin.site.urls),
    path("api/v1/", include("arena.api.urls")),
    path("", include("arena.web.urls")),
]

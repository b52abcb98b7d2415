"""The `botyard` command, on a site with two more routes for the web server's tests."""

import sys
import time

from botyard import cli
from botyard.hosting.database import set_up_django


def poll(request, name):
    """Waits for a group of that name."""
    from django.contrib.auth.models import Group
    from django.http import HttpResponse

    from arena.long_polls import hold

    exists = Group.objects.filter(name=name).exists()
    time.sleep(float(request.GET.get("dawdle", 0)))
    return HttpResponse("news") if exists else hold(HttpResponse(status=204), name)


def broken_stream(request):
    from django.db import connection
    from django.http import StreamingHttpResponse

    def chunks():
        yield bytes(2**17)
        connection.cursor().execute("SELECT pg_terminate_backend(pg_backend_pid())")

    return StreamingHttpResponse(chunks())


if __name__ == "__main__":
    set_up_django()
    from django.urls import path

    from arena import long_polls
    from botyard.urls import urlpatterns

    long_polls.LONGEST_SECONDS = 5
    urlpatterns[:0] = [path("poll/<name>", poll), path("broken-stream", broken_stream)]
    sys.exit(cli.main())

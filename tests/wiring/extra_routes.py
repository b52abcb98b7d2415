"""The `botyard` command, on a site with two more routes for the web server's tests."""

import os
import sys
import time
from pathlib import Path

from botyard import cli
from botyard.hosting.database import set_up_django
from tests.stack import wait_for

EVENTS, LONGEST = "events", "longest-seconds"
"""Files in the site's data folder: what the server has done, and how long it is to hold a poll."""


def in_data(name):
    return Path(os.environ["BOTYARD_DATA"], name)


def note(event):
    with in_data(EVENTS).open("a") as events:
        events.write(f"{event}\n")


def poll(request, name):
    """Waits for a group of that name. With `dawdle`, it runs on until there is one."""
    from django.contrib.auth.models import Group
    from django.http import HttpResponse

    from arena.long_polls import hold

    exists = Group.objects.filter(name=name).exists()
    note(f"viewed {name}")
    if "dawdle" in request.GET:
        wait_for(Group.objects.filter(name=name).exists)
        time.sleep(0.2)  # This lets the announcement arrive first. A later one must be heard just the same.
    return HttpResponse("news") if exists else hold(HttpResponse(status=204), name)


def broken_stream(request):
    from django.db import connection
    from django.http import StreamingHttpResponse

    def chunks():
        yield bytes(2**17)
        connection.cursor().execute("SELECT pg_terminate_backend(pg_backend_pid())")

    return StreamingHttpResponse(chunks())


def note_held_polls():
    from botyard.hosting.web.news import News

    expect = News.expect

    def noting_expect(news, topic, since):
        if not (future := expect(news, topic, since)).done():
            note(f"held {topic}")
        return future

    News.expect = noting_expect


if __name__ == "__main__":
    set_up_django()
    from django.urls import path

    from arena import long_polls
    from botyard.urls import urlpatterns

    def read_longest(name):
        if name != "LONGEST_SECONDS":
            raise AttributeError(name)
        return float(in_data(LONGEST).read_text())

    del long_polls.LONGEST_SECONDS
    long_polls.__getattr__ = read_longest
    note_held_polls()
    urlpatterns[:0] = [path("poll/<name>", poll), path("broken-stream", broken_stream)]
    sys.exit(cli.main())

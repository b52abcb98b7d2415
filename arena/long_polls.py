"""Long polls: a view can have the web server hold a request until there is news, at the cost of no thread.

A view that has nothing new for its client returns `hold(response, topic)`. Whatever changes the answer calls
`announce(topic)`, in any process. The web server then runs the view again.
"""

from typing import TypeVar

from django.db import connection
from django.http import HttpResponse

CHANNEL = "botyard_news"
HEADER = "X-Botyard-Hold"
LONGEST_SECONDS = 25
"""It is less than the time for which proxies usually wait."""

Response = TypeVar("Response", bound=HttpResponse)


def hold(response: Response, topic: str) -> Response:
    """Marks the answer to a GET as the one to send if no news comes in time. A topic is short ASCII text.

    A full or stopping server sends it at once, as any other WSGI server does. So a client that gets it
    quickly must pause before it asks again.
    """
    response[HEADER] = topic
    return response


def announce(topic: str) -> None:
    """Wakes the requests that are held on this topic, once the current transaction commits."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_notify(%s, %s)", [CHANNEL, topic])

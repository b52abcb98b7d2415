"""Finds when an upload reached the web server, which in a rush is seconds before a view gets to it."""

from datetime import datetime

from django.http import HttpRequest
from django.utils import timezone

ARRIVAL = "botyard.arrival"
"""The key of the WSGI environment under which our web server notes that time."""


def arrival(request: HttpRequest) -> datetime:
    """Gives the time at which the last byte came, so starting an upload early gains nothing.

    Under another WSGI server it gives the present time, so call it once the body has been read.
    """
    return request.META.get(ARRIVAL) or timezone.now()

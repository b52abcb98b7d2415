"""/healthz, which `up`, proxies and load balancers ask."""

from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from arena import outages


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """200 if the site can take submissions.

    The web server starts only on a migrated database, and a submission waits there for a worker. So all that
    is left to ask is whether the database answers.
    """
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error as error:
        return HttpResponse(f"{outages.explain(error)}\n", status=503, content_type="text/plain")
    return HttpResponse("ok\n", content_type="text/plain")

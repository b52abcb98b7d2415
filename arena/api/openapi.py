"""The API's description of itself: the OpenAPI document, and the page that shows it."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation

DESCRIPTION = """\
Reading needs no token, except for your own things or on a private site. Send `Authorization: Bearer <token>`.
To try that here, make a token on [your account page](/account/) and paste it under Authorize.

Lists are `{"items": [...], "next": ...}`, where `next` is the address of the next page, or null.
Errors are `{"detail": "<a sentence>"}`, with a 4xx status, or 503 in an outage. Times are ISO 8601, in UTC.
"""


class ReferencePage(DocsBase):
    """The Swagger UI that comes with Ninja, in a page that also suits phones and screen readers."""

    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        settings = {
            "url": self.get_openapi_url(api, kwargs),
            "defaultModelsExpandDepth": -1,  # Each route shows its own schemas.
            "syntaxHighlight": False,  # Some of its colours have too little contrast.
            "validatorUrl": None,  # The default is a service on another host.
        }
        return render(request, "api/reference.html", {"settings": settings})


class Api(NinjaAPI):
    def __init__(self) -> None:
        super().__init__(
            title="Botyard", version="1", description=DESCRIPTION, urls_namespace="api", docs=ReferencePage()
        )

    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__

    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        document = super().get_openapi_schema(**options)
        for operations in document["paths"].values():
            for operation in operations.values():
                operation["summary"] = operation["summary"].capitalize()
                operation["responses"] = _with_errors_together(operation["responses"])
        return document


def _with_errors_together(responses: dict[int, Any]) -> dict[str, Any]:
    """Ninja lists each of some twenty 4xx codes."""
    kept = {str(status): answer for status, answer in responses.items() if not 400 <= status < 500}
    return kept | {"4XX": responses[400] | {"description": "Refused"}} if 400 in responses else kept

from django.http import HttpRequest
from ninja import Router, Schema
from pydantic import ConfigDict, Field, StrictBool

from arena.accounts import admission
from arena.accounts.models import Admission
from arena.api.auth import TOKEN, require_staff
from arena.api.schemas import answers

router = Router(tags=["site"])


class SiteOut(Schema):
    private: bool = Field(description="Whether every page and route needs an account.")
    sign_up: Admission.Mode = Field(validation_alias="mode", description="Who may make an account.")


class SiteIn(Schema):
    model_config = ConfigDict(extra="forbid")  # A misspelt field must not leave a site public unnoticed.

    private: StrictBool | None = None
    sign_up: Admission.Mode | None = None


@router.get("site", response=answers(SiteOut))
def get_site(request: HttpRequest) -> Admission:
    """The site's settings."""
    return admission.current()


@router.patch("site", auth=TOKEN, response=answers(SiteOut))
def change_site(request: HttpRequest, changes: SiteIn) -> Admission:
    """For staff. What is left out is kept. While `sign_up` is `open`, anyone can join a private site."""
    require_staff(request)
    if changes.sign_up is not None:
        admission.set_mode(changes.sign_up)
    if changes.private is not None:
        admission.set_private(changes.private)
    return admission.current()

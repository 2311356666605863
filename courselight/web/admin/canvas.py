"""Giving Courselight access to a Canvas beyond LTI."""

from collections.abc import Callable

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from courselight.adapters.canvas.live_events import INSTRUCTURE_KEYS_URL
from courselight.adapters.canvas.oauth import SCOPES
from courselight.errors import CourselightError
from courselight.i18n import _
from courselight.services.canvas import settings
from courselight.services.canvas.checks import PERMISSIONS, check_access
from courselight.services.canvas.credentials import redirect_uri
from courselight.services.canvas.live_events import events_url
from courselight.services.site import Site
from courselight.store.tables.sessions import Admin
from courselight.web.forms import read_form
from courselight.web.guards import for_admin
from courselight.web.notices import redirect_with_notice

blueprint = Blueprint("canvas", __name__, url_prefix="/platforms/<int:platform_id>/canvas")


class AddressForm(BaseModel):
    address: str = Field(title="Canvas address", max_length=500)


class KeyForm(BaseModel):
    client_id: str = Field("", title="Key's id", max_length=255)
    client_secret: str = Field("", title="Key's secret", max_length=500)


class TokenForm(BaseModel):
    token: str = ""
    page_views: bool = False


class EventsForm(BaseModel):
    account_uuid: str = ""
    keys_url: str = Field(INSTRUCTURE_KEYS_URL, title="Key set URL", max_length=500)


@blueprint.get("")
@for_admin()
def access(site: Site, admin: Admin, platform_id: int) -> ResponseReturnValue:
    return _page(site, platform_id)


@blueprint.post("/address")
@for_admin()
def save_address(site: Site, admin: Admin, platform_id: int) -> ResponseReturnValue:
    return _save(site, platform_id, AddressForm, settings.set_address)


@blueprint.post("/key")
@for_admin()
def save_key(site: Site, admin: Admin, platform_id: int) -> ResponseReturnValue:
    return _save(site, platform_id, KeyForm, settings.set_developer_key)


@blueprint.post("/token")
@for_admin()
def save_token(site: Site, admin: Admin, platform_id: int) -> ResponseReturnValue:
    return _save(site, platform_id, TokenForm, settings.set_admin_token)


@blueprint.post("/token/remove")
@for_admin()
def remove_token(site: Site, admin: Admin, platform_id: int) -> ResponseReturnValue:
    settings.remove_admin_token(site, platform_id)
    return _back_to(platform_id, _("The token is forgotten. Delete it in Canvas too."))


@blueprint.post("/events")
@for_admin()
def save_events(site: Site, admin: Admin, platform_id: int) -> ResponseReturnValue:
    return _save(site, platform_id, EventsForm, settings.set_live_events)


@blueprint.post("/check")
@for_admin()
def check(site: Site, admin: Admin, platform_id: int) -> ResponseReturnValue:
    return _page(site, platform_id, findings=check_access(site, platform_id))


def _save(
    site: Site, platform_id: int, form: type[BaseModel], store: Callable[..., None]
) -> ResponseReturnValue:
    try:
        store(site, platform_id, **dict(read_form(form)))
    except CourselightError as error:
        return _page(site, platform_id, errors={request.endpoint: str(error)}), 400
    return _back_to(platform_id, _("Saved."))


def _back_to(platform_id: int, notice: str) -> ResponseReturnValue:
    return redirect_with_notice(url_for(".access", platform_id=platform_id), notice)


def _page(site: Site, platform_id: int, **outcome: object) -> str:
    return render_template(
        "admin/canvas.html",
        access=settings.access_of(site, platform_id),
        scopes=SCOPES,
        permissions=PERMISSIONS.values(),
        redirect_uri=redirect_uri(site),
        events_url=events_url(site, platform_id),
        usual_keys_url=INSTRUCTURE_KEYS_URL,
        **{"errors": {}, "findings": [], **outcome},
    )

"""Live Events in Canvas's format or Caliper's, cut down to who opened what and when.

The address, login, session and browser that an event carries are never read.
"""

from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Annotated, Any

from pydantic import AliasChoices, AliasPath, Field, StringConstraints, ValidationError

from courselight.adapters.canvas.assets import IDS_PER_SHARD, Asset, asset_at, asset_of
from courselight.adapters.canvas.replies import Reply, Time
from courselight.errors import InputError
from courselight.i18n import _

# Published by Instructure for all schools at once, so a signature does not tell whose event it is.
INSTRUCTURE_KEYS_URL = "https://8axpcl50e4.execute-api.us-east-1.amazonaws.com/main/jwks"


_CANVAS = ("extensions", "com.instructure.canvas")

_GlobalId = Annotated[int, Field(ge=0, lt=2**63)]
_Word = Annotated[str, StringConstraints(max_length=100, pattern=r"^[\w:/ -]*$")]


def _at(in_canvas: str, *in_caliper: str) -> Any:
    paths = AliasPath(*in_canvas.split(".")), AliasPath(*in_caliper)
    return Field(None, validation_alias=AliasChoices(*paths))


class _Event(Reply):
    time: Time | None = _at("metadata.event_time", "eventTime")
    school: str | None = _at("metadata.root_account_uuid", "actor", *_CANVAS, "root_account_uuid")
    account: _GlobalId | None = _at(
        "metadata.root_account_id", "actor", *_CANVAS, "root_account_id"
    )
    user: _GlobalId | None = _at("metadata.user_id", "actor", *_CANVAS, "entity_id")
    real_user: str | None = _at("metadata.real_user_id", "actor", *_CANVAS, "real_user_id")
    context_type: str | None = _at("metadata.context_type", "group", *_CANVAS, "context_type")
    context: _GlobalId | None = _at("metadata.context_id", "group", *_CANVAS, "entity_id")
    host: str | None = _at("metadata.hostname", *_CANVAS, "hostname")
    request: str | None = _at("metadata.request_id", *_CANVAS, "request_id")
    url: str | None = _at("metadata.url", *_CANVAS, "request_url")
    asset_type: _Word | None = _at("body.asset_type", "object", *_CANVAS, "asset_type")
    asset_subtype: _Word | None = _at("body.asset_subtype", "object", *_CANVAS, "asset_subtype")
    asset: _GlobalId | None = _at("body.asset_id", "object", *_CANVAS, "entity_id")


class _Envelope(Reply):
    data: list[dict[str, Any]] | None = None  # Caliper's


@dataclass(frozen=True)
class View:
    id: str  # the same however often, and in whichever format, it is sent
    school: str | None  # the root account's UUID
    host: str
    course: str | None  # None outside a course, or where no student was acting for themselves
    user: str
    time: datetime
    asset: Asset


def views_in(claims: dict[str, Any]) -> list[View]:
    """Other events are passed over. An error would have Canvas send them again and again."""
    try:
        listed = _Envelope.model_validate(claims).data
        events = [_Event.model_validate(one) for one in listed or [claims] if _is_view(one)]
    except ValidationError:
        raise InputError(_("This is not a Live Event in Canvas's or Caliper's format.")) from None
    return [view for event in events if (view := _view(event))]


def _is_view(event: dict[str, Any]) -> bool:
    metadata = event.get("metadata")
    name = metadata.get("event_name") if isinstance(metadata, dict) else event.get("action")
    return name in ("asset_accessed", "NavigatedTo")


def _view(event: _Event) -> View | None:
    if not (event.user and event.time and event.account):
        return None
    home = event.account // IDS_PER_SHARD

    def local(global_id: int | None) -> str | None:
        """As the REST API writes it: in full only for what lives at another school."""
        shard, own_id = divmod(global_id or 0, IDS_PER_SHARD)
        return str(own_id if shard == home else global_id) if global_id else None

    asset = _asset(event, local(event.asset))
    same = (event.user, event.time.isoformat(), event.request, event.asset_type, event.asset)
    counts = event.context_type == "Course" and not event.real_user
    return View(
        id=sha256(repr(same).encode()).hexdigest()[:16],
        school=event.school,
        host=event.host or "",
        course=local(event.context) if counts else None,
        user=str(local(event.user)),
        time=event.time,
        asset=asset,
    )


def _asset(event: _Event, asset_id: str | None) -> Asset:
    if event.asset_type in (None, "course"):
        return Asset(None, event.asset_subtype or "home")
    if event.asset_type == "wiki_page":
        page = asset_at(event.url)
        return page if page.kind == "wiki_page" else Asset(None, "wiki_page")
    if event.asset_type == "content_tag":
        return Asset(asset_id and f"modules/items/{asset_id}", "external_url")
    return asset_of(str(event.asset_type), asset_id)

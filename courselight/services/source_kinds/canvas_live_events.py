"""Canvas's Live Events, which wait in an inbox from their arrival until a sync."""

from typing import TYPE_CHECKING

from sqlalchemy.orm import Session

from courselight.i18n import N_
from courselight.services.canvas.courses import canvas_site
from courselight.services.canvas.live_events import heard_in
from courselight.services.site import Site
from courselight.services.sources import SourceKind
from courselight.store.tables.activity import Source
from courselight.store.tables.courses import Course

if TYPE_CHECKING:
    from courselight.adapters.interface import Adapter


def _open(site: Site, course: Course, source: Source) -> "Adapter":
    from courselight.services.canvas.inbox import InboxAdapter

    return InboxAdapter(site, course)


def _applies(session: Session, course: Course) -> bool:
    canvas = canvas_site(session, course.deployment_id)
    return canvas is not None and heard_in(canvas, course) is not None


kind = SourceKind(label=N_("Canvas Live Events"), open=_open, applies=_applies)

"""Canvas's REST API, under the admin's token or a teacher's consent."""

from typing import TYPE_CHECKING

from sqlalchemy.orm import Session

from courselight.i18n import N_
from courselight.services.canvas import courses
from courselight.services.site import Site
from courselight.services.sources import SourceKind
from courselight.store.tables.activity import Source
from courselight.store.tables.courses import Course

if TYPE_CHECKING:
    from courselight.adapters.interface import Adapter


def _open(site: Site, course: Course, source: Source) -> "Adapter":
    from courselight.adapters.canvas.adapter import CanvasAdapter

    with site.database.read() as session:
        tokens = courses.reading_tokens(session, course)
        own = courses.own_columns(site, session, course)
    return CanvasAdapter(courses.open_course(site, course, tokens), own)


def _applies(session: Session, course: Course) -> bool:
    token = courses.live_admin_token(session, course.deployment_id)
    return token is not None and courses.is_in_canvas(course)


kind = SourceKind(label=N_("Canvas"), open=_open, applies=_applies)

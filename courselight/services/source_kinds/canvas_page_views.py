"""Canvas's page views, where an admin has asked for them."""

from typing import TYPE_CHECKING

from sqlalchemy.orm import Session

from courselight.i18n import N_
from courselight.services.canvas import courses
from courselight.services.site import Site
from courselight.services.sources import SourceKind
from courselight.store.tables.activity import Source
from courselight.store.tables.canvas import CanvasToken
from courselight.store.tables.courses import Course

if TYPE_CHECKING:
    from courselight.adapters.interface import Adapter


def _token(session: Session, course: Course) -> CanvasToken | None:
    canvas = courses.canvas_site(session, course.deployment_id)
    return (
        courses.admin_token(session, canvas.platform_id) if canvas and canvas.page_views else None
    )


def _open(site: Site, course: Course, source: Source) -> "Adapter":
    from courselight.adapters.canvas.page_views import PageViewsAdapter
    from courselight.adapters.interface import Adapter

    with site.database.read() as session:
        token = _token(session, course)
    return PageViewsAdapter(courses.open_course(site, course, [token])) if token else Adapter()


kind = SourceKind(
    label=N_("Canvas page views"),
    open=_open,
    applies=lambda session, course: courses.is_in_canvas(course) and bool(_token(session, course)),
)

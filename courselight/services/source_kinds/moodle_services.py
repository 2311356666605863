"""Moodle's stock web services, with the token that an admin gave for the whole site."""

from typing import TYPE_CHECKING

from courselight.i18n import N_
from courselight.services.moodle import connections
from courselight.services.site import Site
from courselight.services.sources import SourceKind
from courselight.store.tables.activity import Source
from courselight.store.tables.courses import Course

if TYPE_CHECKING:
    from courselight.adapters.interface import Adapter


def _open(site: Site, course: Course, source: Source) -> "Adapter":
    from courselight.adapters.moodle.web_services.adapter import WebServicesAdapter

    with site.database.read() as session:
        logged = connections.has_plugin(session, course) or connections.has_database(
            session, course
        )
    client = connections.open_client(site, course.deployment_id)
    return WebServicesAdapter(connections.open_course(site, client, course), log_is_read=logged)


kind = SourceKind(label=N_("Moodle web services"), open=_open, applies=connections.has_token)

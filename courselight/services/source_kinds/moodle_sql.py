"""Clicks through a read-only account on Moodle's database."""

from typing import TYPE_CHECKING

from courselight.adapters.moodle.log_readers import SqlReader
from courselight.i18n import N_
from courselight.services.moodle import connections
from courselight.services.site import Site
from courselight.services.sources import SourceKind
from courselight.store.tables.activity import Source
from courselight.store.tables.courses import Course

if TYPE_CHECKING:
    from courselight.adapters.interface import Adapter


def _open(site: Site, course: Course, source: Source) -> "Adapter":
    from courselight.adapters.moodle.log_table import LogTableAdapter

    account = connections.sql_account(site, course.deployment_id)
    reader = SqlReader(account, connections.moodle_id(course.context_id, course.lms_id))
    return LogTableAdapter(reader, course.starts_at, course.own_links)


kind = SourceKind(label=N_("Moodle database"), open=_open, applies=connections.has_database)

"""Clicks through the function that `moodle-plugin/` adds to Moodle's web services."""

from typing import TYPE_CHECKING

from courselight.adapters.moodle.log_readers import PluginReader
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

    client = connections.open_client(site, course.deployment_id)
    reader = PluginReader(client, connections.moodle_id(course.context_id, course.lms_id))
    return LogTableAdapter(reader, course.starts_at, course.own_links)


kind = SourceKind(label=N_("Moodle plugin"), open=_open, applies=connections.has_plugin)

"""The log of who looked at whom, as a CSV file of any length."""

from codecs import BOM_UTF8
from collections.abc import Iterator

from courselight.i18n import _
from courselight.services.privacy.looks import Entry, read_log
from courselight.services.site import Site
from courselight.services.spreadsheets import as_text, csv_file

_AT_ONCE = 5000


def log_file(site: Site, search: str) -> Iterator[bytes]:
    yield csv_file([(_("Time (UTC)"), _("Who"), _("Role"), _("What"), _("Whom"), _("Course"))])
    older_than = None
    while entries := read_log(site, search, older_than, _AT_ONCE):
        yield csv_file(map(_row, entries)).removeprefix(BOM_UTF8)
        older_than = entries[-1].id


def _row(entry: Entry) -> list[str]:
    texts = (entry.who, entry.role, entry.what, entry.whom, entry.course)
    return [f"{entry.at:%Y-%m-%d %H:%M:%S}", *map(as_text, texts)]

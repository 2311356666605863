"""Moodle's Logs report, as an instructor uploads it."""

from courselight.i18n import N_
from courselight.services.sources import SourceKind

kind = SourceKind(label=N_("Uploaded Moodle logs"))

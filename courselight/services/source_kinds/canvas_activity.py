"""Canvas's course activity report, as an instructor uploads it."""

from courselight.i18n import N_
from courselight.services.sources import SourceKind

kind = SourceKind(label=N_("Uploaded Canvas activity reports"))

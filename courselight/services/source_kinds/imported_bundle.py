"""A past course as an admin imported it from a bundle, of which no copy is kept."""

from courselight.i18n import N_
from courselight.services.sources import SourceKind

kind = SourceKind(label=N_("Imported bundle"))

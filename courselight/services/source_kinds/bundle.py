"""One course of a bundle in a folder that the workers can read. Only an operator names folders."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator, DirectoryPath, Field

from courselight.i18n import N_
from courselight.services.site import Site
from courselight.services.sources import SourceKind, SourceSettings
from courselight.store.tables.activity import Source
from courselight.store.tables.courses import Course

if TYPE_CHECKING:
    from courselight.adapters.interface import Adapter


class _Settings(SourceSettings):
    folder: Annotated[DirectoryPath, AfterValidator(lambda folder: folder.absolute())]
    course: str = Field(min_length=1)


def _open(site: Site, course: Course, source: Source) -> "Adapter":
    from courselight.adapters.bundle.adapter import BundleAdapter

    return BundleAdapter(Path(source.settings["folder"]), source.settings["course"])


kind = SourceKind(label=N_("Data bundle"), settings=_Settings, open=_open)

"""An uploaded zip as the bundle that it holds."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from courselight.adapters.bundle.archive import unpack_bundle
from courselight.errors import InputError
from courselight.services.site import Site
from courselight.services.uploads.reading import working_folder


@contextmanager
def unpacked_bundle(site: Site, archive: Path, name: str) -> Iterator[Path]:
    """Its folder. A fault found within the block calls the bundle `name`, as its sender does."""
    with working_folder(site) as folder:
        unpack_bundle(archive, name, folder)
        try:
            yield folder
        except InputError as error:
            raise InputError(str(error).replace(str(folder), name)) from None

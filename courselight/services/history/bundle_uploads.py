"""An admin's uploads of zipped bundles."""

from typing import IO

from sqlalchemy import select

from courselight.services.platforms import get_platform
from courselight.services.site import Site
from courselight.services.uploads.handling import Inbox, UploadProgress
from courselight.store.tables.platforms import Platform

LARGEST_ARCHIVE = 512 << 20  # bytes


def upload_bundle(site: Site, platform_id: int, name: str, file: IO[bytes]) -> None:
    _inbox(get_platform(site, platform_id).platform.id).accept(site, name, file)


def discard_bundle(site: Site, platform_id: int, upload_id: int) -> None:
    _inbox(platform_id).discard(site, upload_id)


def recent_bundles(site: Site) -> list[UploadProgress]:
    """The latest, and any other that is being read or has failed."""
    with site.database.read() as session:
        platform_ids = session.scalars(select(Platform.id)).all()
    uploads = [one for platform_id in platform_ids for one in _inbox(platform_id).recent(site)]
    uploads.sort(key=lambda one: -one.upload.id)
    return uploads[:1] + [one for one in uploads[1:] if not one.upload.result]


def _inbox(platform_id: int) -> Inbox:
    return Inbox("import_uploaded_bundle", platform_id=platform_id)

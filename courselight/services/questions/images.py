"""Storing, finding and copying the images of questions."""

from collections.abc import Iterable
from dataclasses import asdict

from sqlalchemy import literal, select
from sqlalchemy.orm import Session

from courselight.errors import NotFoundError
from courselight.i18n import _
from courselight.practice.questions.pictures import Picture
from courselight.services.site import Site
from courselight.store.tables.images import Image
from courselight.store.upsert import insert

_PICTURE = (Image.data, Image.media_type, Image.width, Image.height)


def store_pictures(session: Session, course_id: int, pictures: Iterable[Picture]) -> None:
    for picture in pictures:
        row = {"course_id": course_id, "name": picture.name, **asdict(picture)}
        session.execute(insert(session, Image).on_conflict_do_nothing(), row)


def find_picture(site: Site, name: str) -> Picture:
    """In any course: only someone who was shown the image, or has it already, knows its name."""
    with site.database.read() as session:
        row = session.execute(select(*_PICTURE).where(Image.name == name).limit(1)).first()
    if row is None:
        raise NotFoundError(_("There is no such image."))
    return Picture(*row)


def copy_images(session: Session, from_course_id: int, to_course_id: int) -> None:
    originals = select(literal(to_course_id), Image.name, *_PICTURE).where(
        Image.course_id == from_course_id
    )
    copies = insert(session, Image).from_select([Image.course_id, Image.name, *_PICTURE], originals)
    session.execute(copies.on_conflict_do_nothing())

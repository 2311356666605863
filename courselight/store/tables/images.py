"""The images in a course's questions."""

from sqlalchemy.orm import Mapped, mapped_column

from courselight.store.tables.base import Base, owned_by


class Image(Base):
    __tablename__ = "images"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True, index=True)  # the hash of `data`
    media_type: Mapped[str]
    width: Mapped[int]
    height: Mapped[int]
    data: Mapped[bytes]

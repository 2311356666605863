"""Who has joined a course's competition. Their points follow from their rounds."""

from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from courselight.store.tables.base import Base, owned_by


class Competitor(Base):
    __tablename__ = "competitors"
    __table_args__ = (UniqueConstraint("course_id", "nickname"),)

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    person_id: Mapped[int] = mapped_column(owned_by("people.id"), primary_key=True, index=True)
    nickname: Mapped[str]

"""A course's map: the instructor's edits, and what was learnt from finished courses."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Index
from sqlalchemy.orm import Mapped, mapped_column

from courselight.store.tables.base import Base, owned_by, owned_by_membership


# The graph itself is read off the course's items and topics. Only edits are stored, apart from
# everything that a sync writes.
class ConceptEdit(Base):
    __tablename__ = "concept_edits"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    title: Mapped[str | None]  # null to follow the section's or topic's own
    concept_class: Mapped[str | None]
    hidden: Mapped[bool] = mapped_column(default=False)
    items: Mapped[list[str]] = mapped_column(default=list)  # to know a renamed section again


class LinkEdit(Base):
    __tablename__ = "link_edits"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    source: Mapped[str] = mapped_column(primary_key=True)
    relation: Mapped[str] = mapped_column(primary_key=True)
    target: Mapped[str] = mapped_column(primary_key=True)
    present: Mapped[bool]  # false where a link that the structure suggests was taken out


class RunProfile(Base):
    """What a finished course is clustered by, kept so that its clicks are read only once."""

    __tablename__ = "run_profiles"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    version: Mapped[str]  # of the data that it was made from
    mix: Mapped[list[float] | None] = mapped_column(JSON(none_as_null=True))


class CourseMap(Base):
    """Totals only: nothing here is about one student."""

    __tablename__ = "course_maps"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    checked_at: Mapped[datetime]
    history_version: Mapped[str]  # of all the platform's finished courses
    lesson_version: Mapped[str]  # of all that went into `lesson`
    basis: Mapped[dict[str, Any]]
    lesson: Mapped[dict[str, Any] | None]
    this_class: Mapped[dict[str, Any] | None]
    # By an item's lasting name: the week by which most who passed had opened it.
    path_items: Mapped[dict[str, Any]]
    openers: Mapped[dict[str, Any]]  # by item id: how many current students have opened it


class PathFlag(Base):
    """A student whom the OR and AND rule flags now."""

    __tablename__ = "path_flags"
    __table_args__ = (
        owned_by_membership(),
        Index(None, "person_id"),
    )

    course_id: Mapped[int] = mapped_column(primary_key=True)
    person_id: Mapped[int] = mapped_column(primary_key=True)
    on_track: Mapped[bool]
    # For each key interval: the weeks in which they kept to the path, and the weeks that counted.
    intervals: Mapped[list[list[int]]] = mapped_column(JSON)

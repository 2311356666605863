"""The log of who looked at whom. It holds no name of a student or of staff, only references."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from courselight.roles import Role
from courselight.store.tables.base import Base, owned_by


class Act(StrEnum):
    # By staff, about one student.
    STUDENT_PAGE = "student_page"
    HABITS_PAGE = "habits_page"
    QUIZ_ATTEMPT = "quiz_attempt"
    # By staff, about the students in their sight.
    CLASS_LIST = "class_list"
    HABIT_GROUPS = "habit_groups"
    QUIZ_RESULTS = "quiz_results"
    CLASS_FILE = "class_file"
    RESULTS_FILE = "results_file"
    # By an admin, or by the retention job.
    PEOPLE_SEARCH = "people_search"
    PERSON_RECORD = "person_record"
    PERSON_EXPORTED = "person_exported"
    PERSON_ERASED = "person_erased"
    COURSE_EXPORTED = "course_exported"
    COURSE_ERASED = "course_erased"
    COURSE_EXPIRED = "course_expired"
    LOG_PAGE = "log_page"
    LOG_FILE = "log_file"


class Audience(Base):
    """The students who were in someone's sight. Looks share it while the class stays the same."""

    __tablename__ = "audiences"
    __table_args__ = (UniqueConstraint("course_id", "digest"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(owned_by("courses.id"))
    digest: Mapped[str]
    size: Mapped[int]  # before any of them was erased


class AudienceMember(Base):
    __tablename__ = "audience_members"

    audience_id: Mapped[int] = mapped_column(owned_by("audiences.id"), primary_key=True)
    person_id: Mapped[int] = mapped_column(owned_by("people.id"), primary_key=True, index=True)


class Look(Base):
    """Outlives the people in it, so that erasing one hides nothing of what the other did."""

    __tablename__ = "looks"
    __table_args__ = (Index(None, "staff_id", "at"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime] = mapped_column(index=True)
    act: Mapped[Act]
    staff_id: Mapped[int | None] = mapped_column(ForeignKey("people.id", ondelete="SET NULL"))
    role: Mapped[Role | None]  # null unless it was staff
    admin: Mapped[str | None]  # by name, which stays when the account is removed
    course_id: Mapped[int | None] = mapped_column(owned_by("courses.id"), index=True)
    erased_course: Mapped[str | None]  # the title, in the one entry that outlives a course
    student_id: Mapped[int | None] = mapped_column(
        ForeignKey("people.id", ondelete="SET NULL"), index=True
    )
    audience_id: Mapped[int | None] = mapped_column(owned_by("audiences.id"), index=True)

"""Courses, people, and who is what in which course."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, UniqueConstraint, and_, func
from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import Mapped, mapped_column, relationship

from courselight.roles import Role
from courselight.store.tables.base import Base, owned_by
from courselight.store.tables.platforms import Deployment


class Course(Base):
    __tablename__ = "courses"
    __table_args__ = (
        UniqueConstraint("deployment_id", "context_id"),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    deployment_id: Mapped[int] = mapped_column(owned_by("deployments.id"))
    context_id: Mapped[str]  # as LTI names it
    lms_id: Mapped[str]  # as the LMS's API and logs name it
    lms_url: Mapped[str | None]  # the site that people see, which the issuer may not be
    title: Mapped[str]
    series: Mapped[str | None]  # shared by the runs of one course
    starts_at: Mapped[datetime | None]
    ends_at: Mapped[datetime | None]
    timezone: Mapped[str] = mapped_column(default="UTC")
    holiday_weeks: Mapped[list[str]] = mapped_column(default=list)  # their Mondays, in ISO form
    features_off: Mapped[list[str]] = mapped_column(default=list)
    set_up_at: Mapped[datetime | None]  # when an instructor first confirmed the settings
    copied_from: Mapped[list[str]] = mapped_column(default=list)  # context ids, newest first
    link_titles: Mapped[list[str]] = mapped_column(default=list)  # ours, as the LMS's logs say
    gradebook_url: Mapped[str | None]
    roster_url: Mapped[str | None]
    roster_read_at: Mapped[datetime | None]  # when LTI last gave a whole roster
    roster_error: Mapped[str | None]
    launched_at: Mapped[datetime | None]  # the latest launch by anyone, to the hour
    simulated: Mapped[bool] = mapped_column(default=False)
    replayed_at: Mapped[datetime | None]  # set where a past term is shown as it stood then
    created_at: Mapped[datetime]

    deployment: Mapped[Deployment] = relationship()

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()

    @property
    def last_day(self) -> date | None:
        """A course that ends at midnight had its last day before it."""
        return self.ends_at and self.day_of(self.ends_at - timedelta.resolution)

    def midnight(self, day: date) -> datetime:
        """The one that begins `day`."""
        return datetime.combine(day, time(), self.zone)

    @property
    def own_links(self) -> set[str]:
        """Opening one of these is a visit to us, not a click in the course."""
        return {"Courselight", *self.link_titles}


class Person(Base):
    __tablename__ = "people"
    __table_args__ = (
        UniqueConstraint("deployment_id", "subject"),
        UniqueConstraint("deployment_id", "lms_id"),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    deployment_id: Mapped[int] = mapped_column(owned_by("deployments.id"))
    subject: Mapped[str | None]  # as LTI names them; unknown until a launch or the LTI roster
    lms_id: Mapped[str]  # as the LMS's API and logs name them
    name: Mapped[str | None]  # withheld under Canvas's anonymous privacy level
    email: Mapped[str | None]


class Membership(Base):
    __tablename__ = "memberships"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    person_id: Mapped[int] = mapped_column(owned_by("people.id"), primary_key=True, index=True)
    role: Mapped[Role]
    # Lasting, because Moodle's roster calls some teachers learners.
    was_staff: Mapped[bool] = mapped_column(default=False)
    test_user: Mapped[bool] = mapped_column(default=False)
    excluded: Mapped[bool] = mapped_column(default=False)  # marked as not a student by staff
    groups: Mapped[list[str] | None]  # ids of sections or groups; null while unknown
    limited_to_groups: Mapped[bool | None]  # for staff, as the LMS says; null while unknown
    limited_by_instructor: Mapped[bool | None]
    enrolled_at: Mapped[datetime | None]
    left_at: Mapped[datetime | None]
    opted_in_at: Mapped[datetime | None]  # after opting out, by the course's clock
    last_access_at: Mapped[datetime | None]  # to the course in the LMS
    outcome: Mapped[str | None]  # pass, fail or withdrawn

    person: Mapped[Person] = relationship()

    @hybrid_property
    def is_student(self) -> bool:
        """A real student, now or earlier. Everyone else is out of every statistic."""
        return self.role is Role.STUDENT and not (self.was_staff or self.test_user or self.excluded)

    @is_student.inplace.expression
    @classmethod
    def _is_student(cls) -> ColumnElement[bool]:
        return and_(cls.role == Role.STUDENT, ~cls.was_staff, ~cls.test_user, ~cls.excluded)

    @hybrid_property
    def watched_from(self) -> datetime | None:
        """Before this, no activity is expected. Someone who opts back in is as if newly joined."""
        return self.opted_in_at or self.enrolled_at

    @watched_from.inplace.expression
    @classmethod
    def _watched_from(cls) -> ColumnElement[datetime | None]:
        return func.coalesce(cls.opted_in_at, cls.enrolled_at)

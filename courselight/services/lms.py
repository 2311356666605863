"""What an LMS's own API does beyond one course's data, whichever LMS it is."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pkgutil import iter_modules
from typing import Protocol

from sqlalchemy.orm import Session

from courselight.records.catalogue import CatalogueCourse
from courselight.records.members import Member
from courselight.services import lms_accounts
from courselight.services.site import Site
from courselight.store.tables.courses import Course, Person


@dataclass(frozen=True)
class LmsMessage:
    course: Course
    sender: Person | None  # None where Courselight writes in its own name
    recipient: Person
    subject: str
    body: str  # plain text


@dataclass(frozen=True)
class FinalResult:
    lms_id: str  # of the student
    grade: float | None  # the course total from 0 to 100, without Courselight's own columns
    completed: bool | None  # by the course's completion rules, where it has any


class LmsAccount(Protocol):
    """The methods that take a session only look at what is stored, so pages may call them."""

    def has_site_access(self, session: Session, deployment_id: int) -> bool:
        """Whether an admin has given access to all courses, which the next three methods need."""

    def catalogue(self, site: Site, deployment_id: int) -> list[CatalogueCourse]: ...

    def students(self, site: Site, deployment_id: int, course_lms_id: str) -> list[Member]:
        """Of any course in the catalogue, with `enrolled_at` where the LMS tells it."""

    def final_results(self, site: Site, course: Course) -> list[FinalResult]: ...

    def can_send(self, session: Session, course: Course, sender_id: int | None) -> bool: ...

    def send(self, site: Site, message: LmsMessage) -> None:
        """One attempt, never repeated here. After `LastingError` or `NotTakenError` the message
        surely did not go. After another `PassingError` it may have, so it must not go again."""


def site_account(session: Session, deployment_id: int) -> LmsAccount | None:
    return next((one for one in _accounts() if one.has_site_access(session, deployment_id)), None)


def messenger(session: Session, course: Course, sender_id: int | None) -> LmsAccount | None:
    return next((one for one in _accounts() if one.can_send(session, course, sender_id)), None)


def _accounts() -> Iterator[LmsAccount]:
    for module in iter_modules(lms_accounts.__path__, f"{lms_accounts.__name__}."):
        yield import_module(module.name).account

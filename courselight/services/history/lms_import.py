"""Reading one past course from its LMS. Loads Polars, so only workers import it."""

from collections.abc import Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from courselight.errors import CourselightError
from courselight.i18n import _
from courselight.records.streams import Stream
from courselight.services.courses.locking import lock_course
from courselight.services.history.catalogue import required_account
from courselight.services.history.outcomes import decide_outcomes
from courselight.services.jobs.attempts import report_progress
from courselight.services.lms import FinalResult
from courselight.services.site import Site
from courselight.services.sync.course import sync_course
from courselight.services.sync.freshness import freshness
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.history import FinalGrade, PastCourse
from courselight.store.tables.privacy import HAS_OPTED_OUT


def import_past_course(site: Site, course_id: int) -> None:
    with site.database.read() as session:
        past = session.get(PastCourse, course_id)
        if past is None or past.removed:
            return
        course = session.get_one(Course, course_id)
        account = required_account(session, course.deployment_id)
    report_progress(0.1, _("Reading activity and marks"))
    try:
        sync_course(site, course_id)
    except CourselightError:
        # Half of a course would teach a model that its students stopped working.
        if not _is_known_to_its_end(site, course):
            raise
    report_progress(0.9, _("Reading final grades"))
    results = account.final_results(site, course)
    with site.database.write() as session:
        course = lock_course(session, course_id)
        past = session.get_one(PastCourse, course_id)
        if not past.removed:
            _store_results(session, course_id, results)
            decide_outcomes(session, course, past)
            past.imported_at = site.now()


def _is_known_to_its_end(site: Site, course: Course) -> bool:
    with site.database.read() as session:
        fresh = freshness(session, course)
    ends = (fresh.until(stream) for stream in (Stream.ROSTER, Stream.SUBMISSIONS, Stream.EVENTS))
    return all(end and course.ends_at and end >= course.ends_at for end in ends)


def _store_results(session: Session, course_id: int, results: Sequence[FinalResult]) -> None:
    members = select(Person.lms_id, Person.id).join(Membership).filter_by(course_id=course_id)
    people = dict(session.execute(members.where(~HAS_OPTED_OUT)).all())
    session.execute(delete(FinalGrade).filter_by(course_id=course_id))
    session.add_all(
        FinalGrade(
            course_id=course_id, person_id=people[lms_id], grade=one.grade, completed=one.completed
        )
        for lms_id, one in {result.lms_id: result for result in results}.items()
        if lms_id in people
    )

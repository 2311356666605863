"""Taking a person out of every analysis: what opting out and erasure have in common."""

from collections.abc import Collection, Sequence

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from courselight.services.history.finished import ONLY_HISTORY
from courselight.services.jobs.queue import enqueue, enqueue_each
from courselight.services.privacy.bars import hold_arrivals
from courselight.services.privacy.holdings import named_by_lms_id
from courselight.services.privacy.prepared_exports import drop_exports
from courselight.services.privacy.subjects import platform_of
from courselight.services.recommendations.schedule import queue_training
from courselight.services.site import Site
from courselight.store.tables.activity import ActivityDay, EventWeek, Submission
from courselight.store.tables.base import Base
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.history import AuditGroup, FinalGrade
from courselight.store.tables.insights import ClassReport
from courselight.store.tables.knowledge import CourseMap, PathFlag
from courselight.store.tables.memory_model import LearnerTally
from courselight.store.tables.recommendations import CourseCatalogue
from courselight.store.tables.styles import StyleProfile, StyleRun, StyleScore
from courselight.store.tables.warning_models import ModelChoice
from courselight.store.tables.warnings import Prediction
from courselight.store.write_ahead_log import empty_log

ONLY_FOR_ANALYSIS = (
    *(EventWeek, ActivityDay, Submission, FinalGrade, AuditGroup, StyleScore),
    *(Prediction, PathFlag, StyleProfile),
)
# For each result that covers a whole class: a table that shows the course has one, and its job.
_CLASS_RESULTS = (
    (Prediction, "analyse_course"),
    (CourseMap, "map_course"),
    (StyleRun, "analyse_styles"),
    (ClassReport, "report_knowledge"),
    (LearnerTally, "refit_memory"),
)


def withdraw(site: Site, session: Session, records: Sequence[Person]) -> list[int]:
    """Delete what served only analysis, and queue whatever was made from it to be made again.

    Gives their courses, which stay locked, as does the way in for new data.
    """
    person_ids = [person.id for person in records]
    platform_id = platform_of(session, records[0].deployment_id)
    theirs = select(Membership.course_id).where(Membership.person_id.in_(person_ids))
    courses = select(Course.id).where(Course.id.in_(theirs)).order_by(Course.id)
    session.execute(courses.with_for_update(key_share=True))
    hold_arrivals(session, platform_id)
    course_ids = list(session.scalars(courses))  # a sync may have added one during the wait

    _queue_class_results(site, session, course_ids)
    queue_relearning(site, session, platform_id, {person.deployment_id for person in records})
    drop_exports(session, course_ids)
    for table in ONLY_FOR_ANALYSIS:
        session.execute(
            delete(table).where(table.course_id.in_(course_ids), table.person_id.in_(person_ids))
        )
    memberships = update(Membership).where(Membership.person_id.in_(person_ids))
    session.execute(memberships.values(last_access_at=None, outcome=None))
    for report in session.scalars(select(ClassReport).where(ClassReport.course_id.in_(course_ids))):
        if not set(report.person_ids).isdisjoint(person_ids):
            session.delete(report)
    for person in records:
        for name, named in named_by_lms_id(person).items():
            session.execute(delete(Base.metadata.tables[name]).where(named))
    return course_ids


def queue_relearning(
    site: Site, session: Session, platform_id: int, deployment_ids: Collection[int]
) -> None:
    """For the models that learn across courses."""
    if session.get(ModelChoice, platform_id):
        enqueue(site, session, "adapt_warning_model", platform_id=platform_id)
    for deployment_id in deployment_ids:
        if session.get(CourseCatalogue, deployment_id):
            queue_training(site, session, deployment_id)


def leave_no_copy(site: Site) -> None:
    """Call it once a deletion is committed."""
    if not empty_log(site.database):
        with site.database.write() as session:
            enqueue(site, session, "finish_erasure")


def _queue_class_results(site: Site, session: Session, course_ids: list[int]) -> None:
    in_use = select(Course.id).where(Course.id.in_(course_ids), ~ONLY_HISTORY)
    for table, job in _CLASS_RESULTS:
        has_result = select(table.course_id).where(table.course_id == Course.id).exists()
        enqueue_each(site, session, job, session.scalars(in_use.where(has_result)))

"""What staff see of the whole class, of one student, and of those they got in touch with."""

from dataclasses import dataclass, replace

from courselight.analytics.warnings.reasons import describe
from courselight.records.streams import Stream
from courselight.services.access import Permission, Viewer, visible_student
from courselight.services.features import Feature
from courselight.services.paging import Paged, page_of_students
from courselight.services.practice.overview import Standing as Topic
from courselight.services.site import Site
from courselight.services.warnings.aftermath import Aftermath, aftermaths
from courselight.services.warnings.charts import clicks_since_enrolling
from courselight.services.warnings.coursework import Work, coursework
from courselight.services.warnings.history import Entry, History, histories, history_of
from courselight.services.warnings.next_steps import Step, steps_for_reasons
from courselight.services.warnings.progress import progress_of
from courselight.services.warnings.standings import Standing, reasons_of, standings
from courselight.services.warnings.status import Status, status_of
from courselight.services.warnings.weekly_activity import WeeklyActivity
from courselight.store.tables.courses import Membership
from courselight.text import folded


@dataclass(frozen=True)
class ClassList:
    status: Status
    page: Paged[Standing]


@dataclass(frozen=True)
class ContactList:
    status: Status
    page: Paged[tuple[Standing, Entry]]
    aftermaths: dict[int, Aftermath]  # by entry id


@dataclass(frozen=True)
class StudentReport:
    status: Status
    standing: Standing
    reasons: list[tuple[str, Step]]
    activity: WeeklyActivity
    work: list[Work]
    topics: list[Topic]
    history: History
    aftermaths: dict[int, Aftermath]


def class_list(site: Site, viewer: Viewer, search: str = "", page: int = 1) -> ClassList:
    """Everyone in sight whose name holds each word of `search`, by name."""
    viewer.require(Permission.SEE_STUDENTS, Feature.WARNINGS)
    with site.database.read() as session:
        status = status_of(site, session, viewer)
        everyone = standings(session, viewer, status.week)
    words = folded(search).split()
    named = sorted((folded(student.name), student.person_id, student) for student in everyone)
    found = [student for name, _id, student in named if all(word in name for word in words)]
    return ClassList(status, page_of_students(found, page))


def contact_list(site: Site, viewer: Viewer, page: int = 1) -> ContactList:
    """Every message and other contact, newest first."""
    viewer.require(Permission.SEE_STUDENTS, Feature.WARNINGS)
    with site.database.read() as session:
        status, done = status_of(site, session, viewer), histories(session, viewer)
        contacts = [
            (student, entry)
            for student in standings(session, viewer, status.week)
            for entry in done[student.person_id].attempts
        ]
        shown = page_of_students(sorted(contacts, key=lambda contact: -contact[1].id), page)
        entries = [entry for _student, entry in shown.rows]
        after = aftermaths(session, viewer.course, status.freshness, status.as_of, entries)
    return ContactList(status, shown, after)


def student_report(site: Site, viewer: Viewer, person_id: int) -> StudentReport:
    viewer.require(Permission.SEE_STUDENTS, Feature.WARNINGS)
    course = viewer.course
    with site.database.read() as session:
        student = visible_student(session, viewer, person_id)
        status = status_of(site, session, viewer)
        (standing,) = standings(session, viewer, status.week, Membership.person_id == person_id)
        reasons = reasons_of(session, viewer, status.week, [standing])[person_id]
        enrolled_at = {person_id: student.watched_from}
        activity = clicks_since_enrolling(session, course, enrolled_at, status.as_of)
        until = status.freshness.until(Stream.SUBMISSIONS)
        if standing.opted_out:  # unknown, which is not the same as nothing
            activity, until = WeeklyActivity([], {person_id: []}, []), None
        work = coursework(session, course, student, until, status.now) if until else []
        history = history_of(session, viewer, person_id)
        after = aftermaths(session, course, status.freshness, status.as_of, history.entries)
    progress = replace(progress_of(site, viewer, student), work=work)
    advice = list(zip(map(describe, reasons), steps_for_reasons(reasons, progress), strict=True))
    return StudentReport(status, standing, advice, activity, work, progress.topics, history, after)


def student_history(site: Site, viewer: Viewer, person_id: int) -> tuple[Standing, History]:
    viewer.require(Permission.SEE_STUDENTS, Feature.WARNINGS)
    with site.database.read() as session:
        visible_student(session, viewer, person_id)
        (standing,) = standings(session, viewer, None, Membership.person_id == person_id)
        return standing, history_of(session, viewer, person_id)

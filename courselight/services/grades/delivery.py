"""Sending waiting scores. A passing failure is retried; a lasting one is kept for staff to read."""

from contextlib import suppress

from sqlalchemy import Select, select, update

from courselight.errors import LastingError, PassingError
from courselight.i18n import _
from courselight.lti.gradebook import Gradebook
from courselight.lti.replies import PlatformRefusedError
from courselight.services.access import current_students
from courselight.services.grades.columns import IS_WAITING
from courselight.services.lti.connections import connected_course, service_client
from courselight.services.site import Site
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.grades import GradeColumn, Score

_ABOUT_ONE_STUDENT = (400, 422)  # not a student, or out of attempts; Canvas says which
_TOO_SOON = 409  # Moodle takes one score a second for each student


def send_scores(site: Site, course_id: int, *, compare: bool = False) -> None:
    """With `compare`, scores that the gradebook no longer holds are sent again."""
    connected = connected_course(site, course_id)
    if connected is None:
        return
    course, platform = connected
    with site.database.read() as session:
        columns = session.scalars(
            select(GradeColumn).filter_by(course_id=course_id, error=None)
        ).all()
    with service_client(site, platform) as client:
        gradebook = Gradebook(client, platform.product)
        for column in columns:
            try:
                url = column.url or _create(site, gradebook, course, column)
                if compare:
                    _forget_missing(site, gradebook, column, url)
                _spare_teachers_marks(site, gradebook, column, url)
                _send_column(site, gradebook, column, url)
            except LastingError as error:
                _update_column(site, column, error=_column_refusal(error))


def _create(site: Site, gradebook: Gradebook, course: Course, column: GradeColumn) -> str:
    if course.gradebook_url is None:
        raise LastingError(_("The LMS does not let Courselight add gradebook columns."))
    url = gradebook.find_or_create_column(course.gradebook_url, column.target, column.label)
    _update_column(site, column, url=url)
    return url


def _forget_missing(site: Site, gradebook: Gradebook, column: GradeColumn, url: str) -> None:
    held = gradebook.scores(url)
    with site.database.write() as session:
        scores = select(Score, Person.subject).join(Person).where(Score.column_id == column.id)
        for score, subject in session.execute(scores):
            if subject not in held:  # one that differs may be a teacher's own mark
                score.sent_value = None


def _spare_teachers_marks(site: Site, gradebook: Gradebook, column: GradeColumn, url: str) -> None:
    with site.database.read() as session:
        changed = session.execute(_waiting(column).where(Score.sent_value.is_not(None))).all()
    notice = _("The mark was changed in the gradebook, and stays until you clear it there.")
    with suppress(LastingError):  # an admin may withhold results and still want scores
        for score, subject in changed:
            if gradebook.would_overwrite_a_teacher(url, subject or "", score.sent_value or 0):
                _update_score(site, score, error=notice)


def _send_column(site: Site, gradebook: Gradebook, column: GradeColumn, url: str) -> None:
    with site.database.write() as session:
        # If no confirmation comes, the gradebook holds either value. A score that then goes back
        # to the old one must still be sent.
        unsure = update(Score).where(Score.column_id == column.id, IS_WAITING)
        session.execute(unsure.values(sent_value=None))
        waiting = session.execute(_waiting(column)).all()
    for score, subject in waiting:
        try:
            gradebook.post_score(url, subject or "", score.value, site.now())
        except PlatformRefusedError as refusal:
            if refusal.status == _TOO_SOON:
                raise PassingError(str(refusal)) from None
            if refusal.status not in _ABOUT_ONE_STUDENT:
                raise
            cause = _("The student may have left, or the course ended. %s")
            _update_score(site, score, error=cause % refusal)
        else:
            _update_score(site, score, sent_value=score.value, sent_at=site.now())


def _waiting(column: GradeColumn) -> Select[Score, str | None]:
    return (
        select(Score, Person.subject)
        .join(Person, Person.id == Score.person_id)
        .join(Membership, Membership.person_id == Person.id)
        .where(Score.column_id == column.id, IS_WAITING, current_students(column.course_id))
        .where(Person.subject.is_not(None))
    )


def _update_score(site: Site, score: Score, **values: object) -> None:
    this = update(Score).filter_by(column_id=score.column_id, person_id=score.person_id)
    with site.database.write() as session:
        session.execute(this.values(values))


def _column_refusal(error: LastingError) -> str:
    if isinstance(error, PlatformRefusedError) and error.status == 404:
        return _("The column was deleted, or the course has ended. %s") % error
    return str(error)


def _update_column(site: Site, column: GradeColumn, **values: str) -> None:
    with site.database.write() as session:
        session.execute(update(GradeColumn).filter_by(id=column.id).values(values))

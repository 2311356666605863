"""Scores that students give for themselves, or that an instructor uploads."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from courselight.analytics.styles.vocabulary import DIMENSIONS, LARGEST_SCORE
from courselight.errors import InputError
from courselight.i18n import _
from courselight.services.access import Viewer, visible_students
from courselight.services.courses.locking import lock_course
from courselight.services.site import Site
from courselight.services.styles.schedule import queue_analysis
from courselight.store.tables.courses import Membership, Person
from courselight.store.tables.privacy import HAS_OPTED_OUT
from courselight.store.tables.styles import Origin, StyleScore
from courselight.store.upsert import insert

LARGEST_FILE = 2 << 20  # bytes


def give_scores(site: Site, viewer: Viewer, origin: Origin, scores: Mapping[str, float]) -> None:
    if not scores:
        raise InputError(_("Nothing was chosen, so nothing was saved."))
    if any(name not in DIMENSIONS or abs(score) > LARGEST_SCORE for name, score in scores.items()):
        raise InputError(_("A score must be from -11 to 11."))
    own = {(viewer.person_id, dimension): score for dimension, score in scores.items()}
    with site.database.write() as session:
        _store(site, session, viewer.course.id, origin, own)


def withdraw_scores(site: Site, viewer: Viewer) -> None:
    """All of a student's scores in this course, the uploaded ones too."""
    own = delete(StyleScore).filter_by(course_id=viewer.course.id, person_id=viewer.person_id)
    with site.database.write() as session:
        if session.connection().execute(own).rowcount:
            queue_analysis(site, session, viewer.course.id)


def upload_scores(site: Site, viewer: Viewer, file: str, content: bytes) -> int:
    """Stores the whole file or none of it. Gives the number of students."""
    from courselight.adapters.style_scores import read_scores, spelling  # loads Polars

    if len(content) > LARGEST_FILE:
        raise InputError(_("%s is larger than 2 MB.") % file)
    students: dict[str, set[int]] = defaultdict(set)
    with site.database.read() as session:
        people = select(Person).join(Membership).where(visible_students(session, viewer))
        for person in session.scalars(people):
            for name in filter(None, (person.lms_id, person.email, person.name)):
                students[spelling(name)].add(person.id)
    with TemporaryDirectory() as folder:
        path = Path(folder, "scores")
        path.write_bytes(content)
        scores = read_scores(path, file, students)
    with site.database.write() as session:
        stored = _store(site, session, viewer.course.id, Origin.UPLOAD, scores)
        queue_analysis(site, session, viewer.course.id)
    return len({person_id for person_id, _dimension in stored})


def _store(
    site: Site,
    session: Session,
    course_id: int,
    origin: Origin,
    scores: Mapping[tuple[int, str], float],
) -> Mapping[tuple[int, str], float]:
    """Gives those that were stored, which leaves out anyone who has opted out."""
    lock_course(session, course_id)
    members = select(Membership.person_id).where(Membership.course_id == course_id, ~HAS_OPTED_OUT)
    allowed = set(session.scalars(members))
    scores = {key: score for key, score in scores.items() if key[0] in allowed}
    if not scores:
        return scores
    adding = insert(session, StyleScore)
    shared = {"course_id": course_id, "origin": origin, "given_at": site.now()}
    session.connection().execute(
        adding.on_conflict_do_update(
            index_elements=list(StyleScore.__table__.primary_key),
            set_={"score": adding.excluded.score, "given_at": adding.excluded.given_at},
        ),
        [
            {**shared, "person_id": person_id, "dimension": dimension, "score": score}
            for (person_id, dimension), score in scores.items()
        ],
    )
    return scores

"""Keeping each question's features in step with its current version."""

from sqlalchemy import ColumnElement, and_, delete, select

from courselight.analytics.search import features
from courselight.practice.markdown import to_plain
from courselight.practice.questions.content import Content, read_content
from courselight.practice.right_answers import right_answers
from courselight.services.jobs.queue import enqueue_each
from courselight.services.questions.bank import in_bank
from courselight.services.site import Site
from courselight.store.tables.insights import IndexedQuestion, QuestionFeature
from courselight.store.tables.questions import IS_CURRENT_VERSION, Question, QuestionVersion
from courselight.store.upsert import insert

IS_UP_TO_DATE = and_(
    IndexedQuestion.question_id == Question.id, IndexedQuestion.version == Question.version
)
_UNINDEXED = (
    select(Question.id)
    .outerjoin(IndexedQuestion, IS_UP_TO_DATE)
    .where(IndexedQuestion.question_id.is_(None))
)
_BATCH = 200  # few enough that no answer waits long for the database


def queue_indexing(site: Site) -> None:
    behind = _UNINDEXED.with_only_columns(Question.course_id).where(Question.removed_at.is_(None))
    with site.database.read() as session:
        course_ids = session.scalars(behind.distinct()).all()
    if course_ids:
        with site.database.write() as session:
            enqueue_each(site, session, "index_questions", course_ids)


def index_course(site: Site, course_id: int) -> None:
    while not index_some(site, in_bank(course_id), _BATCH):
        pass


def index_some(site: Site, among: ColumnElement[bool], most: int) -> bool:
    """Index up to `most` of these questions. Returns whether that was all that were behind."""
    with site.database.read() as session:
        behind = session.scalars(_UNINDEXED.where(among).limit(most + 1)).all()
        if not behind:
            return True
        versions = session.execute(
            select(Question.id, Question.course_id, Question.version, QuestionVersion.content)
            .join(QuestionVersion, IS_CURRENT_VERSION)
            .where(Question.id.in_(behind[:most]))
            .order_by(Question.id)
        ).all()
    indexed, rows = [], []
    for question_id, course_id, version, content in versions:
        found = _features(read_content(content))
        indexed.append(
            {"question_id": question_id, "version": version, "size": sum(found.values())}
        )
        rows += [
            {"question_id": question_id, "course_id": course_id, "feature": one, "asked": asked}
            for one, asked in found.items()
        ]
    with site.database.write() as session:
        connection, adding = session.connection(), insert(session, IndexedQuestion)
        replacing = adding.on_conflict_do_update(
            index_elements=["question_id"], set_=dict(adding.excluded.items())
        )
        if indexed:
            connection.execute(replacing, indexed)  # first, so that two at once take turns
        theirs = QuestionFeature.question_id.in_(behind[:most])
        connection.execute(delete(QuestionFeature).where(theirs))
        if rows:
            connection.execute(insert(session, QuestionFeature), rows)
    return len(behind) <= most


def _features(content: Content) -> dict[str, bool]:
    """Each with whether it is in the prompt or the right answer."""
    asked = features(" ".join(map(to_plain, (content.stem, *right_answers(content)))))
    explained = features(to_plain(content.explanation))
    return dict.fromkeys(explained, False) | dict.fromkeys(asked, True)

"""Items, assessments and submissions, of which a course keeps one copy whatever gave them."""

import polars as pl
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from courselight.store.frames import append
from courselight.store.tables.activity import Assessment, Item, Source, Submission
from courselight.store.upsert import insert

_PEOPLE_AT_ONCE = 5000


def put_listed(
    session: Session,
    table: type[Item | Assessment],
    source: Source,
    rows: pl.DataFrame,
    *,
    whole: bool,
) -> None:
    """Only a `whole` list overrules another source, as the names in a log are the poorer kind."""
    if whole:
        session.execute(delete(table).filter_by(source_id=source.id))
    if rows.is_empty():
        return
    key = rows.columns[0]
    owned = rows.unique(key, keep="last").with_columns(source_id=source.id)
    statement = insert(session, table).values(course_id=source.course_id)
    session.connection().execute(
        statement.on_conflict_do_update(
            index_elements=["course_id", key],
            set_={column: statement.excluded[column] for column in owned.columns},
            where=None if whole else table.source_id == source.id,
        ),
        owned.to_dicts(),
    )


def remove_unlisted_work(session: Session, source: Source, listed: pl.Series) -> None:
    """The attempts at what `source` listed before and no longer does, such as a deleted quiz."""
    before = session.scalars(select(Assessment.assessment).filter_by(source_id=source.id))
    if gone := set(before).difference(listed):
        theirs = delete(Submission).filter_by(course_id=source.course_id, source_id=source.id)
        session.execute(theirs.where(Submission.assessment.in_(gone)))


def put_submissions(session: Session, source: Source, rows: pl.DataFrame, *, whole: bool) -> None:
    """Replace the attempts of every person and assessment that `rows` names."""
    if whole:
        session.execute(delete(Submission).filter_by(source_id=source.id))
    for (assessment,), theirs in rows.group_by("assessment"):
        for people in theirs.select("person_id").unique().iter_slices(_PEOPLE_AT_ONCE):
            session.execute(
                delete(Submission)
                .filter_by(course_id=source.course_id, assessment=assessment)
                .where(Submission.person_id.in_(people["person_id"].to_list()))
            )
    key = ["person_id", "assessment", "submitted_at"]
    attempts = rows.drop_nulls("submitted_at").unique(key, keep="last").sort(key)
    owned = attempts.with_columns(
        pl.col("inferred").fill_null(False), course_id=source.course_id, source_id=source.id
    )
    append(session, Submission, owned)

"""Stored models and courses, as the analysis takes them. Only workers import this."""

from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.analytics.warnings.attempts import with_earlier_attempts
from courselight.analytics.warnings.model import WarningModel
from courselight.records.course_records import CourseRecords
from courselight.store.records import load_earlier_runs, load_records
from courselight.store.tables.warning_models import ModelFile, ModelVersion


def stored_model(session: Session, version: ModelVersion | None) -> WarningModel | None:
    """None also for one that an upgrade made unusable, until the next replay replaces it."""
    if version is None:
        return None
    files = select(ModelFile.name, ModelFile.content).filter_by(version_id=version.id)
    try:
        return WarningModel.from_files(dict(session.execute(files).all()))
    except (ValueError, KeyError):
        return None


def warning_records(session: Session, course_ids: Collection[int]) -> CourseRecords:
    records = load_records(session, course_ids)
    return with_earlier_attempts(records, load_earlier_runs(session, course_ids))

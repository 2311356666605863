"""What stands behind a course's warnings. Pages import this, so it loads no numerical library."""

from dataclasses import dataclass

from sqlalchemy import ScalarSelect, select
from sqlalchemy.orm import Session

from courselight.store.tables.courses import Course
from courselight.store.tables.platforms import Deployment
from courselight.store.tables.warning_models import ModelChoice, ModelKind, ModelVersion
from courselight.store.tables.warnings import Prediction


@dataclass(frozen=True)
class ServingFacts:
    kind: ModelKind = ModelKind.GENERAL
    calibrated: bool = False  # only then may a risk be shown as a percentage
    checked_on_courses: int = 0  # of the site's own finished courses


def serving_facts(session: Session, course: Course) -> ServingFacts:
    """Of the model that made the course's latest predictions, or else will make its first."""
    latest = (
        select(Prediction.model).filter_by(course_id=course.id).order_by(Prediction.week.desc())
    )
    name = session.scalar(latest.limit(1))
    version = serving_version(session, course)
    if name and (version is None or version.name != name):
        version = session.scalar(
            select(ModelVersion)
            .where(ModelVersion.platform_id == _platform_of(course), ModelVersion.name == name)
            .order_by(ModelVersion.id.desc())
            .limit(1)
        )
    if version is None:
        return ServingFacts()
    return ServingFacts(version.kind, version.calibrated, version.scorecard["courses"])


def serving_version(session: Session, course: Course) -> ModelVersion | None:
    """None where the base model serves."""
    return session.scalar(
        select(ModelVersion)
        .join(ModelChoice, ModelChoice.version_id == ModelVersion.id)
        .where(ModelChoice.platform_id == _platform_of(course))
    )


def _platform_of(course: Course) -> ScalarSelect[int]:
    return select(Deployment.platform_id).filter_by(id=course.deployment_id).scalar_subquery()

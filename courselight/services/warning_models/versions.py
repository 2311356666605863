"""A platform's models as an admin sees them, and changing which one serves."""

from dataclasses import dataclass

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from courselight.errors import NotFoundError
from courselight.i18n import _
from courselight.services.courses.calendar import not_ended_by
from courselight.services.history.finished import finished_course_ids
from courselight.services.jobs.queue import enqueue, enqueue_each
from courselight.services.platforms import stored_platform
from courselight.services.site import Site
from courselight.store.tables.courses import Course
from courselight.store.tables.platforms import Deployment, Platform
from courselight.store.tables.warning_models import ModelChoice, ModelVersion
from courselight.store.tables.warnings import Prediction


@dataclass(frozen=True)
class PlatformModels:
    platform: Platform
    choice: ModelChoice | None  # None until its history is first replayed
    versions: list[ModelVersion]  # newest first
    finished_courses: int

    @property
    def serving(self) -> ModelVersion | None:
        serving_id = self.choice and self.choice.version_id
        return next((version for version in self.versions if version.id == serving_id), None)

    def can_serve(self, version: ModelVersion) -> bool:
        """It won once, and stems from the base model now in use."""
        return version.promoted_at is not None and version.base == self.versions[0].base


def platform_names(site: Site) -> dict[int, str]:
    with site.database.read() as session:
        names = select(Platform.id, Platform.name).order_by(Platform.name, Platform.id)
        return dict(session.execute(names).all())


def models_of(site: Site, platform_id: int) -> PlatformModels:
    with site.database.read() as session:
        return _models_of(session, platform_id)


def check_now(site: Site, platform_id: int) -> None:
    with site.database.write() as session:
        _models_of(session, platform_id)
        enqueue(site, session, "adapt_warning_model", platform_id=platform_id)


def roll_back(site: Site, platform_id: int, version_id: int | None) -> None:
    """To a version that has served before, or with None to the base model."""
    with site.database.write() as session:
        models = _models_of(session, platform_id)
        if version_id not in (None, *(one.id for one in models.versions if models.can_serve(one))):
            raise NotFoundError(_("This version can no longer be used."))
        choice = choice_of(session, platform_id)
        serve(site, session, choice, version_id)
        choice.rolled_back_at = site.now()


def choice_of(session: Session, platform_id: int) -> ModelChoice:
    return session.get(ModelChoice, platform_id) or session.merge(
        ModelChoice(platform_id=platform_id)
    )


def serve(site: Site, session: Session, choice: ModelChoice, version_id: int | None) -> None:
    """Courses still running are analysed again. Those that are over keep what they were told."""
    choice.version_id, choice.rolled_back_at = version_id, None
    running = (
        select(Course.id)
        .join(Deployment)
        .where(Deployment.platform_id == choice.platform_id)
        .where(exists().where(Prediction.course_id == Course.id))
        .where(not_ended_by(site.now()) | Course.replayed_at.is_not(None))
    )
    enqueue_each(site, session, "analyse_course", session.scalars(running))


def _models_of(session: Session, platform_id: int) -> PlatformModels:
    platform = stored_platform(session, platform_id)
    versions = select(ModelVersion).filter_by(platform_id=platform_id)
    return PlatformModels(
        platform,
        session.get(ModelChoice, platform_id),
        list(session.scalars(versions.order_by(ModelVersion.id.desc()))),
        len(finished_course_ids(session, platform_id)),
    )

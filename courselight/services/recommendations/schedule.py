"""When catalogues are read and ranked."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.services.features import Feature, site_features
from courselight.services.jobs.queue import enqueue
from courselight.services.site import Site
from courselight.store.tables.platforms import Deployment, Platform
from courselight.store.tables.recommendations import CourseCatalogue

READING, TRAINING = "read_catalogue", "rank_courses"


def queue_training(site: Site, session: Session, deployment_id: int) -> None:
    enqueue(site, session, TRAINING, deployment_id=deployment_id)


def queue_refresh(site: Site, session: Session, catalogue: CourseCatalogue) -> None:
    kind = READING if catalogue.from_lms else TRAINING
    enqueue(site, session, kind, deployment_id=catalogue.deployment_id)


def refresh_all(site: Site) -> None:
    in_use = select(CourseCatalogue).join(Deployment).join(Platform)
    with site.database.write() as session:
        if Feature.RECOMMENDATIONS in site_features(session):
            for catalogue in session.scalars(in_use.where(Deployment.approved, Platform.enabled)):
                queue_refresh(site, session, catalogue)

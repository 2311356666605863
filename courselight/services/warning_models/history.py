"""A platform's finished courses, and whether they have changed. Loads no numerical library."""

import hashlib
import json

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from courselight.services.features import Feature, site_features
from courselight.services.history.finished import finished_course_ids
from courselight.services.jobs.queue import enqueue
from courselight.services.site import Site
from courselight.store.tables.courses import Membership
from courselight.store.tables.history import AuditGroup
from courselight.store.tables.platforms import Platform
from courselight.store.tables.privacy import IS_ANALYSED
from courselight.store.tables.warning_models import ModelChoice

Tallies = dict[str, dict[str, int]]  # by course id, earliest end first, then by outcome


def queue_adaptations(site: Site) -> None:
    """Ask for a look at each platform that has finished courses, or had some."""
    with site.database.write() as session:
        if Feature.WARNINGS not in site_features(session):
            return
        for platform_id in session.scalars(select(Platform.id).filter_by(enabled=True)).all():
            if session.get(ModelChoice, platform_id) or finished_course_ids(session, platform_id):
                enqueue(site, session, "adapt_warning_model", platform_id=platform_id)


def outcome_tallies(session: Session, platform_id: int) -> Tallies:
    course_ids = finished_course_ids(session, platform_id)
    tallies: Tallies = {str(course_id): {} for course_id in course_ids}
    counts = session.execute(
        select(Membership.course_id, Membership.outcome, func.count())
        .where(Membership.course_id.in_(course_ids), IS_ANALYSED)
        .where(Membership.outcome.is_not(None))
        .group_by(Membership.course_id, Membership.outcome)
    )
    for course_id, outcome, count in counts:
        tallies[str(course_id)][str(outcome)] = count
    return tallies


def history_digest(session: Session, tallies: Tallies, base: str) -> str:
    """Changes whenever a replay could come out differently."""
    audited = AuditGroup.course_id.in_([int(course_id) for course_id in tallies])
    groups = session.scalar(select(func.count()).where(audited))
    return hashlib.sha256(json.dumps([base, tallies, groups], sort_keys=True).encode()).hexdigest()

"""Replaying a platform's finished courses, and promoting what wins. Only workers import this."""

from dataclasses import asdict

import polars as pl
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from courselight.analytics.warnings.examples import finished_courses
from courselight.analytics.warnings.model import WarningModel, load_base_model
from courselight.analytics.warnings.site_history import Candidate, learn_from, recent_enough, replay
from courselight.i18n import _
from courselight.services.jobs.attempts import report_progress
from courselight.services.site import Site
from courselight.services.warning_models.history import Tallies, history_digest, outcome_tallies
from courselight.services.warning_models.loading import history_records, stored_model
from courselight.services.warning_models.versions import choice_of, serve
from courselight.store.audit_groups import load_audit_groups
from courselight.store.tables.courses import Course
from courselight.store.tables.platforms import Platform
from courselight.store.tables.warning_models import ModelChoice, ModelFile, ModelKind, ModelVersion

_COURSES_AT_A_TIME = 10
_VERSIONS_KEPT = 20


def adapt_to_history(site: Site, platform_id: int) -> None:
    """Does nothing while the history is as it was last time, so that a rollback holds."""
    base = load_base_model(site.settings.base_model)
    with site.database.read() as session:
        tallies = outcome_tallies(session, platform_id)
        digest = history_digest(session, tallies, base.name)
        choice = session.get(ModelChoice, platform_id)
        if choice and choice.history_digest == digest:
            return
        sizes = [sum(tally.values()) for tally in tallies.values()]
        course_ids = [int(course_id) for course_id in tallies][recent_enough(sizes)]
        groups = load_audit_groups(session, course_ids)
        # A bundle of the base model's own training data may have been imported as history.
        overlap = select(Course.id).where(
            Course.id.in_(course_ids), Course.lms_id.in_(base.trained_on)
        )
        seen = [str(course_id) for course_id in session.scalars(overlap)]
        serving_id = choice and choice.version_id
        serving = session.get(ModelVersion, serving_id) if serving_id else None
        rival = stored_model(session, serving)

    examples = _replayed(site, course_ids, base)
    candidate = None if examples is None else learn_from(base, examples, groups, seen=seen)
    # What learnt from data since removed, or from another base model, has to give way.
    outdated = serving is not None and (
        rival is None or serving.base != base.name or _learnt_from_more(serving, tallies)
    )
    wins = True
    if candidate and examples is not None and serving and rival and not outdated:
        wins = _beats(candidate, examples, tallies, serving, rival)

    with site.database.write() as session:
        if session.get(Platform, platform_id, with_for_update=True) is None:
            return
        choice = choice_of(session, platform_id)
        choice.history_digest, choice.replayed_at = digest, site.now()
        if candidate:
            version = ModelVersion(
                platform_id=platform_id,
                name=candidate.model.name,
                kind=_kind_of(candidate),
                base=base.name,
                learnt_from={str(course_id): tallies[str(course_id)] for course_id in course_ids},
                scorecard=asdict(candidate.scorecard),
                calibrated=candidate.scorecard.calibrated,
                created_at=site.now(),
            )
            _store(session, version, candidate.model)
            # An admin who rolled back during the replay chose a model that it was not set against.
            if wins and choice.version_id == serving_id:
                version.promoted_at = site.now()
                serve(site, session, choice, version.id)
        elif outdated:
            serve(site, session, choice, None)
        _prune(session, choice, tallies)


def _replayed(site: Site, course_ids: list[int], base: WarningModel) -> pl.DataFrame | None:
    parts = []
    for first in range(0, len(course_ids), _COURSES_AT_A_TIME):
        report_progress(first / len(course_ids), _("Replaying finished courses"))
        with site.database.read() as session:
            records = history_records(session, course_ids[first : first + _COURSES_AT_A_TIME])
        if not finished_courses(records).is_empty():
            parts.append(replay(records, base))
    return pl.concat(parts) if parts else None


def _beats(
    candidate: Candidate,
    examples: pl.DataFrame,
    tallies: Tallies,
    serving: ModelVersion,
    rival: WarningModel,
) -> bool:
    """On the courses that have finished, or whose outcomes changed, since `serving` was made."""
    new = [course for course, tally in tallies.items() if serving.learnt_from.get(course) != tally]
    unseen = examples["course"].is_in(new)
    if candidate.model.name == rival.name:
        return True  # the same model, with a newer scorecard
    return unseen.any() and candidate.beats(rival, examples, unseen)


def _kind_of(candidate: Candidate) -> ModelKind:
    if candidate.scorecard.rule_wins:
        return ModelKind.RULE
    return ModelKind.ADAPTED if candidate.corrections else ModelKind.GENERAL


def _store(session: Session, version: ModelVersion, model: WarningModel) -> None:
    session.add(version)
    session.flush()
    session.add_all(
        ModelFile(version_id=version.id, name=name, content=content)
        for name, content in model.to_files().items()
    )


def _learnt_from_more(version: ModelVersion, tallies: Tallies) -> bool:
    return any(
        sum(tally.values()) > sum(tallies.get(course, {}).values())
        for course, tally in version.learnt_from.items()
    )


def _prune(session: Session, choice: ModelChoice, tallies: Tallies) -> None:
    """Also whatever learnt from someone who has gone, so that no rollback brings it back."""
    versions = session.scalars(select(ModelVersion).filter_by(platform_id=choice.platform_id))
    outdated = {version.id for version in versions if _learnt_from_more(version, tallies)}
    older = (
        select(ModelVersion.id)
        .filter_by(platform_id=choice.platform_id)
        .order_by(ModelVersion.id.desc())
        .offset(_VERSIONS_KEPT)
    )
    unused = outdated.union(session.scalars(older)) - {choice.version_id}
    session.execute(delete(ModelVersion).where(ModelVersion.id.in_(unused)))

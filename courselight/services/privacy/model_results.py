"""What serves on each platform now, and how it did on that platform's own data."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from courselight.analytics.courses.report import Report, Serving
from courselight.analytics.styles.results import Verdict
from courselight.analytics.styles.vocabulary import DIMENSIONS
from courselight.i18n import N_, _, ngettext
from courselight.services.privacy import model_cards
from courselight.services.privacy.model_cards import Card, Figure, Trial
from courselight.services.site import Site
from courselight.store.tables.courses import Course
from courselight.store.tables.knowledge import CourseMap
from courselight.store.tables.memory_model import MemoryFit
from courselight.store.tables.platforms import Deployment, Platform
from courselight.store.tables.recommendations import CourseCatalogue
from courselight.store.tables.styles import StyleSelection
from courselight.store.tables.warning_models import ModelChoice, ModelKind, ModelVersion

_WARNING_KINDS = {
    ModelKind.GENERAL: N_("The general model."),
    ModelKind.ADAPTED: N_("The model adapted to this platform's finished courses."),
    ModelKind.RULE: N_("Counting active days, which beat the learnt model here."),
}
_RECOMMENDERS = {
    Serving.STARTING: N_("Fixed weights, for want of enough history to test a model."),
    Serving.POPULARITY: N_("Recent popularity, which the blend did not beat."),
    Serving.BLEND: N_("The blend."),
}


@dataclass(frozen=True)
class Result:
    """In the reader's language."""

    serving: str
    trial: Trial | None = None
    measured_at: datetime | None = None


@dataclass(frozen=True)
class CardInUse:
    card: Card
    results: list[tuple[Platform, Result]]
    shipped: Trial | None  # None where the site has replaced the model that it describes


def cards_in_use(site: Site) -> list[CardInUse]:
    with site.database.read() as session:
        platforms = session.scalars(select(Platform).order_by(Platform.name, Platform.id)).all()
        return [
            CardInUse(
                card,
                [(one, found) for one in platforms for found in _READERS[card](session, one.id)],
                None if card is model_cards.WARNINGS and site.settings.base_model else card.trial,
            )
            for card in model_cards.CARDS
        ]


def _warnings(session: Session, platform_id: int) -> Iterator[Result]:
    chosen = select(ModelVersion).join(ModelChoice, ModelChoice.version_id == ModelVersion.id)
    version = session.scalar(chosen.where(ModelChoice.platform_id == platform_id))
    if version is None:
        yield Result(_(_WARNING_KINDS[ModelKind.GENERAL]))
        return
    card = version.scorecard
    data = ngettext(
        "%(courses)d finished course with %(learners)d enrolments, replayed.",
        "%(courses)d finished courses with %(learners)d enrolments, replayed.",
        card["courses"],
    ) % {"courses": card["courses"], "learners": card["learners"]}
    if card["seen_by_base"]:
        data += " " + _("The general model was trained on some of it, so the figures are too kind.")
    measures = {
        "auc": _("AUC within a course"),
        "precision": _("Share of the top fifth who did not pass"),
        "calibration_error": _("Calibration error (lower is better)"),
    }
    figures = tuple(
        Figure(name, card["model"][key], (card["rule"] or {}).get(key))
        for key, name in measures.items()
    )
    trial = Trial(data, _("Counting active days"), figures)
    yield Result(_(_WARNING_KINDS[version.kind]), trial, version.created_at)


def _course_maps(session: Session, platform_id: int) -> Iterator[Result]:
    maps = select(func.count(CourseMap.lesson)).join(Course).join(Deployment)
    count = session.scalars(maps.where(Deployment.platform_id == platform_id)).one()
    serving = ngettext("A map is learnt for %d course.", "Maps are learnt for %d courses.", count)
    yield Result(serving % count if count else _("Nothing has been learnt yet."))


def _memory(session: Session, platform_id: int) -> Iterator[Result]:
    ours = select(MemoryFit).join(Course).join(Deployment).filter_by(platform_id=platform_id)
    fits = session.scalars(ours.where(MemoryFit.default_loss > 0)).all()  # else none was tested
    if not fits:
        yield Result(_("The default weights."))
        return
    own, answers = sum(fit.weights is not None for fit in fits), sum(fit.answers for fit in fits)
    serving = ngettext(
        "Weights of its own in %d course, and the defaults elsewhere.",
        "Weights of their own in %d courses, and the defaults elsewhere.",
        own,
    )
    data = ngettext(
        "The latest fifth of the answers in %d course, fitted on the rest.",
        "The latest fifth of the answers in each of %d courses, fitted on the rest.",
        len(fits),
    )
    loss = Figure(
        _("Log loss (lower is better)"),
        sum(fit.loss * fit.answers for fit in fits) / answers,
        sum(fit.default_loss * fit.answers for fit in fits) / answers,
    )
    trial = Trial(data % len(fits), _("The default weights"), (loss,))
    latest = max(fit.fitted_at for fit in fits)
    yield Result(serving % own if own else _("The default weights."), trial, latest)


def _styles(session: Session, platform_id: int) -> Iterator[Result]:
    selection = session.get(StyleSelection, platform_id)
    habits = _("Fixed rules that describe habits.")
    if selection is None or not selection.verdicts:
        yield Result(habits)
        return
    verdicts = {
        " / ".join(map(_, DIMENSIONS[name])): Verdict.model_validate(stored)
        for name, stored in selection.verdicts.items()
    }
    serving = ", ".join(scale for scale, verdict in verdicts.items() if verdict.serves)
    trial = Trial(
        _("Up to %d students with questionnaire scores, held out from the choice of method.")
        % max(verdict.tested_on for verdict in verdicts.values()),
        _("Chance"),
        tuple(Figure(_("AUC, %s") % scale, one.auc, 0.5) for scale, one in verdicts.items()),
    )
    classifiers = _("A classifier for %s. Any other scale describes habits.") % serving
    yield Result(classifiers if serving else habits, trial, selection.made_at)


def _next_courses(session: Session, platform_id: int) -> Iterator[Result]:
    ours = select(CourseCatalogue).join(Deployment).filter_by(platform_id=platform_id)
    trained = [one for one in session.scalars(ours.order_by(Deployment.id)) if one.report]
    if not trained:
        yield Result(_("Nothing has been learnt yet."))
    for catalogue in trained:
        report, trial = Report.from_dict(catalogue.report or {}), None
        if (blend := report.blend) and (popular := report.popularity):
            trial = Trial(
                _("%d students whose next course it had not seen.") % report.tested,
                _("Popularity"),
                (
                    Figure(_("Recall@5"), blend.recall_at_5, popular.recall_at_5),
                    Figure(_("Recall@10"), blend.recall_at_10, popular.recall_at_10),
                ),
            )
        yield Result(_(_RECOMMENDERS[report.serving]), trial, catalogue.trained_at)


_READERS: dict[Card, Callable[[Session, int], Iterator[Result]]] = {
    model_cards.WARNINGS: _warnings,
    model_cards.COURSE_MAP: _course_maps,
    model_cards.MEMORY: _memory,
    model_cards.STYLES: _styles,
    model_cards.NEXT_COURSES: _next_courses,
}

"""The parts of the product that can be switched off, for the site or for one course."""

from collections.abc import Collection
from enum import StrEnum

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from courselight.i18n import N_
from courselight.services.site import Site
from courselight.store.tables.courses import Course
from courselight.store.tables.sessions import DisabledFeature


class Feature(StrEnum):
    WARNINGS = "warnings"
    PRACTICE = "practice"
    STYLES = "styles"
    RECOMMENDATIONS = "recommendations"


DESCRIPTIONS = {
    Feature.WARNINGS: (
        N_("Early warnings"),
        N_(
            "A weekly list, for staff, of students who may need help, with the reasons. "
            "Each student gets a page on their own progress."
        ),
    ),
    Feature.PRACTICE: (
        N_("Practice"),
        N_("Short question sessions that bring each question back before it is forgotten."),
    ),
    Feature.STYLES: (
        N_("Study habits"),
        N_("What each student does more and less than the class, and learning styles."),
    ),
    Feature.RECOMMENDATIONS: (
        N_("Next courses"),
        N_("Suggestions, for students, of courses to take next, each with its reason."),
    ),
}

_DISABLED = select(DisabledFeature.feature)


def site_features(session: Session) -> frozenset[Feature]:
    return frozenset(Feature).difference(session.connection().scalars(_DISABLED))


def course_features(session: Session, course: Course) -> frozenset[Feature]:
    return site_features(session).difference(course.features_off)


def set_site_features(site: Site, enabled: Collection[str]) -> None:
    with site.database.write() as session:
        session.execute(delete(DisabledFeature))
        session.add_all(DisabledFeature(feature=name) for name in Feature if name not in enabled)

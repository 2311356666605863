"""The student's own page."""

from dataclasses import dataclass

from courselight.services.access import Permission, Viewer
from courselight.services.courses.calendar import course_now
from courselight.services.features import Feature
from courselight.services.site import Site
from courselight.services.warnings.charts import clicks_since_enrolling
from courselight.services.warnings.corrections import own_corrections
from courselight.services.warnings.kind_words import Fact, facts_of
from courselight.services.warnings.next_steps import Step, steps_for_student
from courselight.services.warnings.progress import Progress, progress_of
from courselight.services.warnings.timing import is_stale
from courselight.services.warnings.weekly_activity import WeeklyActivity
from courselight.store.tables.follow_ups import FollowUp


@dataclass(frozen=True)
class OwnPage:
    progress: Progress
    stale: bool
    facts: list[Fact]
    steps: list[Step]
    activity: WeeklyActivity | None
    corrections: list[FollowUp]


def own_page(site: Site, viewer: Viewer) -> OwnPage:
    viewer.require(Permission.SEE_OWN_PROGRESS, Feature.WARNINGS)
    course, progress = viewer.course, progress_of(site, viewer, viewer.membership)
    as_of, enrolled_at = progress.as_of, {viewer.person_id: viewer.membership.watched_from}
    with site.database.read() as session:
        return OwnPage(
            progress,
            as_of is not None and is_stale(course, as_of, course_now(site, course)),
            facts_of(progress),
            steps_for_student(progress),
            clicks_since_enrolling(session, course, enrolled_at, as_of) if as_of else None,
            own_corrections(session, viewer),
        )

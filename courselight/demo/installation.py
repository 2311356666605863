"""What an admin and the instructors would do by hand in a real installation."""

import secrets
from threading import Lock

from sqlalchemy import select, update

from courselight.demo.catalogue import Catalogue, Offering
from courselight.demo.next_courses import add_catalogue
from courselight.demo.practising import add_practice
from courselight.demo.question_banks import SAMPLE_BANK, pictures_in, read_bank
from courselight.errors import NotFoundError
from courselight.lti.registration import PlatformDetails
from courselight.services import admins, platforms
from courselight.services.history.bundle_import import import_bundle
from courselight.services.history.finished import ONLY_HISTORY, finished_course_ids
from courselight.services.questions.bank import list_topics
from courselight.services.questions.saving import add_questions
from courselight.services.site import Site
from courselight.services.sources import connect_source
from courselight.store.tables.courses import Course
from courselight.store.tables.jobs import Job, JobState
from courselight.store.tables.platforms import Deployment

ADMIN = "demo"


def new_admin_password(site: Site) -> str:
    """Only its hash is kept, so every start needs a new one."""
    password = secrets.token_hex(8)
    try:
        admins.set_password(site, ADMIN, password)
    except NotFoundError:
        admins.add_admin(site, ADMIN, password)
    return password


def context_id(offering: Offering, week: int | None) -> str:
    """To the tool, each replayed week is a course of its own."""
    return offering.course if week is None else f"{offering.course}/week-{week}"


class Installation:
    """The tool, with the small LMS registered. Simulated courses start to sync at once."""

    def __init__(self, site: Site, catalogue: Catalogue, lms: PlatformDetails) -> None:
        self.site = site
        self.catalogue = catalogue
        self._lms = lms
        self._deployment = _register(site, lms)
        self._opened: dict[str, int] = {}
        self._opening = Lock()
        if catalogue.simulated:
            for offering in catalogue.offerings.values():
                add_practice(site, self.open_course(offering, None), offering, catalogue.folder)
            self._import_past_terms()
            add_catalogue(site, self._deployment.id, catalogue, lms.issuer)

    def open_course(self, offering: Offering, week: int | None) -> int:
        """The id of the tool's course, which is set up and synced when it is first asked for."""
        context = context_id(offering, week)
        with self._opening:
            if context not in self._opened:
                course_id = self._stored_course(offering, week)
                self._fill_bank(course_id, offering)
                source = {"folder": str(self.catalogue.folder), "course": offering.course}
                connect_source(self.site, course_id, "bundle", source)
                self._opened[context] = course_id
            return self._opened[context]

    def is_loading(self, course_id: int) -> bool:
        """Not once a job has met trouble: then the tool's own pages have more to say."""
        under_way = select(Job.id).where(
            Job.course_id == course_id,
            Job.state.in_([JobState.WAITING, JobState.RUNNING]),
            Job.run_after <= self.site.now(),
            Job.error.is_(None),
        )
        with self.site.database.read() as session:
            return session.scalar(under_way.limit(1)) is not None

    def _import_past_terms(self) -> None:
        platform_id, folder = self._deployment.platform_id, self.catalogue.folder
        with self.site.database.read() as session:
            if finished_course_ids(session, platform_id):
                return
        import_bundle(self.site, platform_id, folder, lambda share, text: None)
        with self.site.database.write() as session:
            session.execute(update(Course).where(ONLY_HISTORY).values(simulated=True))

    def _stored_course(self, offering: Offering, week: int | None) -> int:
        key = {"deployment_id": self._deployment.id, "context_id": context_id(offering, week)}
        now = self.site.now()
        with self.site.database.write() as session:
            course = session.scalar(select(Course).filter_by(**key)) or Course(
                **key,
                lms_id=key["context_id"],
                title=offering.title,
                series=offering.series,
                starts_at=offering.start,
                ends_at=offering.end,
                timezone=offering.timezone,
                simulated=self.catalogue.simulated,
                replayed_at=None if week is None else offering.end_of_week(week),
                set_up_at=now,
                created_at=now,
            )
            course.lms_url = self._lms.issuer
            session.add(course)
        return course.id

    def _fill_bank(self, course_id: int, offering: Offering) -> None:
        with self.site.database.read() as session:
            present = {topic.title for topic in list_topics(session, course_id)}
        bank = offering.course if self.catalogue.simulated else SAMPLE_BANK
        for title, questions in read_bank(bank).items():
            if title not in present:
                add_questions(self.site, course_id, title, questions, pictures_in(questions))


def _register(site: Site, lms: PlatformDetails) -> Deployment:
    for earlier in platforms.list_platforms(site):
        if earlier.platform.client_id == lms.client_id:
            platforms.edit_platform(site, earlier.platform.id, lms)  # its port is new at each start
    deployments = platforms.register_platform(site, lms).deployments
    return next(one for one in deployments if one.lti_id == lms.deployment_id)

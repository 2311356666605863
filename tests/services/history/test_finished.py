from datetime import timedelta

from courselight.roles import Role
from courselight.services.history.finished import finished_course_ids
from courselight.store.tables.history import Origin, PastCourse
from tests.support.factories import enrol, make_course, make_deployment, stored


def test_only_whole_ended_courses_with_outcomes_are_finished(site):
    deployment, now, week = make_deployment(site), site.now(), timedelta(weeks=1)

    def course(outcome="pass", role=Role.STUDENT, within=deployment, past=None, **columns):
        made = make_course(site, within, **{"ends_at": now - week} | columns)
        enrol(site, made, role, outcome=outcome)
        if past is not None:
            stored(site, PastCourse(course_id=made.id, origin=Origin.LMS, **past))
        return made.id

    finished = [course(ends_at=now - 2 * week), course("fail"), course(past={"imported_at": now})]
    course(ends_at=now + week)
    course(ends_at=None)
    course(replayed_at=now - 3 * week)
    course(None)
    course("withdrawn")
    course(role=Role.INSTRUCTOR)
    course(within=make_deployment(site))
    course(past={"imported_at": None})
    course(past={"imported_at": now, "removed": True})
    with site.database.read() as session:
        assert finished_course_ids(session, deployment.platform_id) == finished

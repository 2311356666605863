from sqlalchemy import delete

from courselight.store.tables.practice import Memory
from tests.support.factories import enrol, make_course, rows
from tests.support.practising import answer_rightly, fill_unshuffled
from tests.support.site import sqlite_only

pytestmark = sqlite_only


def test_rebuilding_brings_back_what_the_answers_imply(site, run):
    course = make_course(site)
    fill_unshuffled(site, course, 2)
    answer_rightly(site, enrol(site, course), 2)
    with site.database.write() as session:
        session.execute(delete(Memory))

    assert run("practice", "rebuild", str(course.id)).exit_code == 0

    assert [memory.rights for memory in rows(site, Memory)] == [1, 1]


def test_rebuilding_an_unknown_course_says_so(run):
    refused = run("practice", "rebuild", "7")
    assert (refused.exit_code, "no such course" in refused.output) == (1, True)

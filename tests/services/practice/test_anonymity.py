import pytest

from courselight.roles import Role
from courselight.services.grades.marking import update_scores
from courselight.services.practice.settings import PracticeSettings, save_practice_settings
from courselight.services.warnings.progress import progress_of
from courselight.store.tables.grades import GradeColumn, Score
from tests.support.factories import enrol, make_course, rows, stored, viewer_of
from tests.support.practising import answer_rightly, fill_unshuffled


@pytest.mark.parametrize("anonymous", [False, True])
def test_anonymous_practice_reaches_neither_staff_nor_the_gradebook(site, anonymous):
    course = make_course(site)
    instructor, student = viewer_of(site, enrol(site, course, Role.INSTRUCTOR)), enrol(site, course)
    stored(site, GradeColumn(course_id=course.id, target="practice", label="Practice"))
    save_practice_settings(site, instructor, PracticeSettings(anonymous=anonymous))
    fill_unshuffled(site, course, 2)
    answer_rightly(site, student, 1)
    update_scores(site, course.id)

    assert bool(progress_of(site, instructor, student).topics) is not anonymous
    assert bool(rows(site, Score)) is not anonymous
    assert progress_of(site, viewer_of(site, student), student).topics[0].seen == 1

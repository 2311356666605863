import pytest

from courselight.records.periods import Period
from courselight.services.sources import known_kinds
from tests.adapters.contract import AdapterContract, Subject
from tests.support.canvas import ADMIN_TOKEN, CLIENT_SECRET, Canvas, with_a_class

CLICKS = {"11": 3, "12": 2}
COURSEWORK = {
    "students": {"11", "12", "13"},
    "items": {"pages/welcome", "files/9", "quizzes/5", "assignments/1", "assignments/3"},
    "assessments": {"1", "2"},
    "submissions": {("11", "1"), ("12", "1"), ("12", "2")},
}


@pytest.fixture
def canvas(site, serve):
    canvas = with_a_class(Canvas(site, serve))
    canvas.page_size = 3
    return canvas


def subject_of(canvas, kind, **truths):
    return Subject(
        open=lambda: known_kinds()[kind].open(canvas.site, canvas.ours, None),
        window=Period(canvas.ago(weeks=6), canvas.now()),
        clicks=CLICKS,
        click=canvas.click,
        break_down=canvas.revoke_everything,
        secrets=[ADMIN_TOKEN, CLIENT_SECRET, "access-", "refresh-"],
        **truths,
    )


class TestUnderATeachersConsent(AdapterContract):
    @pytest.fixture
    def subject(self, canvas):
        canvas.install()
        canvas.connect()
        return subject_of(canvas, "canvas_api", **COURSEWORK)


class TestPageViewsUnderAnAdminsToken(AdapterContract):
    @pytest.fixture
    def subject(self, canvas):
        canvas.install(admin_token=True, page_views=True)
        return subject_of(canvas, "canvas_page_views")

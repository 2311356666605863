"""What a newcomer sees: the real command in Chromium, with third-party cookies blocked."""

import re
from contextlib import closing
from datetime import UTC, datetime

import pytest
import requests
from flask import Flask, request
from playwright.sync_api import expect
from sqlalchemy import select

from courselight.demo.question_banks import read_bank
from courselight.demo.simulation import write_simulated_bundle
from courselight.services.site import open_site
from courselight.services.sources import connect_source
from courselight.settings import Settings
from courselight.store.tables.courses import Course
from tests.demo.process import running_demo
from tests.support.browser import chromium
from tests.support.jobs import stored_jobs
from tests.support.servers import wait_until

STATISTICS = "Introduction to Statistics"
JOBS_FINISH = 120_000  # milliseconds, on a busy machine


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    return tmp_path_factory.mktemp("demo")


@pytest.fixture(scope="module")
def demo(data_dir):
    with running_demo("--data-dir", data_dir) as demo:
        yield demo


def enter(page, demo, role, course=STATISTICS, week=None):
    """Gives the tool's frame, once the launch has landed in it."""
    page.goto(demo.lms)
    card = page.get_by_role("region", name=course)
    if week:
        card.get_by_label("At the end of week").select_option(week)
    card.get_by_text(f"Enter as {role}").click()
    tool = page.frame_locator("iframe")
    expect(tool.get_by_role("banner")).to_contain_text(course, timeout=JOBS_FINISH)
    assert page.url.startswith("http://localhost:")
    assert page.frame("courselight").url.startswith(f"{demo.tool}/courses/")
    return tool


def answer(tool, *, rightly):
    """Answers the question on show, checks its explanation, and gives its prompt."""
    prompt = tool.locator("#prompt").inner_text().strip()
    bank = {one.prompt: one for topic in read_bank("statistics").values() for one in topic}
    option = next(option for option in bank[prompt].options if option.fraction == rightly)
    tool.get_by_role("radio", name=option.text, exact=True).check()
    tool.get_by_role("button", name="Check answer").click()
    expect(tool.get_by_role("heading", name="Correct" if rightly else "Not quite")).to_be_visible()
    expect(tool.locator("#explanation")).to_have_text(bank[prompt].explanation.replace("*", ""))
    return prompt


def sign_in(page, demo):
    page.goto(demo.lms)
    page.get_by_role("link", name="Open the admin console").click()
    page.get_by_label("Username").fill(demo.admin)
    page.get_by_label("Password").fill(demo.password)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("link", name="Jobs", exact=True)).to_be_visible()


@pytest.mark.parametrize(
    ("preferences", "kept"),
    [({}, "partitioned"), ({"cookie_controls_mode": 0}, "ordinary partitioned")],
    ids=["as in these tests", "with the block lifted"],
)
def test_the_browser_really_blocks_third_party_cookies(serve, preferences, kept):
    app = Flask(__name__)
    address = serve(app)

    @app.get("/")
    def lms():
        return f'<iframe src="{address}/set"></iframe>'

    @app.get("/set")
    def set_cookies():
        response = app.redirect("/show")
        response.set_cookie("ordinary", "1", secure=True, samesite="None")
        response.set_cookie("partitioned", "1", secure=True, samesite="None", partitioned=True)
        return response

    @app.get("/show")
    def show_cookies():
        return " ".join(sorted(request.cookies))

    with chromium(**preferences) as browser:
        page = browser.pages[0]
        page.goto(address.replace("127.0.0.1", "localhost"))
        expect(page.frame_locator("iframe").locator("body")).to_have_text(kept)


def test_the_lms_leads_to_its_registered_name_and_knows_only_its_own_courses(demo):
    assert requests.get(demo.lms.replace("localhost", "127.0.0.1")).url == f"{demo.lms}/"
    for query in ("id=art&role=student", "id=biology&role=dean", "id=biology&role=student&week=3"):
        assert requests.get(f"{demo.lms}/course?{query}").status_code == 404


def test_the_instructor_sees_who_may_need_help_and_why(page, demo):
    tool = enter(page, demo, "instructor")

    expect(tool.get_by_role("heading", name="Students who may need help")).to_be_visible()
    expect(tool.get_by_text("Simulated data")).to_be_visible()
    expect(tool.get_by_text(re.compile(r"Data up to .* \((.* ago|just now)\)"))).to_be_visible()
    students = tool.locator(".student-row").all()
    assert 3 <= len(students) <= 15
    for student in students:
        expect(student.get_by_role("heading")).to_contain_text("(fictional)")
        expect(student.locator(".reasons li").first).to_have_text(re.compile(r"\w+ \w+ \w+"))
        expect(student.locator(".chart svg")).to_be_visible()

    frame = page.frame("courselight")
    wait_until(lambda: frame.evaluate("document.documentElement.scrollHeight <= innerHeight"), 10)


def test_the_student_practises_on_a_phone_and_gets_a_missed_question_again(page, demo):
    page.set_viewport_size({"width": 320, "height": 640})
    tool = enter(page, demo, "student")
    expect(tool.get_by_text("may need help")).to_have_count(0)

    tool.get_by_role("button", name="Start practising").click()
    length = int(tool.get_by_role("heading", name="Question 1 of").inner_text().split()[-1])
    missed = answer(tool, rightly=False)
    for position in range(2, length + 1):
        tool.get_by_role("link", name="Next question").click()
        expect(tool.get_by_role("heading", name=f"Question {position} of")).to_be_visible()
        assert answer(tool, rightly=True) != missed
    tool.get_by_role("link", name="See how you did").click()
    expect(tool.get_by_role("heading", name=f"{length - 1} of {length} correct")).to_be_visible()

    tool = enter(page, demo, "student")
    tool.get_by_role("button", name="Try the ones you missed").click()
    expect(tool.get_by_text("Missed last time")).to_be_visible()
    assert answer(tool, rightly=True) == missed
    for frame in page.frames:
        assert frame.evaluate("document.documentElement.scrollWidth") <= 320


def test_the_admin_sees_the_platform_and_every_job_with_its_failure(page, demo, data_dir):
    site = open_site(Settings(data_dir=data_dir))
    with closing(site.database):
        wait_until(lambda: len(stored_jobs(site, kind="analyse_course", state="done")) >= 2, 120)
        with site.database.read() as session:
            biology = session.scalar(select(Course.id).filter_by(context_id="biology"))
        lost = {"folder": str(data_dir / "simulated"), "course": "astronomy"}
        connect_source(site, biology, "bundle", lost)
    enter(page, demo, "instructor")

    sign_in(page, demo)
    page.get_by_role("link", name="Platforms", exact=True).click()
    expect(page.get_by_role("main")).to_contain_text("Demo LMS")
    page.get_by_role("link", name="Jobs", exact=True).click()
    for job in ("Sync course", "Analyse course"):
        row = page.get_by_role("row").filter(has_text=job).filter(has_text=STATISTICS)
        expect(row.last).to_contain_text("Done")
    failed = page.get_by_role("row").filter(has_text="Failed")
    wait_until(lambda: page.reload() and failed.count())
    expect(failed).to_contain_text('no course "astronomy"')


def test_a_bundle_is_shown_at_the_week_picked_and_answers_outlive_a_restart(page, tmp_path):
    wednesday = datetime(2025, 4, 30, tzinfo=UTC)
    write_simulated_bundle(tmp_path / "bundle", wednesday, seed=2, courses=1, weeks_in=16)
    arguments = "--bundle", tmp_path / "bundle", "--data-dir", tmp_path / "data"

    with running_demo(*arguments) as first:
        tool = enter(page, first, "instructor", week="5")
        expect(tool.get_by_role("banner")).to_contain_text("as it stood on Feb 10, 2025")
        expect(tool.get_by_text("Data up to Feb 10, 2025")).to_be_visible()
        expect(tool.locator(".student-row").first).to_be_visible()
        expect(page.get_by_text("trained on the Open University's OULAD")).to_be_visible()

        page.get_by_role("link", name="As student").click()
        tool.get_by_role("button", name="Start practising").click()
        expect(tool.get_by_role("heading", name="Question 1 of")).to_be_visible()
        expect(tool.get_by_text("Sample questions")).to_be_visible()
        tool.get_by_role("radio").first.check()
        tool.get_by_role("button", name="Check answer").click()
        expect(tool.locator("#explanation")).to_be_visible()

    with running_demo(*arguments) as second:
        tool = enter(page, second, "student", week="5")
        expect(tool.get_by_text(re.compile(r"\b1 of \d+ answered"))).to_be_visible()
        sign_in(page, second)
    assert second.password != first.password

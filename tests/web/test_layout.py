"""The frame of every page, and the macros that pages are built from."""

from datetime import UTC, datetime

import pytest
from bs4 import BeautifulSoup
from flask import g, render_template_string

from courselight.roles import Role
from courselight.web import cookies
from courselight.web.areas import Tab
from tests.support.browser import give_session
from tests.support.clients import admin_token, text_of
from tests.support.factories import enrol, make_course, viewer_of
from tests.support.site import sqlite_only

pytestmark = sqlite_only

MACROS = """
{% import "macros/forms.html" as forms %}{% import "macros/charts.html" as charts %}
"""


@pytest.fixture
def render(app):
    def render(source, variables=None, **visit):
        with app.test_request_context():
            vars(g._get_current_object()).update(visit)
            html = render_template_string(source, **variables or {})
        return BeautifulSoup(html, "html.parser")

    return render


def course_header(render, viewer):
    return render('{% extends "layouts/course.html" %}', viewer=viewer).header.text


def test_simulated_and_replayed_courses_say_so(site, render):
    then = datetime(2014, 3, 1, 12, tzinfo=UTC)
    marked, plain = (
        course_header(render, viewer_of(site, enrol(site, course)))
        for course in (make_course(site, simulated=True, replayed_at=then), make_course(site))
    )
    for words in ("Simulated data", "as it stood on Mar 1, 2014"):
        assert words in marked
        assert words not in plain


def test_only_a_previewing_student_is_told_that_nothing_counts(site, render):
    course = make_course(site)
    teacher = enrol(site, course, Role.INSTRUCTOR)
    assert "preview" in course_header(render, viewer_of(site, teacher, Role.STUDENT))
    assert "preview" not in course_header(render, viewer_of(site, teacher))
    assert "preview" not in course_header(render, viewer_of(site, enrol(site, course)))


@pytest.mark.parametrize(("tabs", "links"), [(0, 0), (1, 0), (3, 3)])
def test_tabs_show_only_where_there_is_a_choice(app, render, tabs, links):
    app.extensions["admin_tabs"] = [Tab(n, f"Tab {n}", "sign_in.home") for n in range(tabs)]
    page = render('{% extends "layouts/admin.html" %}', admin=object(), csrf_token="token")
    assert len(page.select("nav a")) == links


def test_many_tabs_fit_a_phone_in_a_page_as_tall_as_its_content(app, site, page, tool_url):
    app.extensions["admin_tabs"] += [Tab(n, "Section"[:n], "sign_in.home") for n in range(1, 10)]
    give_session(page, tool_url, admin_token(site), cookies.ADMIN_SESSION)
    page.goto(f"{tool_url}/admin/")
    heights = set()
    for height in (200, 3000):
        page.set_viewport_size({"width": 320, "height": height})
        heights.add(page.locator("html").bounding_box()["height"])
    assert len(heights) == 1
    page.get_by_role("button", name="Menu").click()
    boxes = [tab.bounding_box() for tab in page.locator(".tabs a").all()]
    assert min(min(box["width"], box["height"]) for box in boxes) >= 44
    assert max(box["x"] + box["width"] for box in boxes) <= 320


def test_sign_in_says_how_to_add_an_admin_until_there_is_one(app, site):
    assert "courselight admin add NAME" in text_of(app.test_client().get("/admin/sign-in"))
    admin_token(site)
    assert "admin add" not in text_of(app.test_client().get("/admin/sign-in"))


def test_a_field_is_tied_to_its_label_hint_and_error(render):
    text = '"><b>'
    page = render(
        MACROS + "{{ forms.field('age', 'Age', text, hint='Years', error='Too low', min=0,"
        " required=true, disabled=false) }}",
        {"text": text},
    )
    control = page.find(id=page.label["for"])
    descriptions = [page.find(id=id).text for id in control["aria-describedby"].split()]
    assert descriptions == ["Years", "Too low"]
    assert (control["value"], control["min"]) == (text, "0")
    assert control.has_attr("required")
    assert not control.has_attr("disabled")


def test_controls_show_the_current_choice(render):
    page = render(
        MACROS + "{{ forms.select('n', 'N', [(1, 'One'), (2, 'Two')], '2') }}"
        "{{ forms.radio('r', 'A', 'a') }}{{ forms.radio('r', 'B', 'b', checked=true) }}"
        "{{ forms.checkbox('c', 'C', checked=true) }}{{ forms.textarea('t', 'T', '<i>') }}"
    )
    assert [tag["value"] for tag in page.select("[selected], [checked]")] == ["2", "b", "on"]
    assert page.textarea.text == "\n<i>"


def test_a_charts_table_tells_unknown_from_zero(render):
    page = render(
        MACROS + "{{ charts.bar_chart('T', 'Week', ['a', 'b', 'c'], ('Mine', [1200, 0, none])) }}"
    )
    assert [cell.text for cell in page.select("td")] == ["1,200", "0", "No data"]
    assert page.select_one(".chart-bars")["d"].count("M") == 1

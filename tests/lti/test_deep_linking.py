import pytest

from courselight.lti.vocabulary import CLAIM, DEEP_LINKING_CLAIM
from courselight.store.tables.courses import Course
from tests.support.clients import form_in, page_of, text_of
from tests.support.factories import rows
from tests.support.lms import student, teacher
from tests.support.questions import fill_topic

pytestmark = pytest.mark.usefixtures("tool_url")

ITEMS = f"{DEEP_LINKING_CLAIM}content_items"


@pytest.fixture
def course(site, lms, client):
    lms.launch(client, teacher())
    [course] = rows(site, Course)
    fill_topic(site, course, 2, "Cells")
    fill_topic(site, course, 3, "Genes")
    return course


@pytest.fixture
def choose(app, lms, course):
    """Chooses links by their titles, in a browser that then keeps no cookie."""

    def choosing(titles, settings=None, **fields):
        page = page_of(
            lms.launch(app.test_client(), teacher() | lms.deep_linking(**settings or {}))
        )
        targets = [
            label.input["value"]
            for label in page.select("label:has([name=targets])")
            if next(label.stripped_strings) in titles
        ]
        ticket = page.find("input", {"name": "ticket"})["value"]
        return app.test_client().post(
            "/lti/links", data={"ticket": ticket, "targets": targets, **fields}
        )

    return choosing


def claims_in(lms, reply):
    return lms.read_tool_token(page_of(reply).find("input", {"name": "JWT"})["value"], lms.url)


def test_the_reply_is_a_signed_deep_linking_response_with_no_null(lms, choose, clock):
    reply = choose(["Courselight"])
    claims = claims_in(lms, reply)
    assert page_of(reply).form["action"] == f"{lms.url}/return?sesskey=a-secret"
    assert claims[f"{CLAIM}message_type"] == "LtiDeepLinkingResponse"
    assert (claims[f"{CLAIM}version"], claims[f"{CLAIM}deployment_id"]) == ("1.3.0", "1")
    assert claims["nonce"]
    assert claims["iat"] <= clock().timestamp() < claims["exp"]
    assert f"{DEEP_LINKING_CLAIM}data" not in claims
    [item] = claims[ITEMS]
    assert (item["type"], item["title"], item["url"]) == (
        "ltiResourceLink",
        "Courselight",
        lms.tool.launch,
    )
    assert None not in item.values()


def test_data_is_echoed_and_the_return_url_stays_text(lms, choose):
    url = f'{lms.url}/return?a="><script>'
    reply = choose(["Courselight"], {"data": "opaque", "deep_link_return_url": url})
    assert claims_in(lms, reply)[f"{DEEP_LINKING_CLAIM}data"] == "opaque"
    assert page_of(reply).form["action"] == url


def test_the_returned_link_launches_its_topic(app, lms, choose):
    [item] = claims_in(lms, choose(["Practice: Genes"]))[ITEMS]
    reply = lms.launch(app.test_client(), student(**item["custom"]))
    assert "Genes" in page_of(reply).h1.text


def test_a_graded_link_brings_its_column_and_tells_students_the_rule(lms, choose):
    reply = choose(["Courselight", "Practice: Cells"], {"accept_multiple": "true"}, graded="on")
    home, cells = claims_in(lms, reply)[ITEMS]
    assert "lineItem" not in home
    assert cells["lineItem"]["scoreMaximum"] == 100
    assert "answered correctly at least once" in cells["text"]


def test_several_links_are_refused_where_the_lms_takes_one(choose):
    assert choose(["Practice: Cells", "Practice: Genes"]).status_code == 400


def test_cancelling_returns_with_no_link(lms, choose):
    assert claims_in(lms, choose(["Courselight"], cancel="yes"))[ITEMS] == []


def test_only_staff_may_add_links_and_only_with_a_fresh_ticket(lms, client, choose, clock):
    assert lms.launch(client, student() | lms.deep_linking()).status_code == 403
    assert choose(["Courselight"], ticket="made up").status_code == 400
    page = page_of(lms.launch(client, teacher() | lms.deep_linking()))
    clock.advance(hours=1)
    ticket = page.find("input", {"name": "ticket"})["value"]
    assert client.post("/lti/links", data={"ticket": ticket}).status_code == 401


def test_a_return_url_that_is_a_script_is_refused(lms, client):
    claims = teacher() | lms.deep_linking(deep_link_return_url="javascript:alert(1)")
    assert lms.launch(client, claims).status_code == 400


def test_a_copied_link_opens_the_copy_and_never_the_original(
    app, site, lms, client, course, choose
):
    [item] = claims_in(lms, choose(["Practice: Genes"]))[ITEMS]
    in_copy = {"course": "copy", "context_id_history": "older,c1,truncated", **item["custom"]}
    before = lms.launch(app.test_client(), student(**in_copy))
    assert "Course copy" in text_of(before)
    assert "Genes" not in text_of(before)

    assert "Copy from Course c1" in text_of(lms.launch(client, teacher(**in_copy)))
    [copy] = rows(site, Course, context_id="copy")
    copied = client.post(
        f"/courses/{copy.id}/settings/copy/{course.id}",
        data=form_in(client, copy),
        follow_redirects=True,
    )
    assert "5 questions" in text_of(copied)
    after = lms.launch(app.test_client(), student(**in_copy))
    assert "Genes" in page_of(after).h1.text
    assert after.request.path.startswith(f"/courses/{copy.id}/")

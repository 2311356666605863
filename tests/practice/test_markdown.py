import pytest
from bs4 import BeautifulSoup

from courselight.practice.markdown import render, render_phrase


def test_emphasis_code_and_tables_are_rendered():
    page = BeautifulSoup(render("**a** `b`\n\n|x|\n|-|\n|1|"), "html.parser")
    assert [page.strong.text, page.code.text, page.td.text] == ["a", "b", "1"]


def test_links_open_outside_the_frame():
    link = BeautifulSoup(render("[notes](https://example.org)"), "html.parser").a
    assert link["target"] == "_blank"
    assert "noopener" in link["rel"]


@pytest.mark.parametrize("show", [render, render_phrase])
@pytest.mark.parametrize(
    "text", ["List<String>", "<script>alert(1)</script>", "[a](javascript:alert(1))", "a < b & c"]
)
def test_html_and_script_links_stay_text(show, text):
    page = BeautifulSoup(show(text), "html.parser")
    assert page.text.strip() == text
    assert {tag.name for tag in page.find_all()} <= {"p"}


@pytest.mark.parametrize("text", ["> 5", "- 3", "1984.", "# of cells", "*", "---"])
def test_a_short_option_keeps_its_leading_sign(text):
    assert render_phrase(text).unescape() == text

import pytest
from bs4 import BeautifulSoup

from courselight.practice.markdown import (
    from_html,
    from_markdown,
    render,
    render_phrase,
    to_line,
    to_plain,
)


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


def soup(source):
    return BeautifulSoup(render(source), "html.parser")


@pytest.mark.parametrize(
    ("source", "display"),
    [
        ("a $x_1 * y_2$ b", None),
        (r"a \(x_1 * y_2\) b", None),
        ("a $$x_1 * y_2$$ b", None),
        ("$$\nx_1\n- y_2\n$$", "block"),
        (r"\[x_1 * y_2\]", "block"),
        (from_html(r"<p>a <b>b</b> \(x_1 &lt; y_2\)</p>"), None),
        (from_html("<p>a</p><p>$$x_1 * y_2$$</p>"), "block"),
    ],
)
def test_latex_becomes_mathml(source, display):
    formula = soup(source).math
    assert (len(formula.find_all("msub")), formula.get("display")) == (2, display)


@pytest.mark.parametrize("source", ["$5 or $6", r"`\(x\)`", from_html(r"<code>\(x\)</code>")])
def test_prices_and_code_are_no_formulas(source):
    assert soup(source).math is None


def test_a_formula_needs_no_inline_style_and_a_faulty_one_is_shown_as_typed():
    aligned = render(r"$$\begin{aligned}a&=\color{red}b\end{aligned}$$")
    assert " style=" not in aligned
    assert "math-right" in aligned
    assert 'mathcolor="#FF0000"' in aligned
    assert soup(r"$\nosuch{<b>}$").code.text == r"\nosuch{<b>}"


def test_imported_html_keeps_its_meaning_and_loses_the_rest():
    html = '<p style="x" onclick="x" id="stage" class="alert">H<sub>2</sub>O *a*<script>x</script>'
    html += '<input name="choice"><a href="/admin">b</a></p><math><mi>x</mi></math>'
    page = soup(from_html(html))
    assert [tag.name for tag in page.find_all()] == ["p", "sub", "a", "math", "mi"]
    assert (page.p.attrs, page.a.get("href"), page.p.text) == ({}, None, "H2O *a*b")


def test_html_that_is_only_words_is_stored_as_words():
    assert from_html("<p>Salt &amp; water</p>") == "Salt & water"
    assert from_html("<p> </p>") == ""


def test_markdown_with_html_in_it_keeps_both():
    page = soup(from_markdown('**a** <span lang="fr">b</span> $$x_1$$'))
    assert (page.strong.text, page.span["lang"], page.msub.text) == ("a", "fr", "x1")


def test_only_the_courses_own_images_are_loaded():
    name = "ab" * 32
    assert soup(f'![A "cell"](image:{name})').img.attrs == {
        "src": f"/images/{name}",
        "alt": 'A "cell"',
    }
    elsewhere = soup("![A cell](https://example.org/a.png)")
    assert (elsewhere.img, elsewhere.a["href"]) == (None, "https://example.org/a.png")


def test_plain_words_keep_a_formula_as_latex():
    assert to_plain(r"**Half** is $\frac{1}{2}$") == r"Half is \frac{1}{2}"


@pytest.mark.parametrize(
    ("source", "line"),
    [
        (r"**Solve** $\frac{x^2+1}{2a} \le -3$", "Solve (x²+1)/(2a) ≤ \N{MINUS SIGN}3"),
        (r"\(\frac{\mu}{\sqrt{n}}\) or $$\sqrt[3]{x+1}$$", "μ/(√n) or ³√(x + 1)"),
        (r"$\sum_{i=1}^n y_i^{2k}$, $\frac{a}{b}^2$", "∑ᵢ₌₁ⁿyᵢ^(2k), (a/b)²"),
        (r"$\bar{x} < \sin 90^\circ$", "x\u0304 < sin 90°"),
        (r"$\binom{n}{k} \begin{pmatrix}1&2\\3&4\end{pmatrix}$", "(n; k)(1 2; 3 4)"),
        ("H<sub>2</sub>O at 10<sup>5</sup> Pa", "H₂O at 10⁵ Pa"),
        ("<html><math><mfrac> <mn>1</mn> <mn>2</mn> </mfrac></math></html>", "1/2"),
        (r"$5 or $6, `\(x^2\)`, $\ce{H2O}$", r"$5 or $6, \(x^2\), \ce{H2O}"),
        (f"<html><math>{'<mrow>' * 1500}<mi>x</mi></html>", "x"),
    ],
    ids=len,
)
def test_a_line_shows_formulas_in_plain_characters(source, line):
    assert to_line(source) == line


@pytest.mark.parametrize(
    "latex", ["{" * 20_000 + "}" * 20_000, r"\sqrt" * 9000 + " x", r"\def\a{{\a}}\a"], ids=len
)
def test_a_formula_nested_too_deeply_is_shown_as_typed(latex):
    assert soup(f"${latex}$").code.text == latex


def test_emphasis_that_is_never_closed_does_not_multiply():
    html = "".join(f"<p><b id={number}>a</p>" for number in range(1000))
    assert len(from_html(html)) < 2 * len(html)


def test_a_link_that_is_defined_once_is_not_multiplied():
    source = f"[a]: https://example.org/{'b' * 1000}\n\n" + "[a] " * 1000
    assert len(render(source)) < 2 * len(source)

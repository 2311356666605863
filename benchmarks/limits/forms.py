"""The sizes of requests, and what is typed into forms."""

from io import BytesIO

from PIL import Image

from benchmarks.limits.cases import MB, Case, shown
from tests.support.practising import fill_unshuffled

_FORM = "multipart/form-data; boundary=x"
_LONG = "x" * 400_000  # nearly the most that a field can have
_STATEMENT = {"answer": "true", "prompt": "So?"}


def body(url, size, who="instructor"):
    def send(campus, path):
        with path.open("r+b") as file:
            file.truncate(size)
            address = url if url.startswith("/") else f"{campus.home}/{url}"
            return shown(getattr(campus, who).post(address, input_stream=file, content_type=_FORM))

    return send


def posted(url, who="instructor", **form):
    def send(campus, path):
        address = f"{campus.home}/{url}".format(student=campus.enrolled.person_id)
        return shown(getattr(campus, who).post(address, data=form))

    return send


def saved(kind="true_false", **form):
    """And opened again, as a text is set only when it is shown."""

    def send(campus, path):
        fields = _STATEMENT | {"new_topic": "Cells", "key": "k", "draft": "on", "do": "save"} | form
        if content := path.read_bytes():
            fields["text_file"] = (BytesIO(content), "image")
        url = f"{campus.home}/questions/new/{kind}"
        return shown(campus.instructor.post(url, data=fields, follow_redirects=True))

    return send


def tried(answer, accepted="a"):
    form = {"prompt": "So?", "answers-0-text": accepted, "check": "1", "text": answer}
    return posted("questions/preview/short_answer", **form)


def rows(name, field, count, text="{}"):
    return {f"{name}-{place}-{field}": text.format(place) for place in range(count)}


def image(side, kind="PNG", **options):
    return lambda path: Image.new("RGB", (side, side)).save(path, kind, **options)


def asked(query):
    def send(campus, path):
        fill_unshuffled(campus.site, campus.course, 1)
        return shown(campus.student.get(f"{campus.home}/practice/ask", query_string={"q": query}))

    return send


def sign_in_often(campus, path):
    client, wrong = campus.app.test_client(), {"username": "ada", "password": "not this one"}
    return " ".join(str(client.post("/admin/sign-in", data=wrong).status_code) for _ in range(100))


def longest(pattern, start=""):
    return saved(prompt=(start + pattern * 50_000)[:50_000])


_TOO_LARGE = "HTTP 413"
_LINKS = rows("materials", "url", 5000, "https://example.org/{}")

PAST = [
    Case("Request: 1 MB", body("settings/", MB + 1), _TOO_LARGE),
    Case("Request: launch", body("/lti/launch", 2048 * MB), _TOO_LARGE),
    Case("Request: Live Event, 512 KB", body("/canvas/events/1", MB // 2 + 1), _TOO_LARGE),
    Case("Request: editor, 32 MB", body("questions/new/gaps", 32 * MB + 1), _TOO_LARGE),
    Case("Request: scores", body("habits/scores", 2048 * MB), _TOO_LARGE),
    Case("Request: question file", body("questions/files", 2048 * MB), _TOO_LARGE),
    Case("Request: activity file", body("data/uploads", 2048 * MB), _TOO_LARGE),
    Case("Request: bundle", body("/admin/past-terms/bundles", 514 * MB, "admin"), _TOO_LARGE),
    Case(
        "Request: catalogue",
        body("/admin/recommendations/1/bundles", 514 * MB, "admin"),
        _TOO_LARGE,
    ),
    Case("Text: 50,000 characters", saved(prompt="[" * 400_000), "50000 characters"),
    Case("Typed answer: 1,000 characters", tried(_LONG), "at most 1000 characters"),
    Case("Parts: 100", saved("sequencing", **rows("items", "text", 9999)), "at most 100"),
    Case("Gaps: 100", saved("gaps", prompt="[[=a]]" * 8000), "at most 100"),
    Case("Formula: 500 signs", saved(prompt="$$" + "{" * 49_000 + "$$"), "500 commands"),
    Case("Image: 8 MB", saved(), "at most 8 MB", image(2000, "BMP")),
    Case("Image: 25 million pixels", saved(), "25 million pixels", image(9000)),
    Case("Links to material: 20", saved(**_LINKS), "at most 20"),
    Case("Topic: 255 characters", saved(new_topic=_LONG), "at most 255"),
    Case("Search: 300 characters", asked("cell " * 10_000), "at most 300"),
    Case("Note: 2,000 characters", posted("students/{student}/notes", text=_LONG), "2,?000"),
    Case(
        "Message: 3,500 characters",
        posted("students/{student}/message", subject="Hello", text=_LONG),
        "3,?500",
    ),
    Case("Sign-in: 5 of 100 attempts", sign_in_often, "^(400 ){5}429( 429)*$"),
]

BELOW = [
    Case("Text: 50,000 of prose", longest("A *cell* divides.\n\n"), "Saved"),
    Case("Text: 50,000 of brackets", longest("!["), "Saved"),
    Case("Text: 50,000 of formulas", longest(r"$\frac12$ \( \[ "), "Saved"),
    Case("Text: 50,000 of nested HTML", longest("<div><b>", "<html>"), "Saved"),
    Case(
        "Text: 50,000 of one link", longest("[a] ", f"[a]: https://a/{'b' * 25_000}\n\n"), "Saved"
    ),
    Case("Typed answer: 1,000, with wildcards", tried("a" * 1000, "*a" * 499 + "b"), "HTTP 200"),
    Case("Gaps: 100", saved("gaps", prompt="[[=a|b]] " * 100), "Saved"),
    Case("Formula: 500 signs", saved(prompt="$$" + "{" * 500 + "}" * 500 + "$$"), "Saved"),
    Case("Image: 25 million pixels", saved(), "Saved", image(5000, "JPEG", comment="A note")),
]

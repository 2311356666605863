"""Questions whose right answers are known, and an image."""

from io import BytesIO

from PIL import Image, ImageDraw
from sqlalchemy import select

from courselight.practice.questions.choices import Option, SingleChoice
from courselight.practice.questions.content import read_content
from courselight.practice.questions.figures import Circle, Rectangle
from courselight.practice.questions.pictures import read_picture
from courselight.services.questions.saving import Entry, add_questions, save_questions
from courselight.store.tables.questions import Question, Topic


def make_question(name="Q", **fields):
    defaults = {
        "prompt": f"Prompt {name}",
        "options": [Option(text="Alpha", fraction=1), Option(text="Beta"), Option(text="Gamma")],
        "explanation": f"Because of {name}",
    }
    return SingleChoice(**defaults | fields)


def fill_topic(site, course, count, title="Cells"):
    """Alpha is always right. Prompts run from "Prompt Cells 1"."""
    contents = [make_question(f"{title} {number}") for number in range(1, count + 1)]
    return add_questions(site, course.id, title, contents)


def make_image(kind="PNG", size=(400, 240), **options):
    """A blue disc at 100,120 and an orange box from 240,80 to 340,160."""
    image = Image.new("RGB", size, "#f4f1e8")
    ImageDraw.Draw(image).circle((100, 120), 50, "#4a90cc")
    ImageDraw.Draw(image).rectangle((240, 80, 340, 160), "#e8933a")
    written = BytesIO()
    image.save(written, kind, **options)
    return written.getvalue()


PICTURE = read_picture(make_image())


def one_of_each():
    """By type. Whatever says "Secret" must not be seen before the answer."""
    answers = {
        "single_choice": {
            "prompt": r"What is $\sqrt{\frac{8}{2}}$?  $$\int_0^1 x^2\,dx = \frac13$$",
            "options": [
                {"text": "Two", "fraction": 1, "feedback": "Secret praise"},
                {"text": "Minus two", "fraction": 0.5},
                {"text": "Four", "fraction": -0.25, "feedback": "Secret: take the root"},
            ],
        },
        "multiple_choice": {
            "prompt": f"Which are in it?\n\n![Two shapes]({PICTURE.reference})",
            "options": [
                {"text": "A disc", "fraction": 0.5},
                {"text": "A box", "fraction": 0.5},
                {"text": "A star", "fraction": -0.5, "feedback": "Secret: look again"},
            ],
        },
        "true_false": {"prompt": "Ice sinks.", "answer": False, "true_feedback": "Secret: floats"},
        "short_answer": {
            "prompt": "Name the opposite of an open message.",
            "answers": [{"text": "Secret code"}, {"text": "*code*", "fraction": 0.5}],
        },
        "numeric": {
            "prompt": "How far does a stone fall in a second?",
            "answers": [
                {"value": 4.905, "tolerance": 0.05},
                {"low": 9, "high": 10, "fraction": 0.2},
            ],
            "units": [{"name": "m"}, {"name": "cm", "multiplier": 100}],
            "unit_penalty": 0.1,
        },
        "gaps": {
            "prompt": "Plants take in [[1]] and make [[2]], with [[3]] carbons. They need [[4]]",
            "gaps": [
                {"kind": "choice", "options": [{"text": "CO2", "fraction": 1}, {"text": "N2"}]},
                {"kind": "text", "weight": 2, "answers": [{"text": "glucose"}, {"text": "Secret"}]},
                {"kind": "number", "answers": [{"value": 6, "feedback": "Secret: a hexose"}]},
                {
                    "kind": "choices",
                    "options": [{"text": "light", "fraction": 1}, {"text": "sand", "fraction": -1}],
                },
            ],
        },
        "matching": {
            "prompt": "Match each part to its job.",
            "pairs": [
                {"left": "Ribosome", "right": "Makes protein", "feedback": "Secret: translation"},
                {"left": "Lysosome", "right": "Digests waste"},
            ],
            "distractors": [{"text": "Captures light"}],
        },
        "sequencing": {
            "prompt": "Put the phases of mitosis in order.",
            "items": ["Prophase", "Metaphase", "Anaphase", "Telophase"],
        },
        "image_areas": {
            "prompt": "Mark the shapes.",
            "figure": PICTURE.figure("Two shapes"),
            "areas": [
                {"label": "Disc", "shapes": [Circle(x=100, y=120, radius=50)]},
                {"label": "Box", "shapes": [Rectangle(x=240, y=80, width=100, height=80)]},
            ],
            "distractors": ["Star"],
        },
    }
    return {
        kind: read_content({"type": kind, "explanation": "Secret explanation", **fields})
        for kind, fields in answers.items()
    }


def fill_with_each_type(site, course, title="Mixed"):
    entries = [Entry(title, content, key=kind) for kind, content in one_of_each().items()]
    saved = save_questions(site, course.id, entries, [PICTURE])
    return {entry.key: one.id for entry, one in zip(entries, saved, strict=True)}


def revise_question(site, course_id, question_id, content):
    filed = select(Question.key, Topic.title).join(Topic).where(Question.id == question_id)
    with site.database.read() as session:
        key, topic = session.execute(filed).one()
    save_questions(site, course_id, [Entry(topic, content, key=key)])

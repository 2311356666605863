"""Questions whose right option can be told from its text."""

from courselight.practice.questions.choices import Option, SingleChoice
from courselight.services.questions.saving import add_questions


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

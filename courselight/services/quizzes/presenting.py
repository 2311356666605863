"""A question as a page may see it, before and after it is marked."""

from collections.abc import Sequence
from dataclasses import dataclass

from courselight.practice.questions.base import Fields
from courselight.practice.questions.details import Material
from courselight.services.questions.materials import study_links
from courselight.services.quizzes.attempts import Item
from courselight.services.site import Site


@dataclass(frozen=True)
class Posed:
    """Holds nothing that tells the answer, so no template can leak it."""

    position: int
    topic_title: str
    type: str
    prompt: str
    controls: object
    fields: Fields
    stamp: int
    answered: bool
    advice: str


@dataclass(frozen=True)
class Reviewed:
    position: int
    topic_title: str
    type: str
    prompt: str
    review: object
    explanation: str
    materials: Sequence[Material]
    answered: bool
    score: float


def posed(item: Item) -> Posed:
    row, content = item.row, item.showing.content
    return Posed(
        position=row.position,
        topic_title=item.topic_title,
        type=content.type,
        prompt=content.prompt,
        controls=item.showing.ask(),
        fields=row.fields,
        stamp=row.stamp,
        answered=bool(row.response),
        advice=item.showing.read_draft(row.fields)[1] if row.fields else "",
    )


def reviewed(site: Site, course_id: int, item: Item) -> Reviewed:
    row, content = item.row, item.showing.content
    return Reviewed(
        position=row.position,
        topic_title=item.topic_title,
        type=content.type,
        prompt=content.prompt,
        review=item.showing.review(row.response),
        explanation=content.explanation,
        materials=study_links(site, course_id, item.materials),
        answered=bool(row.response),
        score=row.score or 0,
    )

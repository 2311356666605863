"""The bank to choose a quiz's questions from, topic by topic."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.practice.quizzes.plan import MOST_QUESTIONS
from courselight.services.access import Permission, Viewer
from courselight.services.questions.bank import TopicListing, in_bank, list_topics
from courselight.store.tables.questions import Question, Topic

MOST_LISTED = 500
_MOST_TICKS = 10 * MOST_QUESTIONS  # a form with too many comes back to be corrected


@dataclass(frozen=True)
class Pick:
    key: str
    excerpt: str
    draft: bool
    exam_only: bool


@dataclass(frozen=True)
class Shelf:
    topic: TopicListing
    questions: list[Pick]

    @property
    def is_whole(self) -> bool:
        return len(self.questions) >= self.topic.question_count


def shelves(
    session: Session, viewer: Viewer, picked: Collection[str], browsed_topic: str
) -> list[Shelf]:
    """Of a large bank, only the questions that are picked and those of one topic."""
    viewer.require(Permission.EDIT_QUESTIONS)
    topics = [topic for topic in list_topics(session, viewer.course.id) if topic.question_count]
    wanted = (
        select(Topic.key, Question.key, Question.excerpt, Question.draft, Question.exam_only)
        .join_from(Question, Topic)
        .where(in_bank(viewer.course.id))
        .order_by(Question.id)
    )
    if sum(topic.question_count for topic in topics) > MOST_LISTED:
        ticked = Question.key.in_(sorted(picked)[:_MOST_TICKS])
        wanted = wanted.where(ticked | (Topic.key == browsed_topic))
    found = defaultdict(list)
    for topic_key, key, excerpt, draft, exam_only in session.execute(wanted):
        found[topic_key].append(Pick(key, excerpt, draft, exam_only))
    return [Shelf(topic, found[topic.key]) for topic in topics]

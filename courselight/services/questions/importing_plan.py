"""What a file would change in a course's bank."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from sqlalchemy import select

from courselight.adapters.questions.moodle.xml_export import same_in_moodle
from courselight.adapters.questions.reading import FileQuestion
from courselight.practice.questions.content import read_content
from courselight.practice.questions.details import Details
from courselight.services.questions.importing_matches import Known, digest_of, match, new_keys
from courselight.services.questions.saving import Entry
from courselight.services.site import Site
from courselight.store.tables.questions import IS_CURRENT_VERSION, Question, QuestionVersion, Topic


class Effect(StrEnum):
    ADDS = "adds"
    UPDATES = "updates"
    UNDOES = "undoes"  # the file has an earlier version of what the bank has now
    NONE = "none"


@dataclass(frozen=True)
class Step:
    effect: Effect
    entry: Entry
    before: str = ""  # the start of the prompt that it replaces


def plan_import(site: Site, course_id: int, questions: Sequence[FileQuestion]) -> list[Step]:
    current = (
        select(Question.key, Question.removed_at, Question.excerpt, Topic.title)
        .add_columns(QuestionVersion.content)
        .join(Topic, Topic.id == Question.topic_id)
        .join(QuestionVersion, IS_CURRENT_VERSION)
        .where(Question.course_id == course_id)
        .order_by(Question.removed_at.is_not(None), Question.id)
    )
    earlier = (
        select(Question.key, QuestionVersion.content)
        .join(QuestionVersion, QuestionVersion.question_id == Question.id)
        .where(Question.course_id == course_id, QuestionVersion.number < Question.version)
    )
    with site.database.read() as session:
        rows = {row.key: row for row in session.execute(current)}
        past = {(key, digest_of(content)) for key, content in session.execute(earlier)}
    file = [Known.in_file(question) for question in questions]
    matched = match(file, [Known.in_bank(key, row.content) for key, row in rows.items()])
    keys = new_keys((one for one in file if one not in matched), set(rows))
    steps = []
    for question, one in zip(questions, file, strict=True):
        known = matched.get(one)
        key = known.key if known else keys[one]
        entry = Entry(question.topic, question.content, question.details, key)
        if known is None or rows[key].removed_at:
            steps.append(Step(Effect.ADDS, entry))
        else:
            steps.append(_revision(entry, one, known, rows[key], (key, one.digest) in past))
    return steps


def _revision(entry: Entry, one: Known, known: Known, row: Any, is_earlier: bool) -> Step:
    """Its topic, its name and whether it is a draft stay as staff have them here."""
    if one.digest == known.digest or (
        one.key == known.key and same_in_moodle(entry.content, read_content(known.content))
    ):
        return Step(Effect.NONE, entry)
    effect = Effect.UNDOES if is_earlier else Effect.UPDATES
    return Step(effect, replace(entry, topic=row.title, details=Details()), row.excerpt)

"""What a file would change in a course's bank."""

from dataclasses import dataclass, replace
from enum import StrEnum

from sqlalchemy import select

from courselight.adapters.questions.moodle.xml_export import is_export_of
from courselight.adapters.questions.question_file import QuestionFile
from courselight.practice.questions.content import read_content
from courselight.practice.questions.details import Details
from courselight.services.questions.importing.matches import Known, digest_of, match, new_keys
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


def plan_import(site: Site, course_id: int, upload: QuestionFile) -> list[Step]:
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
    file = [Known.in_file(question) for question in upload.questions]
    matched = match(file, [Known.in_bank(key, row.content) for key, row in rows.items()])
    keys = new_keys((one for one in file if one not in matched), set(rows))
    steps = []
    for question, one in zip(upload.questions, file, strict=True):
        known = matched.get(one)
        key = known.key if known else keys[one]
        entry = Entry(question.topic, question.content, question.details, key)
        if known is None or rows[key].removed_at:
            steps.append(Step(Effect.ADDS, entry))
        elif one.digest == known.digest or (
            one.key == key
            and is_export_of(entry.content, read_content(known.content), upload.pictures.get)
        ):
            steps.append(Step(Effect.NONE, entry))
        else:
            # Its topic, its name and whether it is a draft stay as staff have them here.
            entry = replace(entry, topic=rows[key].title, details=Details())
            effect = Effect.UNDOES if (key, one.digest) in past else Effect.UPDATES
            steps.append(Step(effect, entry, rows[key].excerpt))
    return steps

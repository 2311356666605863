"""The tour's questions, and all that students do with them."""

from datetime import timedelta
from random import Random

from sqlalchemy import select

from courselight.practice.questions.choices import Option
from courselight.practice.questions.content import read_content
from courselight.practice.questions.details import Details, Material
from courselight.services.competition import taking_part
from courselight.services.practice.recording import GivenAnswer, record_answers
from courselight.services.questions.saving import Entry, save_questions
from courselight.services.quizzes.papers import hand_in, save_answer
from courselight.services.quizzes.starting import start_quiz
from courselight.services.quizzes.turns import check_answer
from courselight.store.tables.questions import Question, QuestionVersion, Topic
from tests.support.clients import page_of
from tests.support.factories import rows, viewer_of
from tests.support.questions import PICTURE, make_question, one_of_each
from tests.support.quizzes import RIGHT, WRONG
from tests.support.tour.submitting import answer_to, send

TYPES = list(one_of_each())
_CHOICES = [f"choice-{number}" for number in range(12)]
_EXAMS = {exam: [f"{exam}-{kind}" for kind in TYPES] for exam in ("marked", "running")}
_WORDED = {"explanation", "feedback", "true_feedback", "text", "left", "right", "label", "alt"}


def write_questions(site, course, say):
    """A topic with one of each type, two of single choices, and each type again for exams."""
    material = Material(title=say("Material"), url="https://library.example/reading")
    details = Details(name=say("Question name"), materials=(material,))
    entries = []
    for kind, content in one_of_each().items():
        fields = _worded(content.model_dump(mode="json"), say)
        fields["prompt"] = f"{say('Prompt')} {content.prompt}"
        entries.append(Entry(say("Topic 0"), read_content(fields), details, kind))
        sealed = read_content(fields | {"explanation": say("Exam explanation")})
        entries += [
            Entry(say("Topic 3"), sealed, Details(exam_only=True), f"{exam}-{kind}")
            for exam in _EXAMS
        ]
    options = [Option(text=say(f"Option {n}"), fraction=int(n == 0)) for n in range(3)]
    for number, key in enumerate(_CHOICES):
        worded = {"prompt": say(f"Prompt {number}"), "explanation": say("Explanation")}
        question = make_question(options=options, shuffle=False, **worded)
        entries.append(Entry(say(f"Topic {1 + number % 2}"), question, details, key))
    saved = save_questions(site, course.id, entries, [PICTURE])
    first = entries[-1]
    revised = first.content.model_copy(update={"explanation": say("Better explanation")})
    save_questions(site, course.id, [Entry(first.topic, revised, details, first.key)])
    ids = {entry.key: one.id for entry, one in zip(entries, saved, strict=True)}
    return [f"/courses/{course.id}/questions/{ids[key]}" for key in (*TYPES, first.key)]


def _worded(value, say, name=""):
    if isinstance(value, dict):
        return {name: _worded(inner, say, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_worded(inner, say, name) for inner in value]
    if isinstance(value, str) and value and name in {*_WORDED, "items", "distractors"}:
        return say(value.replace("Secret", "Note"))
    return value


def practise_for_weeks(site, course, students):
    random = Random(0)
    with site.database.write() as session:
        versions = select(QuestionVersion).join(Question).filter_by(course_id=course.id)
        bank = [
            (version.id, read_content(version.content))
            for version in session.scalars(versions.where(Question.key.in_(_CHOICES)))
        ][: len(_CHOICES)]
        for student in students:
            for days in (16, 9, 3):
                responses = [
                    (*one, {"option": random.choice([0, 0, 1])}) for one in random.sample(bank, 8)
                ]
                answers = [
                    GivenAnswer(id_, given, content.mark(given))
                    for id_, content, given in responses
                ]
                then = site.now() - timedelta(days)
                record_answers(
                    session, course.id, student.person_id, answers, counts=True, now=then
                )


def practise_each_type(site, course, client, say):
    """Answers one of each type and flags the first, then leaves a session open. Gives the pages."""
    topic = rows(site, Question, course_id=course.id, key=TYPES[0])[0].topic_id
    start = f"/courses/{course.id}/practice/sessions"
    session = send(client, start, topic=rows(site, Topic, id=topic)[0].key)
    steps = []
    while form := page_of(client.get(session)).select_one(
        f"form[action^='{session}/']:not([action$=ratings])"
    ):
        steps.append(send(client, form["action"], **answer_to(form, say("Answer")).to_dict(False)))
    send(client, f"{steps[0]}/flag", reason="other", note=say("Flag"))
    return [*steps, session, send(client, start, aim="extra")]


def set_quizzes(site, course, teacher, say):
    """Gives their keys. The results of the marked exam are out."""
    closes_at = f"{site.now() + timedelta(days=3):%Y-%m-%dT%H:%M}"
    at_once = {"score_release": "at_once", "answer_release": "at_once"}
    plans = {
        "exercise": ("exercise", {"question_keys": TYPES + _CHOICES[:2]}),
        "marked": ("exam", {"question_keys": _EXAMS["marked"], "closes_at": closes_at, **at_once}),
        "running": (
            "exam",
            {"question_keys": _EXAMS["running"], "closes_at": closes_at, "minutes": 600},
        ),
    }
    return {
        name: send(
            teacher,
            f"/courses/{course.id}/quizzes/new/{mode}",
            title=say(f"Quiz {number}"),
            instructions=say("Instructions"),
            published="on",
            **plan,
        ).split("/")[-2]
        for number, (name, (mode, plan)) in enumerate(plans.items())
    }


def take_quizzes(site, course, client, keys, say):
    """One attempt of each mode, finished or under way. Gives the pages."""
    quizzes = f"/courses/{course.id}/quizzes"
    marked, running = (
        send(client, f"{quizzes}/{keys[name]}/start") for name in ("marked", "running")
    )
    sheets = [f"{one}?at={place + 1}" for one in (marked, running) for place in range(len(TYPES))]
    for sheet in sheets:
        form = page_of(client.get(sheet)).select_one("form#sheet")
        send(client, form["action"], **answer_to(form, say("Exam answer")).to_dict(False))
    send(client, f"{marked}/hand-in")
    send(client, f"{quizzes}/competition/join")
    topics = [topic.key for topic in rows(site, Topic, course_id=course.id)]
    drills = [
        send(client, f"{quizzes}/{keys['exercise']}/start"),
        send(client, f"{quizzes}/competition/rounds"),
    ]
    for attempt in drills:
        form = page_of(client.get(attempt)).select_one(f"form[action='{attempt}/1']")
        send(client, form["action"], **answer_to(form, say("Answer")).to_dict(False))
    finished = send(client, f"{quizzes}/self-test", topics=topics, length=20)
    send(client, f"{finished}/hand-in")
    self_test = send(client, f"{quizzes}/self-test", topics=topics, length=3)
    return [
        marked,
        *sheets[len(TYPES) :],
        f"{running}?at={len(TYPES) + 1}",
        finished,
        self_test,
        *drills,
        f"{drills[0]}/1",
    ]


def classmates_take_quizzes(site, students, keys):
    for number, student in enumerate(students):
        viewer, response = viewer_of(site, student), RIGHT if number % 3 else WRONG
        exam = start_quiz(site, viewer, keys["marked"])
        save_answer(site, viewer, exam, 1, response)
        hand_in(site, viewer, exam)
        check_answer(site, viewer, start_quiz(site, viewer, keys["exercise"]), 1, response)
        taking_part.join(site, viewer)

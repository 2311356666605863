"""Holding what the students and the LMS saw against what is stored."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import func, select

from courselight.practice.questions.content import read_content
from courselight.services.site import Site
from courselight.store.tables.courses import Person
from courselight.store.tables.outbox import Delivery, OutgoingMessage
from courselight.store.tables.practice import Answer, Memory, PracticeSession
from courselight.store.tables.questions import QuestionVersion
from drills.campus import Campus
from drills.students import OPTIONS, QUESTIONS, Class, Given
from tests.support.factories import rows
from tests.support.jobs import queue_job
from tests.support.servers import wait_until


@dataclass(frozen=True)
class Promise:
    text: str
    kept: bool
    evidence: str


def comes_true(condition: Callable[[], object], seconds: float) -> bool:
    with suppress(TimeoutError):
        return bool(wait_until(condition, seconds))
    return False


def promises_to(group: Class) -> list[Promise]:
    """For a class that has stopped practising."""
    campus, site = group.campus, group.campus.site
    earned = earned_grades(group.acknowledged)
    queue_job(site, "refresh_grades")  # as the scheduler does every ten minutes
    comes_true(lambda: campus.gradebook(group.course) == earned and not unsettled(campus), 60)
    return [
        answers_once(site, group.acknowledged),
        grades_right(earned, campus.gradebook(group.course)),
        messages_once(site, campus.posted, campus.inbox()),
        Promise("No student had to give up", not group.gave_up, "; ".join(set(group.gave_up))),
    ]


def answers_once(site: Site, acknowledged: Iterable[Given]) -> Promise:
    logged = (
        select(Person.subject, Answer, QuestionVersion.content)
        .join_from(Answer, PracticeSession)
        .join(Person)
        .join(QuestionVersion, QuestionVersion.id == Answer.version_id)
    )
    with site.database.read() as session:
        stored = Counter(_given(*row) for row in session.execute(logged))
        remembered = session.scalar(select(func.sum(Memory.rights + Memory.wrongs))) or 0
    sent = Counter(acknowledged)
    lost, extra = (sent - stored).total(), (stored - sent).total()
    return Promise(
        "Every acknowledged answer is stored once",
        bool(sent) and sent == stored and remembered == sent.total(),
        f"{sent.total()} answers, {lost} lost, {extra} extra, {remembered} in the memory model",
    )


def earned_grades(acknowledged: Iterable[Given]) -> dict[str, float]:
    """From the students' own notes, without a look at the database."""
    mastered = defaultdict(set)
    for given in acknowledged:
        if given.option == OPTIONS[0]:
            mastered[given.subject].add(given.prompt)
    return {subject: round(100 * len(own) / QUESTIONS, 2) for subject, own in mastered.items()}


def grades_right(earned: Mapping[object, float], gradebook: Mapping[object, float]) -> Promise:
    wrong = sum(earned.get(one) != gradebook.get(one) for one in {*earned, *gradebook})
    evidence = f"{len(earned)} grades, {wrong} missing or wrong"
    return Promise("Every grade arrives with its final value", bool(earned) and not wrong, evidence)


def messages_once(site: Site, posted: Collection[str], inbox: Counter[str]) -> Promise:
    """One that did not arrive must be marked, so that its author is told."""
    doubted = {one.key for one in rows(site, OutgoingMessage, delivery=Delivery.UNCERTAIN)}
    twice = sum(times > 1 for times in inbox.values())
    missing = set(posted) - set(inbox)
    return Promise(
        "No message goes twice or vanishes",
        bool(inbox) and not twice and missing <= doubted,
        f"{len(inbox)} of {len(posted)} arrived, {twice} twice, {len(doubted)} marked uncertain",
    )


def only_clear_refusals(refusals: Counter[tuple[int, str]]) -> Promise:
    said = "; ".join(
        f"{times} x {status} {text.partition('.')[0]}" for (status, text), times in refusals.items()
    )
    clear = all(status == 503 for status, _ in refusals)
    return Promise("Every refusal is a 503 with its cause", clear, said or "none")


def unsettled(campus: Campus) -> bool:
    on_the_way = (Delivery.WAITING, Delivery.SENDING)
    return any(rows(campus.site, OutgoingMessage, delivery=state) for state in on_the_way)


def _given(subject: str, answer: Answer, stored_content: dict) -> Given:
    content = read_content(stored_content)
    option = content.options[answer.response["option"]].text
    return Given(subject, answer.session_id, answer.position, content.prompt, option)

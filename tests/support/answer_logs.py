"""Answers put straight into the log."""

from datetime import timedelta

from sqlalchemy import insert, select

from courselight.practice.planning import Aim
from courselight.services.practice.rebuilding import rebuild_memories
from courselight.store.tables.practice import Answer, PracticeSession
from courselight.store.tables.questions import IS_CURRENT_VERSION, Question, QuestionVersion


def log_sessions(site, sessions, *, seconds=30, counts=True):
    """Each is a membership, its start, and the option chosen by question id. Option 0 is right."""
    with site.database.write() as session:
        current = select(Question.id, QuestionVersion.id).join(QuestionVersion, IS_CURRENT_VERSION)
        versions, answers = dict(session.execute(current).all()), []
        for member, start, chosen in sessions:
            whose = {"course_id": member.course_id, "person_id": member.person_id}
            session_id = session.connection().scalar(
                insert(PracticeSession).returning(PracticeSession.id),
                {**whose, "aim": Aim.DUE, "length": len(chosen), "seed": 0, "started_at": start},
            )
            answers += [
                {
                    "session_id": session_id,
                    "position": position,
                    "version_id": versions[question],
                    "response": {"option": option},
                    "score": float(option == 0),
                    "counts": counts,
                    "answered_at": start + timedelta(seconds=seconds * position),
                }
                for position, (question, option) in enumerate(chosen.items(), start=1)
            ]
        session.connection().execute(insert(Answer), answers)
    for course_id in {member.course_id for member, *_ in sessions}:
        rebuild_memories(site, course_id)


def practised(site, members, chosen, *, days_ago=1, **options):
    start = site.now() - timedelta(days=days_ago)
    log_sessions(site, [(member, start, chosen) for member in members], **options)

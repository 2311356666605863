"""The answers that figures may be made of."""

from typing import Any

from sqlalchemy import ColumnElement, Select, select

from courselight.store.tables.courses import Membership
from courselight.store.tables.practice import Answer, PracticeSession


def counted_answers(members: ColumnElement[bool], *columns: Any) -> Select[*tuple[Any, ...]]:
    """Columns of the answers that count, which these memberships gave in their own course."""
    own = (Membership.course_id == PracticeSession.course_id) & (
        Membership.person_id == PracticeSession.person_id
    )
    return (
        select(*columns)
        .select_from(Answer)
        .join(PracticeSession, PracticeSession.id == Answer.session_id)
        .join(Membership, own)
        .where(members, Answer.counts)
    )

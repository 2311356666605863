"""The groups of the fairness audit, kept apart from `load_records` so that no model sees them."""

from collections.abc import Collection

import polars as pl
from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.store.frames import fetch
from courselight.store.tables.history import AuditGroup

_COLUMNS = pl.Schema(dict.fromkeys(("course", "learner", "attribute", "value"), pl.String()))


def load_audit_groups(session: Session, course_ids: Collection[int]) -> pl.DataFrame:
    """A bundle's `groups` table, under the ids that `load_records` uses."""
    key = (AuditGroup.course_id, AuditGroup.person_id, AuditGroup.attribute, AuditGroup.value)
    query = select(*key).where(AuditGroup.course_id.in_(course_ids)).order_by(*key)
    return fetch(session, query, _COLUMNS)

"""Who has opted out of analysis, and who and what has been erased."""

from datetime import datetime

from sqlalchemy import and_, select
from sqlalchemy.orm import Mapped, mapped_column

from courselight.store.tables.base import Base, owned_by
from courselight.store.tables.courses import Membership


class OptOut(Base):
    """Holds in all of the person's courses, later ones too."""

    __tablename__ = "opt_outs"

    person_id: Mapped[int] = mapped_column(owned_by("people.id"), primary_key=True)
    chosen_at: Mapped[datetime]


HAS_OPTED_OUT = Membership.person_id.in_(select(OptOut.person_id).correlate(None))
# The memberships that analyses, statistics and models may read.
IS_ANALYSED = and_(Membership.is_student, ~HAS_OPTED_OUT)


class Erasure(Base):
    """Of one person or one course. Its number is the receipt, and names neither."""

    __tablename__ = "erasures"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    platform_id: Mapped[int] = mapped_column(owned_by("platforms.id"), index=True)
    erased_at: Mapped[datetime]


class ErasedId(Base):
    """Lets an id be recognised, but without the site's secret not even guessed."""

    __tablename__ = "erased_ids"

    digest: Mapped[str] = mapped_column(primary_key=True)
    erasure_id: Mapped[int] = mapped_column(owned_by("erasures.id"), primary_key=True, index=True)

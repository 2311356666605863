"""What the processes of one installation tell each other about themselves."""

from datetime import datetime

from sqlalchemy import BigInteger
from sqlalchemy.orm import Mapped, mapped_column

from courselight.store.tables.base import Base


class SecretMark(Base):
    """Shows which secret this database belongs to, without giving it away. There is one row."""

    __tablename__ = "secret_marks"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    mark: Mapped[str]


class Pulse(Base):
    """When any process of one part last showed that it is alive."""

    __tablename__ = "pulses"

    part: Mapped[str] = mapped_column(primary_key=True)
    seen_at: Mapped[datetime]


class RequestCount(Base):
    """Running totals over all web processes."""

    __tablename__ = "request_counts"

    endpoint: Mapped[str] = mapped_column(primary_key=True)  # the view's name, never the address
    status: Mapped[int] = mapped_column(primary_key=True)
    bucket: Mapped[int] = mapped_column(primary_key=True)  # how many limits of duration it passed
    requests: Mapped[int] = mapped_column(BigInteger)
    microseconds: Mapped[int] = mapped_column(BigInteger)

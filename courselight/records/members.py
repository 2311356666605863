"""A person as one roster describes them."""

from dataclasses import dataclass
from datetime import datetime

from courselight.roles import Role


@dataclass(frozen=True, kw_only=True)
class Member:
    """At least one of the two ids is known. None means that this source does not say."""

    subject: str | None = None  # as LTI names them
    lms_id: str | None = None  # as the LMS's API and logs name them
    name: str | None = None
    email: str | None = None
    role: Role | None = None
    active: bool | None = True  # being listed says so, unless the source also lists the suspended
    test_user: bool | None = None
    groups: list[str] | None = None
    limited_to_groups: bool | None = None
    enrolled_at: datetime | None = None
    left_at: datetime | None = None
    last_access_at: datetime | None = None
    outcome: str | None = None  # pass, fail or withdrawn

"""A course as the LMS's catalogue lists it, whether or not it uses Courselight."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, kw_only=True)
class CatalogueCourse:
    """None means that the LMS does not say."""

    lms_id: str
    title: str
    context_id: str | None = None  # as LTI names it
    series: str | None = None  # shared by the runs of one course
    category: str | None = None
    description: str | None = None  # plain text
    instructor: str | None = None
    starts_at: datetime | None = None
    ends_at: datetime | None = None
    timezone: str | None = None
    visible: bool | None = None
    open: bool | None = None  # for students to enrol in
    url: str | None = None

"""What a source can give."""

from enum import StrEnum


class Stream(StrEnum):
    """In the order of a sync."""

    ROSTER = "roster"
    ITEMS = "items"
    ASSESSMENTS = "assessments"
    SUBMISSIONS = "submissions"
    EVENTS = "events"

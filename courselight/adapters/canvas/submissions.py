"""Attempts and marks, with the moment from which the student could see each."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from typing import Any

import polars as pl

from courselight.adapters.canvas.coursework import Coursework
from courselight.adapters.canvas.replies import Assignment, Attempt, Submission
from courselight.adapters.interface import COLUMNS, Cursor, Page
from courselight.records.streams import Stream

_OVERLAP = timedelta(minutes=15)
_READ_WHOLE_EVERY = timedelta(days=1)
_ASSIGNMENTS_AT_ONCE = 10


def submission_pages(work: Coursework, cursor: Cursor | None, now: datetime) -> Iterator[Page]:
    """Canvas can list what was submitted or graded lately, but not what was posted or hidden.
    So an assignment is read whole while that may be happening, and daily in any case."""
    since = cursor["since"] if cursor else now.isoformat()
    read = {
        key: was for key, was in (cursor["read"] if cursor else {}).items() if key in work.graded
    }
    due = [one for one in work.graded.values() if _is_due(one, read.get(one.id), now)]
    for start in range(0, len(due), _ASSIGNMENTS_AT_ONCE):
        batch = due[start : start + _ASSIGNMENTS_AT_ONCE]
        yield from _pages(work, {"assignment_ids[]": [one.id for one in batch]})
        read = read | {one.id: [_version(one), now.isoformat()] for one in batch}
        yield Page(cursor={"since": since, "read": read})
    if len(due) < len(work.graded):
        lately = (datetime.fromisoformat(since) - _OVERLAP).isoformat(timespec="seconds")
        yield from _pages(work, {"submitted_since": lately})
        yield from _pages(work, {"graded_since": lately})
    yield Page(cursor={"since": now.isoformat(), "read": read}, gap=work.course.gap)


def _is_due(assignment: Assignment, last: list[str] | None, now: datetime) -> bool:
    if last is None or (assignment.muted and assignment.graded_submissions_exist is not False):
        return True
    version, read_at = last
    aged = now - datetime.fromisoformat(read_at) >= _READ_WHOLE_EVERY
    return aged or version != _version(assignment)


def _version(assignment: Assignment) -> str:
    return f"{assignment.updated_at} {assignment.points_possible} {assignment.muted}"


def _pages(work: Coursework, query: Mapping[str, Any]) -> Iterator[Page]:
    for submissions in work.submissions({"include[]": "submission_history", **query}):
        rows = [
            row
            for one in filter(work.is_input, submissions)
            for row in _rows(work.graded[one.assignment_id], one)
        ]
        yield Page(pl.DataFrame(rows, COLUMNS[Stream.SUBMISSIONS]))


def _rows(assignment: Assignment, submission: Submission) -> Iterator[dict[str, Any]]:
    key = {"assessment": assignment.id, "learner": submission.user_id}
    attempts: dict[datetime | None, Attempt] = {
        one.submitted_at: one for one in submission.submission_history if one.submitted_at
    }
    attempts[submission.submitted_at or _done_elsewhere(assignment, submission)] = submission
    for submitted_at, attempt in attempts.items():
        score = None if submission.excused else _percent(assignment, attempt)
        inferred = attempt.submitted_at is None
        graded_at = attempt.graded_at if score is not None else None
        # An excuse, or a mark without points, has no score and yet is posted like any other.
        posted_at = submission.posted_at if score is not None or inferred else None
        yield key | {
            "submitted_at": submitted_at,
            "graded_at": graded_at,
            "released_at": posted_at and max(posted_at, graded_at or posted_at),
            "score": score,
            "inferred": inferred,
        }


def _done_elsewhere(assignment: Assignment, submission: Submission) -> datetime | None:
    """Work marked on paper, or excused, was never handed in and yet is not missing."""
    if not (submission.excused or ((submission.score or 0) > 0 and not submission.missing)):
        return None
    return min(filter(None, [assignment.due_at, submission.graded_at]), default=None)


def _percent(assignment: Assignment, attempt: Attempt) -> float | None:
    if attempt.score is None or not assignment.points_possible:
        return None
    return min(100, max(0, 100 * attempt.score / assignment.points_possible))

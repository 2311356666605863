"""One course of a bundle, as a source."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import polars as pl

from courselight.adapters.bundle.files import table_file
from courselight.adapters.bundle.tables import Bundle
from courselight.adapters.interface import (
    Adapter,
    CourseDetails,
    Cursor,
    NotOfferedError,
    Page,
    Roster,
)
from courselight.errors import InputError
from courselight.i18n import _
from courselight.records.members import Member
from courselight.records.periods import BEGINNING, Period
from courselight.roles import Role


class BundleAdapter(Adapter):
    """A table is read again, whole, whenever a file that it depends on has changed."""

    def __init__(self, folder: Path, course: str) -> None:
        self._folder = folder
        self._course = course
        self._bundle = Bundle(folder, course)
        listed = self._bundle.table("courses")
        if listed.is_empty():
            raise InputError(
                _('The bundle in %(folder)s has no course "%(course)s".')
                % {"folder": folder, "course": course}
            )
        self._details = listed.row(0, named=True)

    def details(self) -> CourseDetails:
        return CourseDetails(
            starts_at=self._details["start"],
            ends_at=self._details["end"],
            timezone=self._details["timezone"],
            series=self._details["series"],
        )

    def roster(self) -> Roster:
        enrolments = self._bundle.table("enrolments").drop("course").rename({"learner": "lms_id"})
        return Roster([Member(role=Role.STUDENT, **row) for row in enrolments.to_dicts()])

    def items(self, cursor: Cursor | None, window: Period) -> Iterator[Page]:
        return self._if_changed("items", cursor)

    def assessments(self, cursor: Cursor | None, window: Period) -> Iterator[Page]:
        return self._if_changed("assessments", cursor)

    def submissions(self, cursor: Cursor | None, window: Period) -> Iterator[Page]:
        return self._if_changed("submissions", cursor)

    def events(self, cursor: Cursor | None, window: Period) -> Iterator[Page]:
        version = self._version("events")
        if cursor and cursor["version"] == version:
            yield Page(covers=Period(BEGINNING, datetime.fromisoformat(cursor["last"])))
            return
        rows, dropped = self._rows("events")
        if rows.is_empty():
            raise NotOfferedError(_("The bundle has no events for this course."))
        # A bundle does not say when it was made, so it is trusted only up to its last event.
        last = rows.select(pl.max("time")).item()
        cursor = {"version": version, "last": last.isoformat()}
        yield Page(rows, cursor, covers=Period(BEGINNING, last), whole=True, dropped=dropped)

    def _if_changed(self, name: str, cursor: Cursor | None) -> Iterator[Page]:
        current = {"version": self._version(name)}
        if cursor != current:
            rows, dropped = self._rows(name)
            yield Page(rows, current, whole=True, dropped=dropped)

    def _rows(self, name: str) -> tuple[pl.DataFrame, dict[str, int]]:
        every = self._bundle.table(name)
        kept = self._bundle.of_students(name) if "learner" in every else every
        strangers = every.height - kept.height
        return kept.drop("course"), {_("not enrolled"): strangers} if strangers else {}

    def _version(self, name: str) -> list[list[int]]:
        if table_file(self._folder, name) is None:
            raise NotOfferedError(_("The bundle has no %s table.") % name)
        also = ["assessments"] * (name == "submissions")  # whose removal takes attempts with it
        files = (table_file(self._folder, one) for one in (name, "courses", "enrolments", *also))
        return [[file.stat().st_mtime_ns, file.stat().st_size] for file in files if file]

"""From an uploaded activity file to stored clicks. Loads Polars, so only workers import it."""

from collections.abc import Mapping
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from courselight.adapters.activity_files import ActivityFile, ReadingOptions, read_activity_file
from courselight.adapters.activity_upload import Choice, QuestionError
from courselight.adapters.interface import Page
from courselight.clock import timezone_names
from courselight.errors import InputError
from courselight.i18n import _
from courselight.records.streams import Stream
from courselight.roles import Role
from courselight.services.jobs.attempts import report_progress
from courselight.services.site import Site
from courselight.services.sources import ensure_source
from courselight.services.sync.pages import receive
from courselight.services.sync.portions import in_portions
from courselight.services.uploads.reading import Asking, read_upload
from courselight.services.uploads.time_shift import shift_from_stored
from courselight.store.tables.activity import Item
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.uploads import Upload
from courselight.text import cleaned


def read_activity_upload(site: Site, course_id: int, upload_id: int) -> None:
    read_upload(site, upload_id, partial(_read, site, course_id))


def _read(site: Site, course_id: int, upload: Upload, path: Path) -> dict[str, Any] | Asking:
    report_progress(0.1, _("Reading the file"))
    with site.database.read() as session:
        course = session.get_one(Course, course_id)
        options = _options(session, course, upload.options)
    try:
        file = read_activity_file(path, upload.name, options)
        _check_time_zone(site, course, upload, file)
    except QuestionError as doubt:
        return Asking(doubt.question.model_dump())
    if file.events.is_empty():
        reasons = "; ".join(f"{_(reason)}: {count}" for reason, count in file.dropped.items())
        raise InputError(
            _("%(file)s holds no click that can be used. Rows left out: %(reasons)s.")
            % {"file": upload.name, "reasons": reasons}
        )
    _store(site, course_id, file)
    times = file.events["time"].sort()
    return {
        "kind": file.kind,
        "rows": file.rows,
        "kept": file.events.height,
        "people": file.events["learner"].n_unique(),
        "first": times[0].isoformat(),
        "last": times[-1].isoformat(),
        "dropped": dict(file.dropped),
        "gap": file.gap,
    }


def _options(session: Session, course: Course, given: Mapping[str, str]) -> ReadingOptions:
    listed = session.execute(
        select(Person.lms_id, Person.name, Membership.last_access_at)
        .join_from(Membership, Person)
        .where(Membership.course_id == course.id, Membership.role != Role.UNKNOWN)
    ).all()
    unique_titles = (
        select(Item.title, func.min(Item.item))
        .where(Item.course_id == course.id, Item.title.is_not(None))
        .group_by(Item.title)
        .having(func.count() == 1)
    )
    return ReadingOptions(
        starts_at=course.starts_at,
        ends_at=course.ends_at,
        timezone=given["timezone"],
        roster={lms_id: name or "" for lms_id, name, _visit in listed},
        last_visits={lms_id: visit for lms_id, _name, visit in listed if visit},
        items={title or "": item for title, item in session.execute(unique_titles)},
        lms_course_id=course.lms_id,
        own_links=course.own_links,
        answers=given,
    )


def _check_time_zone(site: Site, course: Course, upload: Upload, file: ActivityFile) -> None:
    with site.database.read() as session:
        shift = shift_from_stored(session, course, file)
    if shift is None:
        return
    text = _(
        "Read as %(zone)s time, %(file)s has the same clicks as an earlier upload, "
        "but %(hours)g h apart, so they would count twice. Choose its real time zone. If the "
        "earlier upload was the wrong one, remove the uploaded data below first."
    )
    hours, zone = abs(shift) / timedelta(hours=1), upload.options["timezone"]
    raise QuestionError(
        text % {"file": upload.name, "zone": zone, "hours": hours},
        Choice(
            key="timezone",
            label=_("Time zone of the file"),
            options={name: name for name in timezone_names()},
            suggested=zone,
        ),
    )


def _store(site: Site, course_id: int, file: ActivityFile) -> None:
    def storing(share: float) -> None:
        report_progress(0.5 + share / 2, _("Storing the clicks"))

    storing(0)
    with site.database.write() as session:
        source = ensure_source(session, course_id, file.kind)
    if file.items.height:
        receive(site, source, Stream.ITEMS, [Page(file.items)], analyse=False)
    receive(site, source, Stream.EVENTS, in_portions(file.page, storing))
    _name_strangers(site, course_id, file.people)


def _name_strangers(site: Site, course_id: int, names: Mapping[str, str]) -> None:
    """So that an instructor can tell who is meant by someone on no class list."""
    strangers = select(Person).join(Membership).filter_by(course_id=course_id, role=Role.UNKNOWN)
    with site.database.write() as session:
        for person in session.scalars(strangers.where(Person.name.is_(None))):
            person.name = cleaned(names.get(person.lms_id, "")) or None

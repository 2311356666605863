"""Connecting a course to the routes by which its data arrives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, ValidationError
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from courselight.errors import InputError
from courselight.i18n import _
from courselight.services import source_kinds
from courselight.services.courses.locking import lock_course
from courselight.services.jobs.queue import enqueue
from courselight.services.site import Site
from courselight.store.tables.activity import Feed, Source
from courselight.store.tables.courses import Course

if TYPE_CHECKING:
    from courselight.adapters.interface import Adapter


class SourceSettings(BaseModel):
    """What a kind of source needs to know. Stored in the clear, so never a token or password."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


@dataclass(frozen=True, kw_only=True)
class SourceKind:
    """Pages load every kind, so `open` imports its adapter, and with it Polars, when called."""

    label: str  # marked with `N_`
    settings: type[SourceSettings] = SourceSettings
    # None for a source that is not asked but sends, through `services.sync.pages.receive`.
    open: Callable[[Site, Course, Source], "Adapter"] | None = None
    # Whether a sync connects a course by itself, as when an admin has given access to a whole site.
    applies: Callable[[Session, Course], bool] = lambda session, course: False


@cache
def known_kinds() -> dict[str, SourceKind]:
    return {
        module.name: import_module(f"{source_kinds.__name__}.{module.name}").kind
        for module in iter_modules(source_kinds.__path__)
    }


def source_label(kind: str) -> str:
    return _(known_kinds()[kind].label) if kind in known_kinds() else kind


def connect_source(site: Site, course_id: int, kind: str, settings: Mapping[str, Any]) -> Source:
    """Add the course's source of this kind, or change it, and queue a sync.

    Its data stays. New settings have everything read again.
    """
    checked = _checked(kind, settings)
    with site.database.write() as session:
        lock_course(session, course_id)
        source = find_source(session, course_id, kind)
        if source is None:
            source = Source(course_id=course_id, kind=kind, settings=checked)
            session.add(source)
        elif source.settings != checked:
            source.settings = checked
            start_over(session, source)
        source.error = None
        enqueue(site, session, "sync_course", course_id=course_id)
    return source


def disconnect_source(site: Site, course_id: int, kind: str) -> None:
    """Remove a source with all that it gave, except the people."""
    from courselight.store.activity.events import remove_events  # loads Polars

    with site.database.write() as session:
        course = lock_course(session, course_id)
        if source := find_source(session, course_id, kind):
            remove_events(session, course, source.id)
            session.delete(source)
            enqueue(site, session, "sync_course", course_id=course_id)


def find_source(session: Session, course_id: int, kind: str) -> Source | None:
    return session.scalar(select(Source).filter_by(course_id=course_id, kind=kind))


def ensure_source(session: Session, course_id: int, kind: str) -> Source:
    """The course's source of a kind that needs no settings, added if it is new."""
    lock_course(session, course_id)
    source = find_source(session, course_id, kind)
    if source is None:
        source = Source(course_id=course_id, kind=kind, settings={})
        session.add(source)
        session.flush()
    return source


def start_over(session: Session, source: Source) -> None:
    """Have the next sync read the source from its beginning."""
    source.revision += 1
    session.execute(update(Feed).filter_by(source_id=source.id).values(cursor=None))


def _checked(kind: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    if kind not in known_kinds():
        raise InputError(_('There is no kind of source called "%s".') % kind)
    try:
        return known_kinds()[kind].settings.model_validate(settings).model_dump(mode="json")
    except ValidationError as invalid:
        fault = invalid.errors()[0]
        where = ", ".join([source_label(kind), *map(str, fault["loc"])])
        raise InputError(f"{where}: {fault['msg']}") from None

"""All that is held about a person or a course, as a zip file of spreadsheets with a guide."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from mimetypes import guess_extension

from sqlalchemy import select

from courselight.i18n import _
from courselight.services.privacy import looks
from courselight.services.privacy.archive import Archive
from courselight.services.privacy.holdings import (
    Holding,
    Row,
    holdings_of_course,
    holdings_of_person,
)
from courselight.services.privacy.inventory import KIND_OF_TABLE, KINDS, Kind
from courselight.services.privacy.labels import labeller
from courselight.services.privacy.retention_wording import retention_in_words
from courselight.services.privacy.subjects import get_course, get_person, own_records
from courselight.services.site import Site
from courselight.store.tables.images import Image
from courselight.store.tables.looks import Act

Reader = Callable[[Holding, Site], Iterable[Row]]


def export_person(site: Site, person_id: int, admin: str | None) -> Iterator[bytes]:
    """From all their courses, with nothing held back. `admin` is None outside the console."""
    with site.database.write() as session:
        records = own_records(session, get_person(session, person_id))
        looks.record_act(site, session, Act.PERSON_EXPORTED, admin, person_id=person_id)
    about = _(
        "All that is held about one person, in every course. It includes unreleased marks, answers "
        "to open exams and staff's notes, which may mention others. Read it before passing it on."
    )

    def chunks() -> Iterator[bytes]:
        with Archive(site) as archive:
            yield from add_holdings(site, archive, holdings_of_person(records))
            entries = {
                entry.id: entry
                for one in records
                for entry in (*looks.looks_at(site, one.id), *looks.looks_by(site, one.id))
            }
            yield from add_looks(archive, entries.values())
            yield from finish(site, archive, about)

    return chunks()


def export_course(site: Site, course_id: int, admin: str | None) -> Iterator[bytes]:
    with site.database.write() as session:
        get_course(session, course_id)
        looks.record_act(site, session, Act.COURSE_EXPORTED, admin, course_id=course_id)
    return course_zip(site, course_id)


def course_zip(site: Site, course_id: int) -> Iterator[bytes]:
    """Whoever hands it out logs that."""
    from courselight.services.privacy.course_bundle import add_bundle  # loads Polars

    with site.database.read() as session:
        course = get_course(session, course_id)
    about = _(
        "All that is held about one course. It names students, even where practice is anonymous to "
        "staff. The folder “bundle” holds the students who may be analysed, in the form that "
        "“courselight analyse” and the import of past terms read."
    )
    with Archive(site) as archive:
        yield from add_holdings(site, archive, holdings_of_course(course))
        yield from _add_images(site, archive, course_id)
        yield from add_bundle(site, archive, course)
        yield from finish(site, archive, about, course_id)


def add_holdings(
    site: Site,
    archive: Archive,
    holdings: Sequence[Holding],
    read: Reader = Holding.rows,
) -> Iterator[bytes]:
    labelled = labeller(site)
    for holding in holdings:
        rows = map(labelled, read(holding, site))
        yield from archive.add_table(_file_name(holding.kind, holding.table.name), rows)


def add_looks(archive: Archive, entries: Iterable[looks.Entry]) -> Iterator[bytes]:
    columns = ("at", "who", "role", "what", "course")
    rows = ({column: getattr(entry, column) for column in columns} for entry in entries)
    return archive.add_table(_file_name(KIND_OF_TABLE["looks"], "looks"), rows)


def finish(
    site: Site,
    archive: Archive,
    about: str,
    course_id: int | None = None,
    notes: Mapping[str, str] | None = None,
) -> Iterator[bytes]:
    """Add the guide. `notes`, marked with `N_`, are by kind."""
    kept, notes = retention_in_words(site, course_id), notes or {}
    reading = _(
        "Times are in UTC. An apostrophe before a value keeps a spreadsheet from changing it. "
        "Passwords, keys, the text of messages and files that wait to be read are never exported."
    )
    parts = [_("Exported from Courselight on %s") % site.now().date(), about, reading]
    for kind in KINDS:
        files = [one for one in map(partial(_file_name, kind), kind.tables) if one in archive.names]
        if files or kind.key in notes:
            lines = [
                _(kind.title).upper(),
                _(kind.holds),
                _("Why: %s") % _(kind.purpose),
                _("From: %s") % _(kind.source),
                _("How long: %s") % kept[kind.keeping],
                *([_(notes[kind.key])] if kind.key in notes else []),
                *files,
            ]
            parts.append("\n".join(lines))
    archive.add("README.txt", "\n\n".join(parts).encode() + b"\n")
    return archive.finished()


def _add_images(site: Site, archive: Archive, course_id: int) -> Iterator[bytes]:
    with site.database.read() as session:
        names = session.scalars(select(Image.name).filter_by(course_id=course_id)).all()
    for name in names:
        with site.database.read() as session:
            if image := session.get(Image, (course_id, name)):
                archive.add(f"images/{name}{guess_extension(image.media_type) or ''}", image.data)
        yield from archive.written()


def _file_name(kind: Kind, table: str) -> str:
    """Never a bare table name, which an import would take for part of the bundle."""
    return f"records/{kind.key}.{table}.csv"

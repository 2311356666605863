"""What is held about the viewer in this course, and beside their courses, for them to read.

Other courses have their own page, because an LMS may let a teacher open one course as a student.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from courselight.errors import NotFoundError
from courselight.i18n import _
from courselight.services.access import Viewer
from courselight.services.privacy import exports, looks
from courselight.services.privacy.archive import Archive
from courselight.services.privacy.disclosure import HELD_BACK, Disclosure
from courselight.services.privacy.holdings import Holding, Row, holdings_of_person
from courselight.services.privacy.inventory import Kind
from courselight.services.privacy.labels import labeller
from courselight.services.privacy.retention_wording import retention_in_words
from courselight.services.privacy.subjects import get_person
from courselight.services.site import Site
from courselight.store.tables.courses import Person
from courselight.store.tables.privacy import OptOut

ROWS_SHOWN = 50
_LOOKS_SHOWN = 20


@dataclass(frozen=True)
class Sample:
    table: str
    total: int
    rows: list[Row]  # the last ones, last first

    @property
    def columns(self) -> list[str]:
        """Without our own numbering, and what is empty or the same throughout the page."""
        ours = {"id", "course", "person", "stamp"}
        filled = [one for one in self.rows[0] if any(row[one] is not None for row in self.rows)]
        return [
            one for one in filled if one == "lms_id" or not (one in ours or one.endswith("_id"))
        ]


@dataclass(frozen=True)
class OwnKind:
    kind: Kind
    kept: str
    held_back: str | None  # marked with `N_`
    samples: list[Sample]

    @property
    def total(self) -> int:
        return sum(sample.total for sample in self.samples)


@dataclass(frozen=True)
class OwnData:
    person: Person
    opted_out_at: datetime | None
    kinds: list[OwnKind]
    looks: list[looks.Entry]


def own_data(site: Site, viewer: Viewer) -> OwnData:
    with site.database.read() as session:
        person, choice = (
            get_person(session, viewer.person_id),
            session.get(OptOut, viewer.person_id),
        )
    latest = looks.looks_at(site, viewer.person_id, viewer.course.id, _LOOKS_SHOWN)
    kinds = _kinds(site, viewer, _holdings(site, viewer), shown=0)
    return OwnData(person, choice.chosen_at if choice else None, kinds, latest)


def own_kind(site: Site, viewer: Viewer, key: str) -> OwnKind:
    holdings = [one for one in _holdings(site, viewer) if one.kind.key == key]
    if not holdings:
        raise NotFoundError(_("There is no such kind of data."))
    return _kinds(site, viewer, holdings, ROWS_SHOWN)[0]


def own_export(site: Site, viewer: Viewer) -> Iterator[bytes]:
    course, disclosure = viewer.course, _disclosure(site, viewer)
    about = _(
        "What is held about you in %s, and beside your courses. For what is left out, or for all "
        "your courses at once, ask your institution's Courselight admin or privacy officer."
    )
    with Archive(site) as archive:
        yield from exports.add_holdings(site, archive, _holdings(site, viewer), disclosure.rows)
        yield from exports.add_looks(archive, looks.looks_at(site, viewer.person_id, course.id))
        yield from exports.finish(site, archive, about % course.title, course.id, HELD_BACK)


def _holdings(site: Site, viewer: Viewer) -> list[Holding]:
    with site.database.read() as session:
        return holdings_of_person([get_person(session, viewer.person_id)], viewer.course.id)


def _disclosure(site: Site, viewer: Viewer) -> Disclosure:
    with site.database.read() as session:
        return Disclosure(site, session, viewer)


def _kinds(site: Site, viewer: Viewer, holdings: list[Holding], shown: int) -> list[OwnKind]:
    kept, disclosure = retention_in_words(site, viewer.course.id), _disclosure(site, viewer)
    kinds = {
        kind: OwnKind(kind, kept[kind.keeping], HELD_BACK.get(kind.key), [])
        for kind in (holding.kind for holding in holdings)
    }
    labelled = labeller(site)
    for holding in holdings:
        if rows := list(disclosure.rows(holding, site)):
            last = [labelled(row) for row in rows[::-1][:shown]]
            kinds[holding.kind].samples.append(Sample(holding.table.name, len(rows), last))
    return list(kinds.values())

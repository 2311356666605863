"""A student's own suggestions, from stored results. No mark or outcome enters them."""

import json
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import ColumnElement, select, union
from sqlalchemy.orm import Session, aliased

from courselight.analytics.courses.reasons import Reason, describe
from courselight.analytics.courses.variety import SHOWN, interests_in, varied
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.recommendations.leads import Lead, Leads
from courselight.services.recommendations.listings import IS_THE_COURSE, address_of, on_offer
from courselight.services.recommendations.pathways import MOST_PINS
from courselight.services.recommendations.wishes import categories_on_offer
from courselight.services.site import Site
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.recommendations import (
    CourseCatalogue,
    CourseLink,
    ListedEnrolment,
    Listing,
    Ranking,
    Reaction,
    Relation,
    StatedInterest,
)

_POPULAR = 30  # courses that fill up a list


@dataclass(frozen=True)
class Card:
    listing: Listing
    address: str | None
    reason: str | None = None


@dataclass(frozen=True)
class NextCourses:
    catalogue: CourseCatalogue
    suggested: list[Card]
    saved: list[Card]
    dismissed: list[Card]
    categories: list[str]
    interests: set[str]


def next_courses(site: Site, viewer: Viewer) -> NextCourses | None:
    """None until the admin has set up a catalogue."""
    viewer.require(Permission.SEE_OWN_PROGRESS, Feature.RECOMMENDATIONS)
    with site.database.read() as session:
        catalogue = session.get(CourseCatalogue, viewer.course.deployment_id)
        if catalogue is None:
            return None
        offered = on_offer(catalogue, site.now())
        student = _Student(session, session.get_one(Person, viewer.person_id), offered)

        def cards(listings: list[Listing]) -> list[Card]:
            runs = student.runs_of([one.series for one in listings])
            return [Card(run, address_of(run, catalogue)) for run in runs.values()]

        return NextCourses(
            catalogue,
            [Card(run, address_of(run, catalogue), why) for run, why in student.suggestions()],
            cards(student.saved),
            cards(student.dismissed),
            categories_on_offer(session, offered),
            student.interests,
        )


class _Student:
    def __init__(self, session: Session, person: Person, offered: ColumnElement[bool]) -> None:
        self._session, self._person = session, person
        self._taken = {one.series: one for one in self._history()}
        self._open = offered & Listing.series.not_in(self._taken)
        reactions = session.execute(
            select(Listing, Reaction.saved).join(Reaction).where(Reaction.person_id == person.id)
        ).all()
        self.saved = [listing for listing, saved in reactions if saved]
        self.dismissed = [listing for listing, saved in reactions if not saved]
        self._unwanted = {listing.series for listing, _saved in reactions} | self._out_of_reach()
        stated = select(StatedInterest.category).filter_by(person_id=person.id)
        self.interests = set(session.scalars(stated))

    def runs_of(self, series: Collection[str]) -> dict[str, Listing]:
        """The best run on offer of each, in the order of their titles."""
        query = select(Listing).where(self._open, Listing.series.in_(series))
        runs = self._session.scalars(query.order_by(Listing.standing.desc(), Listing.id))
        best = {run.series: run for run in runs}
        return dict(sorted(best.items(), key=lambda item: item[1].title))

    def suggestions(self) -> list[tuple[Listing, str]]:
        pins, leads = self._pins(), self._leads()
        runs = self.runs_of({lead.series for lead in pins + leads} - self._unwanted)
        pinned = {lead.series: lead for lead in pins if lead.series in runs}
        first = list(pinned.values())[:MOST_PINS]
        rest = [lead for lead in leads if lead.series in runs and lead.series not in pinned]
        scattered = interests_in([one.category for one in self._taken.values()])
        order = varied(
            [runs[lead.series].category for lead in rest],
            self.interests if len(self.interests) > 1 else self.interests | scattered,
            SHOWN - len(first),
        )
        chosen = (first + [rest[place] for place in order])[:SHOWN]
        return [(runs[lead.series], self._in_words(lead, runs[lead.series])) for lead in chosen]

    def _history(self) -> list[Listing]:
        """Also the courses that Courselight has met them in since the catalogue was read."""
        listed = select(ListedEnrolment.listing_id).filter_by(learner=self._person.lms_id)
        met = (
            select(Listing.id)
            .join(Course, IS_THE_COURSE)
            .join(Membership, Membership.course_id == Course.id)
            .where(Membership.person_id == self._person.id)
            .correlate(None)
        )
        query = select(Listing).where(Listing.id.in_(union(listed, met))).order_by(Listing.id)
        own = self._person.deployment_id
        return [one for one in self._session.scalars(query) if one.deployment_id == own]

    def _out_of_reach(self) -> set[str]:
        needed = aliased(Listing)
        query = (
            select(Listing.series)
            .select_from(CourseLink)
            .join(Course, Course.id == CourseLink.course_id)
            .join(Listing, IS_THE_COURSE)
            .join(needed, needed.id == CourseLink.listing_id)
            .where(
                Course.deployment_id == self._person.deployment_id,
                CourseLink.relation == Relation.PREREQUISITE,
                needed.series.not_in(self._taken),
            )
        )
        return set(self._session.scalars(query))

    def _pins(self) -> list[Lead]:
        query = (
            select(Listing.series, Course.title)
            .select_from(CourseLink)
            .join(Listing, Listing.id == CourseLink.listing_id)
            .join(Course, Course.id == CourseLink.course_id)
            .join(Membership, Membership.course_id == Course.id)
            .where(Membership.person_id == self._person.id, CourseLink.relation == Relation.NEXT)
            .order_by(Course.id.desc(), Listing.title)
        )
        return [Lead(one, Reason.PINNED, title) for one, title in self._session.execute(query)]

    def _leads(self) -> list[Lead]:
        leads, ranked = Leads(), self._ranked()
        leads.add(ranked, 1)
        for taken in () if ranked else self._taken.values():
            leads.add((Lead(one, Reason(why), taken.title) for one, why in taken.related), 1)
        for saved in self.saved:
            leads.add((Lead(one, Reason.LIKE_SAVED, saved.title) for one, _ in saved.related), 0.7)
        for category in sorted(self.interests):
            popular = self._popular(Listing.category == category, count=SHOWN)
            leads.add((Lead(series, Reason.INTEREST) for series in popular), 1.1)
        popular = self._popular(count=_POPULAR)
        leads.add((Lead(one, Reason(why or Reason.AVAILABLE)) for one, why in popular.items()), 0.1)
        leads.discourage(one for listing in self.dismissed for one, _ in listing.related)
        return leads.best_first()

    def _ranked(self) -> list[Lead]:
        ranking = self._session.get(Ranking, (self._person.deployment_id, self._person.lms_id))
        if ranking is None:
            return []
        lists = json.loads(ranking.packed)
        rows = zip(lists["series"], lists["reason"], lists["source"], strict=True)
        return [
            Lead(series, Reason(reason), source and self._taken[source].title)
            for series, reason, source in rows
            if source is None or source in self._taken
        ]

    def _popular(self, *conditions: ColumnElement[bool], count: int) -> dict[str, str | None]:
        query = select(Listing.series, Listing.reason).where(
            self._open, Listing.series.not_in(self._unwanted), *conditions
        )
        rows = self._session.execute(query.order_by(Listing.standing, Listing.id).limit(count))
        return dict(rows.all())

    def _in_words(self, lead: Lead, run: Listing) -> str:
        """Runs of one course may be filed under different categories."""
        if lead.reason is Reason.CATEGORY:
            sources = (one for one in self._taken.values() if one.title == lead.source)
            holds = any(one.category and one.category == run.category for one in sources)
        else:
            holds = lead.reason is not Reason.INTEREST or run.category in self.interests
        return describe(lead.reason if holds else Reason.AVAILABLE, lead.source, run.category)

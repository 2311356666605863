"""An instructor's changes to the course's graph."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from courselight.analytics.knowledge.graph import Concept, ConceptClass, Graph, Link, Origin
from courselight.analytics.knowledge.structure import Change, Edits
from courselight.errors import InputError, NotFoundError
from courselight.i18n import _
from courselight.services.access import Permission, Viewer
from courselight.services.courses.locking import lock_course
from courselight.services.features import Feature
from courselight.services.jobs.queue import enqueue
from courselight.services.knowledge.graphs import load_graph, save_edits
from courselight.services.site import Site

LONGEST_TITLE = 255
_MOST_EDITS = 2000


def add_concept(site: Site, viewer: Viewer, title: str, concept_class: ConceptClass) -> str:
    """Returns its key."""
    key = f"{Origin.INSTRUCTOR}:{secrets.token_hex(8)}"
    with _editing(site, viewer) as (graph, edits):
        edits.concepts[key] = Change(_checked_title(graph, title), concept_class)
    return key


def change_concept(
    site: Site, viewer: Viewer, key: str, title: str, concept_class: ConceptClass
) -> None:
    with _editing(site, viewer) as (graph, edits):
        change = replace(edits.concepts.get(key, Change()), concept_class=concept_class)
        if title.split() != find_concept(graph, key).title.split():
            change = replace(change, title=_checked_title(graph, title))
        edits.concepts[key] = change


def show_concept(site: Site, viewer: Viewer, key: str, *, shown: bool) -> None:
    """A hidden concept keeps its edits, so that it can come back as it was."""
    with _editing(site, viewer) as (graph, edits):
        find_concept(graph, key)
        edits.concepts[key] = replace(edits.concepts.get(key, Change()), hidden=not shown)


def add_link(site: Site, viewer: Viewer, link: Link) -> None:
    with _editing(site, viewer) as (graph, edits):
        if not graph.can_join(link):
            raise InputError(_("These two cannot be linked. One may no longer be on the map."))
        if link.source == link.target:
            raise InputError(_("A concept cannot be linked to itself."))
        if cycle := graph.cycle(link):
            raise InputError(
                _("This link would lead round in a circle: %s. Remove one of those links first.")
                % " → ".join(map(graph.title, cycle))
            )
        edits.links[link] = True


def remove_link(site: Site, viewer: Viewer, link: Link) -> None:
    with _editing(site, viewer) as (graph, edits):
        if link in graph.links:
            edits.links[link] = False


def find_concept(graph: Graph, key: str) -> Concept:
    if key not in graph.all_concepts:
        raise NotFoundError(_("There is no such concept on this course's map."))
    return graph.all_concepts[key]


@contextmanager
def _editing(site: Site, viewer: Viewer) -> Iterator[tuple[Graph, Edits]]:
    """Edits take turns, so that two at once cannot close a cycle between them."""
    viewer.require(Permission.CONFIGURE, Feature.WARNINGS)
    with site.database.write() as session:
        course = lock_course(session, viewer.course.id)
        graph, edits = load_graph(session, course.id)
        before = len(edits.concepts) + len(edits.links)
        yield graph, edits
        if len(edits.concepts) + len(edits.links) > max(before, _MOST_EDITS):
            raise InputError(_("A map holds at most %d changes.") % _MOST_EDITS)
        save_edits(session, course.id, graph, edits)
        enqueue(site, session, "map_course", course_id=course.id)


def _checked_title(graph: Graph, typed: str) -> str:
    title = " ".join(typed.split())
    if not 0 < len(title) <= LONGEST_TITLE:
        raise InputError(_("A concept needs a name of at most %d characters.") % LONGEST_TITLE)
    if any(concept.title == title for concept in graph.concepts.values()):
        raise InputError(_("The map already has a concept called “%s”.") % title)
    return title

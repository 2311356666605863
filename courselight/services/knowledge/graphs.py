"""Reading a course's graph, and keeping its edits."""

from dataclasses import asdict

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from courselight.analytics.knowledge import structure
from courselight.analytics.knowledge.graph import ConceptClass, Content, Graph, Link, Relation
from courselight.analytics.knowledge.structure import Change, Edits
from courselight.services.courses.locking import lock_course
from courselight.services.knowledge.items import items_in_order, names_of
from courselight.services.questions.bank import list_topics
from courselight.store.tables.knowledge import ConceptEdit, LinkEdit


def load_graph(session: Session, course_id: int) -> tuple[Graph, Edits]:
    items = items_in_order(session, course_id)
    names = names_of(items)
    contents = [
        Content(item.item, item.title, names[item.item], item.section)
        for item in items
        if item.item in names
    ]
    topics = {topic.key: topic.title for topic in list_topics(session, course_id)}
    edits = structure.followed(_stored_edits(session, course_id), contents)
    return structure.build_graph(contents, topics, edits), edits


def save_edits(session: Session, course_id: int, graph: Graph, edits: Edits) -> None:
    """Replace them all. The caller has locked the course since it loaded them."""
    edits = structure.anchored(edits, list(graph.contents.values()))
    for table in (ConceptEdit, LinkEdit):
        session.execute(delete(table).filter_by(course_id=course_id))
    session.add_all(
        ConceptEdit(course_id=course_id, key=key, **asdict(change))
        for key, change in edits.concepts.items()
    )
    session.add_all(
        LinkEdit(course_id=course_id, present=present, **asdict(link))
        for link, present in edits.links.items()
    )
    session.flush()


def copy_map(session: Session, from_course_id: int, to_course_id: int) -> None:
    """Bring an instructor's edits into a copy of the course, whether or not it has been synced.
    Edits already made in the copy stay as they are."""
    lock_course(session, to_course_id)
    original, theirs = load_graph(session, from_course_id)
    graph, ours = load_graph(session, to_course_id)
    theirs = structure.portable(theirs, list(original.contents.values()))
    theirs = structure.followed(theirs, list(graph.contents.values()))
    both = Edits(theirs.concepts | ours.concepts, theirs.links | ours.links)
    save_edits(session, to_course_id, graph, both)


def _stored_edits(session: Session, course_id: int) -> Edits:
    concepts = select(ConceptEdit).filter_by(course_id=course_id).order_by(ConceptEdit.title)
    links = select(LinkEdit).filter_by(course_id=course_id)
    return Edits(
        {
            row.key: Change(
                row.title,
                ConceptClass(row.concept_class) if row.concept_class else None,
                row.hidden,
                row.items,
            )
            for row in session.scalars(concepts)
        },
        {
            Link(row.source, Relation(row.relation), row.target): row.present
            for row in session.scalars(links.order_by(LinkEdit.source, LinkEdit.target))
        },
    )

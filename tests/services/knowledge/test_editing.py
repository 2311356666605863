import pytest
from sqlalchemy import delete

from courselight.analytics.knowledge.graph import ConceptClass, Link, Relation
from courselight.errors import InputError, NotAllowedError, NotFoundError
from courselight.roles import Role
from courselight.services.knowledge import editing
from courselight.services.knowledge.graphs import copy_map, load_graph
from courselight.services.questions.saving import add_questions
from courselight.store.tables.activity import Item, Source
from tests.support.factories import enrol, make_course, stored, viewer_of

CELLS, GENES, TISSUES = "section:Cells", "section:Genes", "section:Tissues"
NEEDED_FOR = Relation.IS_PREREQUISITE_TO


class Taught:
    def __init__(self, site):
        self.site, self.course = site, make_course(site)
        self.source = stored(site, Source(course_id=self.course.id, kind="bundle", settings={}))
        self.teacher = viewer_of(site, enrol(site, self.course, Role.INSTRUCTOR))

    def sync(self, **sections):
        """Each section holds one item, of the id given."""
        place = {"course_id": self.course.id, "source_id": self.source.id}
        with self.site.database.write() as session:
            session.execute(delete(Item).filter_by(**place))
            session.add_all(
                Item(**place, item=item, title="Notes", section=section, position=position)
                for position, (section, item) in enumerate(sections.items())
            )

    def edit(self, change, *arguments, **options):
        return change(self.site, self.teacher, *arguments, **options)

    @property
    def graph(self):
        with self.site.database.read() as session:
            return load_graph(session, self.course.id)[0]

    @property
    def order(self):
        return {(link.source, link.target) for link in self.graph.links if link.relation.is_order}


@pytest.fixture
def taught(site):
    course = Taught(site)
    course.sync(Cells="1", Genes="2", Tissues="3")
    return course


def test_sections_items_and_topics_make_the_graph(site, taught):
    for title in ("The cell's genes", "Ethics"):
        add_questions(site, taught.course.id, title, [])
    graph = taught.graph

    assert {
        (graph.title(at.source), at.relation, graph.title(at.target)) for at in graph.links
    } == {
        *(("Notes", "contains", section) for section in ("Cells", "Genes", "Tissues")),
        ("Cells", "isPrerequisiteTo", "Genes"),
        ("Genes", "isPrerequisiteTo", "Tissues"),
        ("Genes", "isUpperTo", "The cell's genes"),
    }
    assert len(graph.concepts) == 5


def test_edits_survive_a_section_being_renamed_or_gone_for_a_while(taught):
    taught.edit(editing.change_concept, GENES, "Genes", ConceptClass.DIFFICULTY)
    taught.edit(editing.remove_link, Link(CELLS, NEEDED_FOR, GENES))
    taught.edit(editing.add_link, Link(CELLS, NEEDED_FOR, TISSUES))

    taught.sync(Cells="1")
    taught.edit(editing.add_concept, "Ethics", ConceptClass.CONTEXT)
    taught.sync(Cells="1", Heredity="2", Tissues="3")

    renamed = taught.graph.concepts["section:Heredity"]
    assert (renamed.title, renamed.concept_class) == ("Heredity", ConceptClass.DIFFICULTY)
    assert taught.order == {(CELLS, TISSUES), (renamed.key, TISSUES)}


def test_a_cycle_is_refused_and_named(taught):
    with pytest.raises(InputError, match="Tissues → Cells → Genes → Tissues"):
        taught.edit(editing.add_link, Link(TISSUES, NEEDED_FOR, CELLS))
    taught.edit(editing.add_link, Link(TISSUES, Relation.CONTAINS, CELLS))
    with pytest.raises(InputError, match="Cells → Tissues → Cells"):
        taught.edit(editing.add_link, Link(CELLS, Relation.IS_UPPER_TO, TISSUES))
    with pytest.raises(InputError, match="itself"):
        taught.edit(editing.add_link, Link(CELLS, NEEDED_FOR, CELLS))


def test_reordered_sections_give_way_to_the_instructors_link(taught):
    taught.edit(editing.add_link, Link(CELLS, NEEDED_FOR, TISSUES))
    taught.sync(Tissues="3", Cells="1", Genes="2")

    assert taught.order == {(CELLS, TISSUES), (CELLS, GENES)}


def test_a_hidden_section_is_bridged_and_can_come_back(taught):
    taught.edit(editing.show_concept, GENES, shown=False)
    assert taught.order == {(CELLS, TISSUES)}

    taught.edit(editing.show_concept, GENES, shown=True)
    assert taught.order == {(CELLS, GENES), (GENES, TISSUES)}


def test_a_copy_made_before_its_first_sync_gets_the_edits(site, taught):
    ethics = taught.edit(editing.add_concept, "Ethics", ConceptClass.CONTEXT)
    taught.edit(editing.add_link, Link("item:2", Relation.CONTAINS, ethics))
    taught.edit(editing.change_concept, CELLS, "The cell", ConceptClass.THEORETICAL_BASIS)
    copy = Taught(site)
    for _twice in range(2):
        with site.database.write() as session:
            copy_map(session, taught.course.id, copy.course.id)
    copy.sync(Cells="11", Genes="12", Tissues="13")

    assert copy.graph.concepts == taught.graph.concepts
    assert [content.item for content in copy.graph.contents_of(ethics)] == ["12"]


def test_bad_edits_are_refused(site, taught):
    for title in (" ", "x" * 256, " Cells "):
        with pytest.raises(InputError):
            taught.edit(editing.add_concept, title, ConceptClass.CONTEXT)
    with pytest.raises(InputError):
        taught.edit(editing.add_link, Link("item:1", NEEDED_FOR, GENES))
    with pytest.raises(NotFoundError):
        Taught(site).edit(editing.show_concept, CELLS, shown=False)
    assistant = viewer_of(site, enrol(site, taught.course, Role.ASSISTANT))
    with pytest.raises(NotAllowedError):
        editing.show_concept(site, assistant, CELLS, shown=False)

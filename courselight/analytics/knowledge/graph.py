"""Contents, concepts and the relations among them. A relation may never lead round in a circle."""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto


class ConceptClass(StrEnum):
    KEY_POINT = auto()
    DIFFICULTY = auto()
    THEORETICAL_BASIS = auto()
    APPLICATION_BACKGROUND = auto()
    CONTEXT = auto()
    RELATED_CONTENT = auto()


class Relation(StrEnum):
    CONTAINS = "contains"
    IS_UPPER_TO = "isUpperTo"
    IS_PREREQUISITE_TO = "isPrerequisiteTo"

    @property
    def is_order(self) -> bool:
        """The other two make one hierarchy between them."""
        return self is Relation.IS_PREREQUISITE_TO


class Origin(StrEnum):
    SECTION = auto()
    TOPIC = auto()
    INSTRUCTOR = auto()


@dataclass(frozen=True)
class Content:
    item: str
    title: str
    name: str  # see `matching`
    section: str | None

    @property
    def key(self) -> str:
        return f"item:{self.item}"


@dataclass(frozen=True)
class Concept:
    key: str
    title: str
    origin: Origin
    concept_class: ConceptClass = ConceptClass.KEY_POINT
    hidden: bool = False


@dataclass(frozen=True)
class Link:
    source: str  # a concept, or a content that contains the target
    relation: Relation
    target: str  # a concept


class Graph:
    def __init__(self, contents: Iterable[Content], concepts: Iterable[Concept]) -> None:
        self.contents = {content.key: content for content in contents}
        self.all_concepts = {concept.key: concept for concept in concepts}
        self.concepts = {key: one for key, one in self.all_concepts.items() if not one.hidden}
        self.links: list[Link] = []
        self._from: dict[str, list[Link]] = defaultdict(list)
        self._to: dict[str, list[Link]] = defaultdict(list)

    def title(self, key: str) -> str:
        return (self.contents.get(key) or self.all_concepts[key]).title

    def can_join(self, link: Link) -> bool:
        by_content = link.source in self.contents and link.relation is Relation.CONTAINS
        return link.target in self.concepts and (by_content or link.source in self.concepts)

    def add(self, link: Link) -> None:
        """Unless it is there already, has a loose end or would close a cycle."""
        if self.can_join(link) and link not in self._from[link.source] and not self.cycle(link):
            self.links.append(link)
            self._from[link.source].append(link)
            self._to[link.target].append(link)

    def cycle(self, link: Link) -> list[str]:
        """The shortest one that `link` would close, from its source round to it again, if any."""
        came_from = {link.target: link.source}
        waiting = deque([link.target])
        while waiting and link.source not in came_from:
            for step in self._from[waiting.popleft()]:
                if (
                    step.relation.is_order == link.relation.is_order
                    and step.target not in came_from
                ):
                    came_from[step.target] = step.source
                    waiting.append(step.target)
        if link.source not in came_from:
            return []
        cycle = [link.source, came_from[link.source]]
        while cycle[-1] != link.source:
            cycle.append(came_from[cycle[-1]])
        return cycle[::-1]

    def contents_of(self, concept: str) -> list[Content]:
        sources = (link.source for link in self._to[concept])
        return [self.contents[key] for key in sources if key in self.contents]

    def links_of(self, concept: str) -> list[Link]:
        """With other concepts, in either direction."""
        both = self._to[concept] + self._from[concept]
        return [link for link in both if link.source in self.concepts]

    def classes_by_name(self) -> dict[str, str]:
        """Each content's concept class. The instructor's links come first, and so decide."""
        return {
            content.name: self.concepts[self._from[key][0].target].concept_class.value
            for key, content in self.contents.items()
            if self._from[key]
        }

"""The graph that a course's sections, items and topics suggest, with the instructor's edits."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from courselight.analytics.knowledge.graph import (
    Concept,
    ConceptClass,
    Content,
    Graph,
    Link,
    Origin,
    Relation,
)


@dataclass(frozen=True)
class Change:
    """To one concept. None leaves what the structure says."""

    title: str | None = None
    concept_class: ConceptClass | None = None
    hidden: bool = False
    items: Sequence[str] = ()  # of a section, when it was last edited


@dataclass(frozen=True)
class Edits:
    concepts: dict[str, Change] = field(default_factory=dict)
    links: dict[Link, bool] = field(default_factory=dict)  # whether added, or else taken out

    def renamed(self, keys: Mapping[str, str]) -> "Edits":
        return Edits(
            {keys.get(key, key): change for key, change in self.concepts.items()},
            {
                Link(
                    keys.get(at.source, at.source), at.relation, keys.get(at.target, at.target)
                ): on
                for at, on in self.links.items()
            },
        )


def section_key(title: str) -> str:
    return f"{Origin.SECTION}:{title}"


def followed(edits: Edits, contents: Sequence[Content]) -> Edits:
    """Edits under today's keys. The LMS names a section by its title alone, so one that was
    renamed is known by its items; and a copied edit names its item until that has an id."""
    keys = {f"name:{content.name}": content.key for content in contents}
    section_of = {one.item: section_key(one.section) for one in contents if one.section}
    sections = set(section_of.values())
    for key, change in edits.concepts.items():
        homes = Counter(section_of[item] for item in change.items if item in section_of)
        for home, count in homes.most_common(1):
            is_free = home not in edits.concepts and home not in keys.values()
            if key not in sections and is_free and 2 * count > homes.total():
                keys[key] = home
    return edits.renamed(keys)


def anchored(edits: Edits, contents: Sequence[Content]) -> Edits:
    """With the present items of every section that an edit touches, for `followed`."""
    touched = {*edits.concepts, *(end for at in edits.links for end in (at.source, at.target))}
    items = defaultdict(list)
    for content in contents:
        if content.section and section_key(content.section) in touched:
            items[section_key(content.section)].append(content.item)
    anchors = {key: replace(edits.concepts.get(key, Change()), items=items[key]) for key in items}
    return Edits(edits.concepts | anchors, edits.links)


def portable(edits: Edits, contents: Sequence[Content]) -> Edits:
    """For a copy of the course, whose items have other ids."""
    concepts = {key: replace(change, items=()) for key, change in edits.concepts.items()}
    return Edits(concepts, edits.links).renamed({one.key: f"name:{one.name}" for one in contents})


def build_graph(contents: Sequence[Content], topics: Mapping[str, str], edits: Edits) -> Graph:
    """`topics` are titles by key. A suggestion that would close a cycle with edits gives way."""
    sections = dict.fromkeys(content.section for content in contents if content.section)
    found = [Concept(section_key(title), title, Origin.SECTION) for title in sections]
    found += [
        Concept(f"{Origin.TOPIC}:{key}", title, Origin.TOPIC) for key, title in topics.items()
    ]
    own = [
        Concept(key, "", Origin.INSTRUCTOR)
        for key in edits.concepts
        if key.startswith(f"{Origin.INSTRUCTOR}:")
    ]
    graph = Graph(contents, (_changed(one, edits.concepts.get(one.key)) for one in found + own))
    shown = [concept for concept in found if concept.key in graph.concepts]
    for link in [*edits.links, *_suggested(contents, shown)]:
        if edits.links.get(link, True):
            graph.add(link)
    return graph


def _changed(concept: Concept, change: Change | None) -> Concept:
    if change is None:
        return concept
    return replace(
        concept,
        title=change.title or concept.title,
        concept_class=change.concept_class or concept.concept_class,
        hidden=change.hidden,
    )


def _suggested(contents: Sequence[Content], concepts: Sequence[Concept]) -> Iterator[Link]:
    for content in contents:
        if content.section:
            yield Link(content.key, Relation.CONTAINS, section_key(content.section))
    sections = {one.key: _stems(one.title) for one in concepts if one.origin is Origin.SECTION}
    for earlier, later in pairwise(sections):
        yield Link(earlier, Relation.IS_PREREQUISITE_TO, later)
    for topic in concepts:
        if topic.origin is Origin.TOPIC and sections and (stems := _stems(topic.title)):
            best = max(sections, key=lambda key: (len(stems & sections[key]), -len(sections[key])))
            if 2 * len(stems & sections[best]) >= len(stems):
                yield Link(best, Relation.IS_UPPER_TO, topic.key)


def _stems(title: str) -> set[str]:
    """Beginnings of the longer words, so that "Samples" meets "Sampling" in most languages."""
    return {word[:5] for word in re.findall(r"[^\W\d]{4,}", title.casefold())}

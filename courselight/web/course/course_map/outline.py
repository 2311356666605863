"""Laying the graph out as rows, so that it grows downwards and fits any width."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from courselight.analytics.knowledge.graph import Concept, Graph, Link, Relation

_LANES = 3


@dataclass
class Row:
    concept: Concept
    nested: bool  # under the row above it that is not
    leads_in: bool = False  # the main line arrives here
    leads_on: bool = False  # the main line goes on below this row
    more_nested: bool = False
    # By lane: where a link that skips rows passes ("up", "down") and ends ("from", "to").
    lanes: dict[int, set[str]] = field(default_factory=lambda: defaultdict(set))
    in_words: list[Link] = field(
        default_factory=list
    )  # what neither the main line nor nesting shows


def outline(graph: Graph) -> list[Row]:
    links = [link for link in graph.links if link.source in graph.concepts]
    rows = _nested(graph, links)
    place = {row.concept.key: number for number, row in enumerate(rows)}
    unshown = dict.fromkeys(links)
    for earlier, later in pairwise(row.concept.key for row in rows if not row.nested):
        step = Link(earlier, Relation.IS_PREREQUISITE_TO, later)
        if step in unshown:
            del unshown[step]
            rows[place[later]].leads_in = True
            for row in rows[place[earlier] : place[later]]:
                row.leads_on = True
    for row, below in pairwise(rows):
        row.more_nested = below.nested
    tops = list(accumulate((0 if row.nested else number for number, row in enumerate(rows)), max))
    for link in unshown:
        if link.relation.is_order or tops[place[link.target]] != place[link.source]:
            rows[place[link.target]].in_words.append(link)
        if link.relation.is_order:
            _draw_beside(rows, place[link.source], place[link.target])
    return rows


def _nested(graph: Graph, links: list[Link]) -> list[Row]:
    """Each concept follows the first that is above it in the hierarchy."""
    parents = {link.target: link.source for link in reversed(links) if not link.relation.is_order}
    children = defaultdict(list)
    for key in reversed(graph.concepts):
        children[parents.get(key)].append(key)
    rows, waiting = [], children[None]
    while waiting:
        key = waiting.pop()
        rows.append(Row(graph.concepts[key], nested=key in parents))
        waiting += children[key]
    return rows


def _draw_beside(rows: list[Row], source: int, target: int) -> None:
    """In the first lane that is free. With none, the link is only told in words."""
    spanned = rows[min(source, target) : max(source, target) + 1]
    for lane in range(_LANES):
        if not any(lane in row.lanes for row in spanned):
            for upper, lower in pairwise(spanned):
                upper.lanes[lane].add("down")
                lower.lanes[lane].add("up")
            rows[source].lanes[lane].add("from")
            rows[target].lanes[lane].add("to")
            return

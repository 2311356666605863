"""Roles share most of their pages. One that is built just like another is audited only once."""

import os
from itertools import groupby
from typing import NamedTuple

from lxml import html


class Page(NamedTuple):
    route: str
    where: str
    html: str


def pages_of(stops):
    return [
        Page(stop.endpoint, f"{stop.role} at {stop.url}", stop.body.decode())
        for stop in stops
        if stop.is_page
    ]


def unlike(pages, audited=()):
    """Those that bring a route, a piece of markup or an order of headings that none before has."""
    if os.environ.get("AUDIT_EVERY_PAGE"):
        return pages
    known, chosen = set().union(*map(_traits, audited)), []
    # The richest come first, since they stand in for the most.
    for traits, page in sorted(((_traits(page), page) for page in pages), key=lambda p: -len(p[0])):
        if not traits <= known:
            known |= traits
            chosen.append(page)
    return chosen


def _traits(page):
    body = html.fromstring(page.html).body
    headings = (heading.tag for heading in body.iter("h1", "h2", "h3", "h4", "h5", "h6"))
    return {
        page.route,
        tuple(level for level, _ in groupby(headings)),
        *((_kind(one.getparent()), _kind(one)) for one in body.iterdescendants("*")),
    }


def _kind(element):
    ties = [name for name in element.attrib if name.startswith("aria-") or name in ("alt", "for")]
    has_content = len(element) > 0 or bool((element.text or "").strip())
    return element.tag, *map(element.get, ("class", "type", "role")), *ties, has_content

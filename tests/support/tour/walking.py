"""Finding every page and download by following the pages' own links."""

from collections import Counter, deque
from dataclasses import dataclass, field
from html import unescape
from re import findall
from urllib.parse import parse_qsl, urldefrag, urljoin, urlsplit

from werkzeug.exceptions import HTTPException

# Routes whose pages differ in kind from one row to the next, such as by the type of a question.
_MOST_VISITS = {
    "course_map.concept": 2,
    "platforms.show": 4,
    "quizzes.attempt": 2,
    "quizzes.edit": 3,
    "quizzes.class_results": 3,
    "quizzes.show": 4,
    "warnings.student": 4,
}


@dataclass(frozen=True)
class Stop:
    role: str
    endpoint: str
    url: str
    status: int = field(compare=False)
    media_type: str = field(compare=False)
    body: bytes = field(compare=False, repr=False)
    headers: list[tuple[str, str]] = field(compare=False, repr=False)

    @property
    def is_page(self):
        return self.status == 200 and self.media_type == "text/html"

    @property
    def is_download(self):
        return any(value.startswith("attachment") for _, value in self.headers)


def find_stops(app, clients, entrances):
    """Each role's stops, in the order of meeting them. Their number does not follow class size."""
    return [
        stop for role, urls in entrances.items() for stop in walk(app, clients[role], role, urls)
    ]


def walk(app, client, role, entrances):
    routes = app.url_map.bind("localhost")
    waiting, seen, visits = deque(entrances), set(), Counter()
    while waiting:
        url = waiting.popleft()
        if url in seen:
            continue
        seen.add(url)
        endpoint, kind = _kind_of(routes, url)
        visits[kind] += 1
        if visits[kind] > _MOST_VISITS.get(endpoint, 1) and url not in entrances:
            continue
        with client.get(url) as reply:
            stop = Stop(
                role, endpoint, url, reply.status_code, reply.mimetype, reply.data, [*reply.headers]
            )
        yield stop
        links = _links(reply.text) if stop.is_page else filter(None, [reply.location])
        links = (urldefrag(urljoin(url, link)).url for link in links)
        waiting += [link for link in links if link.startswith("/")]


def _kind_of(routes, url):
    """URLs are of one kind if they differ only in which row they name."""
    parts = urlsplit(url)
    try:
        rule, arguments = routes.match(parts.path, "GET", return_rule=True)
    except HTTPException:
        return "", url
    choices = [value for name, value in arguments.items() if f"):{name}>" in rule.rule]
    query = [pair if pair[0] in ("as", "state") else pair[0] for pair in parse_qsl(parts.query)]
    return rule.endpoint, (rule.rule, *choices, *query)


def _links(page):
    """A search form counts as a link. A pattern finds them many times faster than a parser."""
    links = findall(r'<(?:a|link|img|image|script)\b[^>]*? (?:href|src)="([^"]*)"', page)
    searches = findall(r'<form\b(?![^>]*method="post")[^>]*? action="([^"]*)"', page)
    return map(unescape, links + searches)

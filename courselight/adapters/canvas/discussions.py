"""Who posted when. What they wrote is never read into a record."""

from collections.abc import Iterator
from datetime import datetime

from courselight.adapters.canvas.clicks import Click, click_rows
from courselight.adapters.canvas.client import RefusedError, UnavailableError
from courselight.adapters.canvas.course import CanvasCourse
from courselight.adapters.canvas.replies import Id, Reply, Time
from courselight.adapters.interface import Cursor, Page
from courselight.i18n import _


class _GroupTopic(Reply):
    id: Id
    group_id: Id


class Topic(Reply):
    id: Id
    anonymous_state: str | None = None
    last_reply_at: Time | None = None
    discussion_subentry_count: int | None = None
    group_topic_children: tuple[_GroupTopic, ...] = ()


class _Entry(Reply):
    id: str
    user_id: str | None = None  # absent once deleted
    created_at: Time | None = None
    replies: tuple["_Entry", ...] = ()


class _View(Reply):
    view: tuple[_Entry, ...] = ()
    new_entries: tuple[_Entry, ...] = ()


def topics_of(course: CanvasCourse) -> list[Topic]:
    """Without the anonymous ones, whose posts the REST API does not give."""
    topics = course.client.every(Topic, f"{course.path}/discussion_topics")
    return [topic for topic in topics if not topic.anonymous_state]


def post_pages(
    course: CanvasCourse, topics: list[Topic], cursor: Cursor | None, now: datetime
) -> Iterator[Page]:
    read = cursor or {}
    for topic in topics:
        version = _version(topic, now)
        if version in (None, read.get(topic.id)):
            continue
        try:
            posts = _posts(course, topic)
        except UnavailableError:
            yield Page(gap=_("Canvas is still preparing a discussion. The next sync reads it."))
        except RefusedError:
            yield Page(gap=_("Canvas does not show this account the posts of every discussion."))
        else:
            read = read | {topic.id: version}
            yield Page(click_rows(posts), read)


def _version(topic: Topic, now: datetime) -> str | None:
    if topic.group_topic_children:  # whose replies may not show in the course's topic
        return now.date().isoformat()
    if topic.discussion_subentry_count == 0:
        return None
    return f"{topic.last_reply_at} {topic.discussion_subentry_count}"


def _posts(course: CanvasCourse, topic: Topic) -> list[Click]:
    places = [(f"groups/{one.group_id}", one.id) for one in topic.group_topic_children]
    posts = {}
    for place, topic_id in places or [(course.path, topic.id)]:
        path = f"{place}/discussion_topics/{topic_id}/view"
        view = course.client.get(_View, path, {"include_new_entries": 1})
        entries = [*view.view, *view.new_entries]
        while entries:
            entry = entries.pop()
            entries += entry.replies
            if entry.user_id and entry.created_at:
                # Without id or item, so that it counts once with the same post in the analytics.
                posts[entry.id] = Click(entry.user_id, entry.created_at, kind="discussion_topic")
    return list(posts.values())

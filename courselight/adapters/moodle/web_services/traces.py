"""Posts and completed activities: what web services can tell of activity, lacking clicks."""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

from courselight.adapters.moodle.web_services import replies
from courselight.adapters.moodle.web_services.client import grant
from courselight.adapters.moodle.web_services.course import MoodleCourse
from courselight.adapters.moodle.web_services.needs import Function
from courselight.adapters.moodle.web_services.ration import SETTLING_SECONDS, Ration, WaitingLine
from courselight.adapters.moodle.web_services.submissions import Batch, Row
from courselight.i18n import _

DISCUSSIONS_A_PAGE = 100
_LATEST_POST_FIRST = 1
# A mark, which may be our own, completes these. The student did nothing at that time.
_BY_A_MARK = {"completionusegrade", "completionpassgrade"}


def traces(course: MoodleCourse, cursor: Mapping[str, Any], ration: Ration) -> Iterator[Batch]:
    visits = {
        key: int(student.last_access_at.timestamp())
        for key, student in course.students.items()
        if student.last_access_at
    }
    since, gap = cursor.get("posts", 0), None
    # Nobody posts without entering the course. Where Moodle hides last access, we always look.
    if not visits or max(visits.values()) + SETTLING_SECONDS > since:
        for forum in course.open_modules("forum"):
            for batch in _posts(course, forum, since):
                gap = gap or batch.gap
                yield batch
        cursor = cursor if gap else {**cursor, "posts": ration.settled}
        yield Batch(cursor=dict(cursor))
    if course.settings.enablecompletion and any(one.completion for one in course.modules.values()):
        line = WaitingLine(visits, cursor.get("completion"), ration)
        rows = [row for student in line.served() for row in _completions(course, student)]
        yield Batch(rows, {**cursor, "completion": line.mark})


def _posts(course: MoodleCourse, forum: replies.Module, since: int) -> Iterator[Batch]:
    for page in count():
        found = course.client.call(
            Function.DISCUSSIONS,
            replies.Discussions,
            forumid=forum.instance,
            sortorder=_LATEST_POST_FIRST,
            page=page,
            perpage=DISCUSSIONS_A_PAGE,
        )
        fresh = [one for one in found.discussions if one.timemodified >= since]
        posts = [post for one in fresh for post in _posts_in(course, one) if not post.isdeleted]
        rows = [
            _event(f"post-{post.id}", post.author.id, post.timecreated, forum.id, "forum:post")
            for post in posts
            if post.author.id and post.timecreated
        ]
        gap = _("Moodle withholds some posts.") + " " + grant("mod/forum:viewqandawithoutposting")
        yield Batch(rows, gap=gap if len(rows) < len(posts) else None)
        # Pinned discussions come first, however old.
        reached_old = any(one.timemodified < since and not one.pinned for one in found.discussions)
        if reached_old or len(found.discussions) + len(found.warnings) < DISCUSSIONS_A_PAGE:
            return


def _posts_in(course: MoodleCourse, one: replies.Discussion) -> list[replies.Post]:
    if one.numreplies:
        return course.client.call(Function.POSTS, replies.Posts, discussionid=one.discussion).posts
    return [replies.Post(id=one.id, author=replies.Author(id=one.userid), timecreated=one.created)]


def _completions(course: MoodleCourse, student: int) -> list[Row]:
    found = course.client.about_person(
        Function.ACTIVITY_COMPLETION, replies.Completions, student, courseid=course.id
    )
    return [
        _event(f"done-{one.cmid}", student, one.timecompleted, one.cmid, one.modname)
        for one in (found.statuses if found else ())
        if one.state and one.timecompleted and not one.overrideby
        if _BY_A_MARK.isdisjoint(rule.rulename for rule in one.details)
    ]


def _event(name: str, student: int, seconds: int, module: int, kind: str) -> Row:
    time = replies.moment(seconds)
    return {"id": name, "learner": str(student), "time": time, "item": str(module), "kind": kind}

"""A Canvas on loopback, with the habits that its documentation and source describe."""

import json
import re
import time
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone
from functools import cache
from secrets import token_hex
from threading import Lock
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
import polars as pl
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from flask import Flask, Response, abort, g, redirect, request

from courselight.roles import Role
from courselight.services.canvas import consent, settings
from courselight.services.sync.course import sync_course
from courselight.services.sync.freshness import freshness
from courselight.store.records import load_records
from courselight.store.tables.base import Base
from courselight.store.tables.courses import Person
from tests.support.factories import enrol, make_course, make_deployment, viewer_of

COURSE, CONTEXT = "144", "4dde05e8ca1973bcca9bffc13e1548820eee93a3"
TEACHER, ADMIN = "7", "1"
CLIENT_ID, CLIENT_SECRET, ADMIN_TOKEN = "170000000056", "key-secret-7c1f", "1~admin-token-55aa"
UUID = "VicYj3cu5BIFpoZhDVU4DZumnlBrWi1grgJEzADs"
PRIVATE = ("93.184.216.34", "what the student wrote", "student@login.example")
IP, WRITING, LOGIN = PRIVATE
THROTTLED = (("Rate limited", 429), ("403 Forbidden (Rate Limit Exceeded)\n", 403))
FORBIDDEN = ({"status": "unauthorized", "errors": [{"message": "user not authorized"}]}, 403)
NOT_FOUND = ({"errors": [{"message": "The specified resource does not exist."}]}, 404)
STALL = "half a page, then silence"

_SHARD = 2107 * 10**13
_C = "/api/v1/courses/<course_id>"


@cache
def signing_key(owner="Instructure"):
    return rsa.generate_private_key(65537, 2048)


class Canvas:
    def __init__(self, site, serve):
        self.site, self.now = site, site.now
        self.calls = []  # of the REST API: method, path, and the token's user
        self.replies = {}  # the end of a path: replies to give first, each once; None is the usual
        self.refused = {}  # the same, for every time
        self.page_size, self.pause, self.quota = 100, 0, 600.0
        self.allows_includes, self.next_origin = True, None
        self.access, self.grants, self.codes = {ADMIN_TOKEN: {"user": ADMIN}}, {}, {}
        self.signed_in, self.refreshes, self.most_at_once = TEACHER, 0, 0
        self.lacked_permissions = set()
        self._in_flight, self._lock = 0, Lock()

        self.course = {"id": COURSE, "name": "Algebra", "course_code": "MATH101"}
        self.course |= {"workflow_state": "available", "time_zone": "America/Denver"}
        self.term = {"start_at": self.ago(weeks=6), "end_at": self.ago(weeks=-8)}
        self.enrollments, self.assignments, self.modules, self.topics = [], {}, [], {}
        self.groups = [{"id": "1", "group_weight": 0, "rules": {}}]
        self.submissions, self.views, self.conversations, self.progress = {}, [], [], None
        self.enrol(TEACHER, "TeacherEnrollment")
        # To a browser, localhost and the tool's 127.0.0.1 are different sites.
        self.url = serve(self._app()).replace("127.0.0.1", "localhost")

    def ago(self, **span):
        return self.now() - timedelta(**span)

    # What happens in the course

    def enrol(self, user, type="StudentEnrollment", state="active", section="1", **more):
        self.enrollments.append(
            {"user_id": user, "type": type, "enrollment_state": state}
            | {"course_section_id": section, "limit_privileges_to_course_section": False}
            | {"created_at": self.ago(weeks=7), "updated_at": self.ago(weeks=2)}
            | {"user": {"id": user, "name": f"User {user}", "login_id": LOGIN}}
            | more
        )

    def assign(self, key, **more):
        self.assignments[key] = {
            "id": key,
            "name": f"Assignment {key}",
            "assignment_group_id": "1",
            "due_at": self.ago(weeks=1),
            "updated_at": self.ago(weeks=5),
            "points_possible": 20,
            "submission_types": ["online_upload"],
            "published": True,
        } | more

    def submit(self, user, assignment, score=None, *, posted=True, at=None, **more):
        at = at or self.ago(days=8)
        graded_at = at if score is not None else None
        before = self.submissions.get((user, assignment), {}).get("submission_history", [])
        attempt = {"submitted_at": at, "graded_at": graded_at, "score": score, "body": WRITING}
        attempt |= {"posted_at": graded_at if posted else None, "grader_id": TEACHER} | more
        self.submissions[user, assignment] = attempt | {"submission_history": [*before, attempt]}

    def click(self, user, at, path="pages/welcome", course=COURSE, **more):
        self.views.append(
            {"id": token_hex(8), "created_at": at, "url": f"{self.url}/courses/{course}/{path}"}
            | {"context_type": "Course", "remote_ip": IP, "user_request": True}
            | {"participated": False, "links": {"user": user, "context": course}}
            | more
        )

    def post(self, user, topic, at, group=None):
        entry = {"id": token_hex(4), "user_id": user, "created_at": at, "message": WRITING}
        self.topics.setdefault(topic, {"group": group, "entries": []})["entries"].append(entry)

    def revoke_everything(self):
        self.access.clear()
        self.grants.clear()

    def event(self, user, at, course=COURSE, **metadata):
        metadata = {
            "event_name": "asset_accessed",
            "event_time": at.isoformat(timespec="milliseconds"),
            "root_account_uuid": UUID,
            "root_account_id": str(_SHARD + 1),
            "user_id": str(_SHARD + int(user)),
            "context_type": "Course",
            "context_id": str(_SHARD + int(course)),
            "request_id": token_hex(8),
            "hostname": "school.instructure.com",
            "client_ip": IP,
            "user_login": LOGIN,
        } | metadata
        body = {"asset_type": "attachment", "asset_id": str(_SHARD + 9)}
        return {"metadata": metadata, "body": body}

    def signed(self, event, key=None, kid="this-month"):
        return jwt.encode(event, key or signing_key(), "RS256", {"kid": kid})

    # Courselight's side

    def install(self, *, admin_token=False, page_views=False, **columns):
        """A course that its teacher has launched, on a platform with a developer key."""
        site = self.site
        self.deployment = make_deployment(site, issuer=self.url, product="canvas")
        self.platform_id = self.deployment.platform_id
        settings.set_address(site, self.platform_id, self.url)
        settings.set_developer_key(site, self.platform_id, CLIENT_ID, CLIENT_SECRET)
        if admin_token:
            settings.set_admin_token(site, self.platform_id, ADMIN_TOKEN, page_views=page_views)
        roster_url = f"{self.url}/api/lti/courses/{COURSE}/names_and_roles"
        defaults = {"context_id": CONTEXT, "lms_id": COURSE, "roster_url": roster_url}
        self.ours = make_course(site, self.deployment, **defaults | columns)
        self.teacher = self.launched(TEACHER, Role.INSTRUCTOR)
        return self.ours

    def launched(self, user, role=Role.STUDENT):
        membership = enrol(self.site, self.ours, role, lms_id=user)
        with self.site.database.write() as session:
            session.get(Person, membership.person_id).subject = f"sub-{user}"
        membership.person.subject = f"sub-{user}"
        return membership

    def consent_link(self, membership=None):
        viewer = viewer_of(self.site, membership or self.teacher)
        return consent.connection(self.site, viewer).consent_url

    def agree(self, link, user=TEACHER):
        """The query with which Canvas sends `user` back."""
        asked, code = dict(parse_qsl(urlsplit(link).query)), token_hex(8)
        self.codes[code] = {"user": user, "scopes": asked["scope"].split()}
        return {"state": asked["state"], "code": code}

    def connect(self, membership=None):
        user = (membership or self.teacher).person.lms_id
        consent.accept_consent(self.site, **self.agree(self.consent_link(membership), user))

    # The server

    def _app(self):
        app = Flask(__name__)
        app.json.default = lambda at: at.astimezone(UTC).isoformat().replace("+00:00", "Z")
        app.before_request(self._admit)
        app.after_request(self._leave)
        routes = {
            "GET /login/oauth2/auth": self._ask_consent,
            "POST /login/oauth2/token": self._give_token,
            "DELETE /login/oauth2/token": self._revoke,
            "GET /jwks": self._keys,
            "GET /api/v1/accounts/self": lambda: {"name": "Example University", "uuid": UUID},
            "GET /api/v1/accounts/self/permissions": self._permissions,
            "GET /api/v1/accounts/self/courses": lambda: self._paged([self._course()]),
            "GET /api/v1/users/self": lambda: {"id": g.user},
            "GET /api/v1/users/<user_id>/page_views": self._page_views,
            "GET /api/v1/courses/<id>": self._course,
            f"GET {_C}/users/<id>": self._user,
            f"GET {_C}/enrollments": self._enrollments,
            f"GET {_C}/modules": self._modules,
            f"GET {_C}/modules/<module_id>/items": self._module_items,
            f"GET {_C}/assignments": self._assignments,
            f"GET {_C}/assignment_groups": lambda: self._paged(self.groups),
            f"GET {_C}/students/submissions": self._submissions,
            f"GET {_C}/bulk_user_progress": self._progress,
            f"GET {_C}/analytics/activity": lambda: [{"views": len(self.views)}],
            f"GET {_C}/analytics/users/<student_id>/activity": self._activity,
            f"GET {_C}/discussion_topics": self._topics,
            f"GET {_C}/discussion_topics/<topic_id>/view": self._topic,
            "GET /api/v1/groups/<group_id>/discussion_topics/<topic_id>/view": self._topic,
            "POST /api/v1/conversations": self._converse,
        }
        for route, view in routes.items():
            method, rule = route.split()
            app.add_url_rule(rule, route, lambda view=view, **_: view(), methods=[method])
        return app

    def _admit(self):
        if request.path.startswith("/api/") and (refusal := self._authorise()):
            return refusal
        for end, replies in self.replies.items():
            if request.path.endswith(end) and replies and (reply := replies.pop(0)):
                return self._stall() if reply is STALL else reply
        return next((one for end, one in self.refused.items() if request.path.endswith(end)), None)

    def _authorise(self):
        with self._lock:
            g.counted, self._in_flight = True, self._in_flight + 1
            self.most_at_once = max(self.most_at_once, self._in_flight)
        time.sleep(self.pause)
        token = self.access.get(request.authorization.token if request.authorization else None)
        self.calls.append((request.method, request.path, token and token["user"]))
        if not token or ("until" in token and token["until"] <= self.now()):
            challenge = {"WWW-Authenticate": 'Bearer realm="canvas-lms"'}
            return {"errors": [{"message": "Invalid access token."}]}, 401, challenge
        g.user, g.scoped = token["user"], "scopes" in token
        scope = f"url:{request.method}|" + re.sub(r"<(\w+)>", r":\1", str(request.url_rule))
        if g.scoped and scope not in token["scopes"]:
            return {"errors": [{"message": "Insufficient scopes on access token."}]}, 401
        if re.match("/api/v1/(accounts|users/.*/page_views)", request.path) and g.user != ADMIN:
            return FORBIDDEN
        named = request.view_args.get("course_id") or request.view_args.get("id", COURSE)
        return None if named in (COURSE, f"lti_context_id:{CONTEXT}") else NOT_FOUND

    def _leave(self, response):
        with self._lock:
            self._in_flight -= g.get("counted", False)
        response.headers["X-Rate-Limit-Remaining"] = str(self.quota)
        return response

    def _stall(self):
        def half():
            yield '[{"id": '
            time.sleep(1)

        return Response(half(), content_type="application/json")

    def _paged(self, rows):
        size = min(self.page_size, int(request.args.get("per_page", 10)))
        start = int(request.args.get("page", "bookmark:Zz0").removeprefix("bookmark:Zz"))
        rest = [pair for pair in request.args.items(multi=True) if pair[0] != "page"]
        base = f"{self.next_origin or self.url}{request.path}"

        def link(at, rel):
            return f'<{base}?{urlencode([*rest, ("page", f"bookmark:Zz{at}")])}>; rel="{rel}"'

        links = [link(start, "current"), link(0, "first")]
        if start + size < len(rows):
            links.insert(1, link(start + size, "next"))
        return rows[start : start + size], {"link": ",".join(links)}

    def _included(self, **extras):
        asked = request.args.getlist("include[]") if self.allows_includes or not g.scoped else ()
        return {name: extra for name, extra in extras.items() if name in asked}

    def _ask_consent(self):
        back = urlencode(self.agree(request.url, self.signed_in))
        return redirect(f"{request.args['redirect_uri']}?{back}")

    def _give_token(self):
        form = request.form
        if (form["client_id"], form["client_secret"]) != (CLIENT_ID, CLIENT_SECRET):
            return {"error": "invalid_client", "error_description": "invalid client"}, 401
        refresh, reply = form.get("refresh_token"), {}
        if refresh is None:
            if form["code"] not in self.codes:
                return {"error": "invalid_grant"}, 400
            refresh = reply["refresh_token"] = f"refresh-{token_hex(8)}"
            self.grants[refresh] = self.codes.pop(form["code"])
        elif refresh not in self.grants:
            return {"error": "invalid_request", "error_description": "refresh_token not found"}, 400
        else:
            self.refreshes += 1
            time.sleep(self.pause)
        grant = self.grants[refresh]
        self.access.pop(grant.get("access"), None)
        grant |= {"access": f"access-{token_hex(8)}", "until": self.ago(hours=-1)}
        self.access[grant["access"]] = grant
        user = {"id": int(grant["user"]), "name": "Someone"}
        return reply | {"access_token": grant["access"], "expires_in": 3600, "user": user}

    def _revoke(self):
        grant = self.access.pop(request.authorization.token, None) or abort(401)
        self.grants = {key: one for key, one in self.grants.items() if one is not grant}
        return {}

    def _keys(self):
        key = json.loads(jwt.algorithms.RSAAlgorithm.to_jwk(signing_key().public_key()))
        return {"keys": [key | {"kid": "this-month", "alg": "RS256", "use": "sig"}]}

    def _permissions(self):
        asked = request.args.getlist("permissions[]")
        return {name: name not in self.lacked_permissions for name in asked}

    def _students(self, enrollments, states=("active", "invited")):
        students = [one for one in enrollments if one["type"] == "StudentEnrollment"]
        return sorted({one["user_id"] for one in students if one["enrollment_state"] in states})

    def _visible(self):
        """Other sections are left out without a word."""
        own = [one for one in self.enrollments if one["user_id"] == g.user]
        if not (own and all(one["limit_privileges_to_course_section"] for one in own)):
            return self.enrollments
        sections = {one["course_section_id"] for one in own}
        return [one for one in self.enrollments if one["course_section_id"] in sections]

    def _course(self):
        total = len(self._students(self.enrollments))
        return (
            self._included(term=self.term, total_students=total, lti_context_id=CONTEXT)
            | self.course
        )

    def _user(self):
        user = request.view_args["id"].removeprefix("lti_1_3_id:sub-")
        return {"id": user} if any(one["user_id"] == user for one in self._visible()) else NOT_FOUND

    def _views_of(self, user):
        return [one for one in self.views if one["links"]["user"] == user]

    def _enrollments(self):
        states = request.args.getlist("state[]") or ["active", "invited"]
        latest = {
            one["links"]["user"]: one["created_at"]
            for one in sorted(self.views, key=lambda one: one["created_at"])
        }
        listed = [one for one in self._visible() if one["enrollment_state"] in states]
        return self._paged(
            [one | {"last_activity_at": latest.get(one["user_id"])} for one in listed]
        )

    def _modules(self):
        bare = [{key: one[key] for key in one if key != "items"} for one in self.modules]
        return self._paged(self.modules if self._included(items=True) else bare)

    def _module_items(self):
        (module,) = (one for one in self.modules if one["id"] == request.view_args["module_id"])
        return self._paged(module["items"])

    def _assignments(self):
        def state(key):
            marked = [
                one for (_, of), one in self.submissions.items() if of == key and one["graded_at"]
            ]
            muted = not marked or not all(one["posted_at"] for one in marked)
            return {"muted": muted, "graded_submissions_exist": bool(marked)}

        return self._paged([one | state(key) for key, one in self.assignments.items()])

    def _submissions(self):
        published = [key for key, one in self.assignments.items() if one["published"]]
        wanted = request.args.getlist("assignment_ids[]") or published
        if set(wanted) - set(published):
            return {"error": "invalid assignment ids requested"}, 403
        rows = []
        for user in self._students(self._visible(), ("active", "completed", "inactive")):
            for key in wanted:
                row = dict(self.submissions.get((user, key), {}), user_id=user, assignment_id=key)
                rows.append(
                    row | self._included(submission_history=row.pop("submission_history", []))
                )
        for name, column in (("submitted_since", "submitted_at"), ("graded_since", "graded_at")):
            if since := request.args.get(name, type=datetime.fromisoformat):
                rows = [row for row in rows if row.get(column) and row[column] > since]
        return self._paged(rows)

    def _progress(self):
        return self._paged(self.progress) if self.progress else ({"error": "no progress"}, 400)

    def _activity(self):
        user = request.view_args["student_id"]
        if user not in self._students(self._visible(), ("active", "completed")):
            return NOT_FOUND
        views = [one for one in self._views_of(user) if one["links"]["context"] == COURSE]
        india = timezone(timedelta(hours=5, minutes=30))
        hours = (one["created_at"].replace(minute=0, second=0) for one in views)
        return {
            "page_views": Counter(hour.astimezone(india).isoformat() for hour in hours),
            "participations": [one for one in views if one["participated"]],
        }

    def _page_views(self):
        since = request.args.get("start_time", self.ago(days=365), datetime.fromisoformat)
        views = self._views_of(request.view_args["user_id"])
        return self._paged([one for one in reversed(views) if one["created_at"] >= since])

    def _topics(self):
        def listed(key, group, entries, **more):
            if group:
                children = [{"id": key, "group_id": group}]
                return {
                    "id": f"{key}0",
                    "discussion_subentry_count": 0,
                    "group_topic_children": children,
                }
            latest = entries[-1]["created_at"]
            counted = {"discussion_subentry_count": len(entries), "last_reply_at": latest}
            return {"id": key} | counted | more

        return self._paged([listed(key, **topic) for key, topic in self.topics.items()])

    def _topic(self):
        topic = self.topics[request.view_args["topic_id"]]
        if topic.get("anonymous_state"):
            return NOT_FOUND
        first, *others = topic["entries"]
        new = others[-1:] if "include_new_entries" in request.args else []
        deleted = {"id": "0", "deleted": True, "replies": others[:-1]}
        return {"view": [first | {"replies": [deleted]}], "new_entries": new}

    def _converse(self):
        self.conversations.append(request.json | {"from": g.user})
        return [{"id": "1"}], 201


def with_a_class(canvas):
    """Students 11, 12 and 13, with 14 who left, and more than one page of everything."""
    canvas.page_size = 2
    for user in ("11", "12", "13"):
        canvas.enrol(user)
    canvas.enrol("11", section="2")
    canvas.enrol("14", state="inactive")
    canvas.enrol("99", "StudentViewEnrollment")
    canvas.assign("1")
    canvas.assign("2", quiz_id="5", submission_types=["online_quiz"])
    canvas.assign("3", published=False)
    items = [
        {"id": "71", "type": "SubHeader", "title": "Start here"},
        {"id": "72", "type": "Page", "page_url": "welcome", "title": "Welcome"},
        {"id": "73", "type": "File", "content_id": "9", "title": "Slides"},
        {"id": "74", "type": "Quiz", "content_id": "5", "title": "Quiz"},
    ]
    canvas.modules = [{"id": "1", "name": "Week 1", "items": items}]
    canvas.submit("11", "1", 10, at=canvas.ago(days=9))
    canvas.submit("11", "1", 15)
    canvas.submit("12", "1")
    canvas.submit("12", "2", 20)
    for user, days in (("11", 3), ("11", 3), ("11", 20), ("12", 5)):
        canvas.click(user, canvas.ago(days=days))
    canvas.click("12", canvas.ago(days=4), "discussion_topics/6/entries", participated=True)
    canvas.post("12", "6", canvas.ago(days=4))
    canvas.click("12", canvas.ago(days=5), course="565")
    return canvas


def sync(canvas):
    sync_course(canvas.site, canvas.ours.id)
    return stored(canvas)


def stored(canvas):
    """The course's records, with learners as Canvas numbers them."""
    with canvas.site.database.read() as session:
        records = load_records(session, [canvas.ours.id])
        ids = {str(person.id): person.lms_id for person in session.query(Person)}
    tables = {name: getattr(records, name) for name in ("enrolments", "activity", "submissions")}
    renamed = pl.col("learner").replace(ids)
    return replace(records, **{name: rows.with_columns(renamed) for name, rows in tables.items()})


def clicks_of(records):
    return dict(records.activity.group_by("learner").agg(pl.sum("count")).rows())


def source_of(canvas, kind="canvas_api"):
    with canvas.site.database.read() as session:
        sources = freshness(session, canvas.ours).sources
    return next((source for source in sources if source.kind == kind), None)


def everything_stored(site):
    with site.database.read() as session:
        return repr([session.execute(one.select()).all() for one in Base.metadata.sorted_tables])


@pytest.fixture
def canvas(site, serve):
    return with_a_class(Canvas(site, serve))


@pytest.fixture
def pauses(monkeypatch):
    """The seconds for which the client would have slept."""
    slept = []
    monkeypatch.setattr("courselight.adapters.canvas.client.sleep", slept.append)
    return slept

"""A Moodle with one fictional course, whose web services fail and fall silent as real ones do."""

import json
from collections import Counter
from datetime import UTC, datetime, timedelta

from werkzeug import Request, Response

from courselight.adapters.moodle.log_readers import LINK_OPENED
from courselight.adapters.moodle.web_services.needs import CAPABILITIES, Function
from courselight.records.periods import Period
from courselight.services.moodle.access import access_of, save_token
from tests.support.factories import make_course, make_deployment

TOKEN = "0123456789abcdef0123456789abcdef"
COURSE = "2"
START = datetime(2026, 9, 7, tzinfo=UTC)
NOW = START + timedelta(weeks=6)
WINDOW = Period(START, NOW)
TEACHER, TUTOR, STUDENTS, SUSPENDED = 3, 4, (5, 6, 7, 8), 9
PAGE, FORUM, ESSAY, QUIZ, PRACTICE, VIDEO = 21, 22, 23, 24, 25, 26  # course modules
ESSAY_MARKS, QUIZ_MARKS, OUR_MARKS, EXAM_MARKS = 31, 32, 33, 34  # gradebook items
LOG_COLUMNS = (
    *("id", "timecreated", "userid", "realuserid", "origin", "eventname", "contextinstanceid"),
    *("courseid", "anonymous", "ip", "objectid"),
)
_MAY = {
    "moodle/course:manageactivities": {TEACHER},
    "moodle/site:accessallgroups": {TEACHER},
    "moodle/grade:viewall": {TEACHER, TUTOR},
}


def day(number):
    return int((START + timedelta(days=number)).timestamp())


def log_row(number, user, seconds, **changes):
    values = (number, seconds, user, None, "web", r"\mod_page\event\course_module_viewed", PAGE)
    return dict(zip(LOG_COLUMNS, (*values, int(COURSE), 0, "192.0.2.7", 1), strict=True)) | changes


def known_log():
    """Gives `CLICKS`. Several rows share a second, and ids do not follow time."""
    rows = [log_row(100 + n, 5 + n % 3, day(10 - n // 4)) for n in range(12)]
    return [
        *rows,
        log_row(1, 2, day(-400), courseid=0),
        log_row(2, 5, day(1), courseid=77),
        log_row(3, 5, day(1), anonymous=1),
        log_row(4, 5, day(1), realuserid=2),
        log_row(5, 5, day(1), origin="cli"),
        log_row(7, 5, day(1), eventname=LINK_OPENED, contextinstanceid=PRACTICE, objectid=1),
        log_row(8, 7, day(1), eventname=LINK_OPENED, contextinstanceid=99, objectid=2),
        log_row(6, 2, day(42), courseid=0),
    ]


CLICKS = {"5": 4, "6": 4, "7": 5}
OUR_LINK = f"lti {PRACTICE}"


class MoodleError(Exception):
    pass


class Moodle:
    def __init__(self):
        self.token = TOKEN
        self.functions = set(Function) - {Function.LOG}
        self.capabilities = {one.name for one in CAPABILITIES}
        self.calls = Counter()
        self.mishaps = {}  # by function: replies to give first; None lets a call through
        self.course = {
            "id": int(COURSE),
            "fullname": "Cells &amp; tissues",
            "categoryid": 1,
            "summary": "<p>Cells.</p><p>Energy &amp; life.</p>",
            "startdate": day(0),
            "enddate": day(98),
            "visible": 1,
            "showgrades": 1,
            "groupmode": 1,
            "enablecompletion": 1,
        }
        self.enrolled = [TEACHER, TUTOR, *STUDENTS, SUSPENDED]
        self.inactive = {SUSPENDED}
        self.closed_accounts = set()
        self.groups = {TUTOR: 1, 5: 1, 6: 1, 7: 2, 8: 2}
        self.visits = {5: day(30), 6: day(31), 7: day(20)}
        self.modules = {
            PAGE: ("page", None),
            FORUM: ("forum", None),
            ESSAY: ("assign", ("duedate", day(14))),
            QUIZ: ("quiz", ("timeclose", day(60))),
            PRACTICE: ("lti", None),
            VIDEO: ("resource", None),
        }
        self.grade_items = {
            ESSAY_MARKS: ESSAY,
            QUIZ_MARKS: QUIZ,
            OUR_MARKS: PRACTICE,
            EXAM_MARKS: None,
        }
        self.hidden = {EXAM_MARKS}
        self.show_ranges = True
        # By item and student: points out of 50, and when they were given.
        self.marks = {
            (ESSAY_MARKS, 5): (40, day(16)),
            (ESSAY_MARKS, 8): (0, day(16)),
            (ESSAY_MARKS, SUSPENDED): (10, day(16)),
            (QUIZ_MARKS, 5): (30, day(22)),
            (QUIZ_MARKS, 6): (20, day(23)),
            (OUR_MARKS, 5): (50, day(24)),
            (EXAM_MARKS, 7): (25, day(35)),
        }
        self.hand_ins = [self.hand_in(5, day(13)), self.hand_in(6, day(15))]
        self.attempts = {5: [day(21), day(22)], 6: [day(23)]}
        self.discussions = {1: [(5, day(3)), (6, day(4))], 2: [(7, day(5))], 3: [(5, day(6))]}
        self.completed = {5: day(2)}
        self.log = known_log()
        self.inbox = []
        self.name_of = "Person {}".format

    @staticmethod
    def hand_in(user, at, **changes):
        row = {"userid": user, "groupid": 0, "status": "submitted", "attemptnumber": 0}
        return row | {"timecreated": at, "timemodified": at, "text": "An essay"} | changes

    def __call__(self, environ, start_response):
        form = Request(environ).form
        name = form["wsfunction"]
        self.calls[name] += 1
        mishap = self.mishaps[name].pop(0) if self.mishaps.get(name) else None
        reply = mishap or Response(json.dumps(self.answer(name, form)))
        return reply(environ, start_response)

    def answer(self, name, form):
        try:
            if form["wstoken"] != self.token:
                raise MoodleError("invalidtoken", "Invalid token - token not found")
            if name not in self.functions:
                raise MoodleError("accessexception", "Access control exception")
            if int(form.get("userid", 0)) in self.closed_accounts:
                raise MoodleError("suspended", "Suspended")
            return getattr(self, name)(form)
        except MoodleError as error:
            return failure(*error.args)

    def _require(self, capability, title):
        if capability not in self.capabilities:
            said = f"Sorry, but you do not currently have permissions to do that ({title})."
            raise MoodleError("nopermissions", said)

    def _shown(self, users):
        return list(users) if "moodle/user:viewdetails" in self.capabilities else [TEACHER]

    def core_webservice_get_site_info(self, form):
        functions = [{"name": name} for name in self.functions]
        return {"username": "reader", "release": "5.0", "functions": functions}

    def core_course_get_courses_by_field(self, form):
        courses = [
            {"id": 1, "fullname": "Front page", "categoryid": 0, "startdate": 0},
            self.course,
        ]
        return {"courses": [c for c in courses if form.get("value") in (None, str(c["id"]))]}

    def core_course_get_contents(self, form):
        modules = [
            {
                "id": cmid,
                "instance": cmid + 100,
                "name": f"{modname} {cmid}",
                "modname": modname,
                "completion": int(cmid == PAGE),
                "dates": [{"dataid": due[0], "timestamp": due[1]}] if due else [],
                "contentsinfo": {"mimetypes": ["video/mp4"] * (cmid == VIDEO)},
            }
            for cmid, (modname, due) in self.modules.items()
            if modname != "quiz" or "mod/quiz:view" in self.capabilities
        ]
        # The forum is in a subsection, which Moodle lists after all sections.
        holder = {"id": 20, "instance": 1, "name": "Talk", "modname": "subsection"}
        inner = [one for one in modules if one["id"] == FORUM]
        return [
            {"name": "Week 1", "modules": [holder if one in inner else one for one in modules]},
            {"name": "Talk", "component": "mod_subsection", "itemid": 1, "modules": inner},
        ]

    def core_enrol_get_enrolled_users(self, form):
        names = [key for key in form if key.endswith("[name]")]
        options = {form[key]: form[key.replace("[name]", "[value]")] for key in names}
        users = self._shown(self.enrolled)
        if "groupid" in options:
            self._require("moodle/site:accessallgroups", "Access all groups")
        if "onlysuspended" in options:
            self._require("moodle/course:enrolreview", "Review course enrolments")
            users = [user for user in users if user in self.inactive]
        users = users[int(options.get("limitfrom", 0)) :][: int(options.get("limitnumber", 10**6))]
        return [
            {
                "id": user,
                "fullname": self.name_of(user),
                "lastcourseaccess": self.visits.get(user, 0),
                "groups": [{"id": self.groups[user]}] if user in self.groups else [],
            }
            for user in users
        ]

    def core_enrol_get_enrolled_users_with_capability(self, form):
        self._require("moodle/role:review", "Review permissions for others")
        shown = set(self._shown(self.enrolled))
        return [
            {
                "capability": capability,
                "users": [{"id": u} for u in shown & _MAY.get(capability, set(self._students()))],
            }
            for key, capability in form.items()
            if "[capabilities]" in key
        ]

    def _students(self):
        return [user for user in self.enrolled if user not in (TEACHER, TUTOR)]

    def core_grades_get_gradeitems(self, form):
        return {"gradeItems": [{"id": str(item)} for item in self.grade_items]}

    def gradereport_user_get_grade_items(self, form):
        self._require("moodle/grade:viewall", "View grades of other users")
        active = [user for user in self._students() if user not in self.inactive]
        users = [int(form["userid"])] if "userid" in form else active
        return {"usergrades": [{"userid": u, "gradeitems": self._report(u)} for u in users]}

    def _report(self, user):
        given = [points for (_, whose), (points, _) in self.marks.items() if whose == user]
        total = {"id": 30, "itemtype": "course", "grademax": 50 * len(given)}
        report = [total | {"graderaw": sum(given) if given else None}]
        for item, cmid in self.grade_items.items():
            if item in self.hidden and "moodle/grade:viewhidden" not in self.capabilities:
                continue
            if cmid == QUIZ and "mod/quiz:view" not in self.capabilities:
                continue
            points, at = self.marks.get((item, user), (None, None))
            scale = {"grademax": 50} if self.show_ranges else {}
            report.append(
                {
                    "id": item,
                    "itemname": f"Item {item}",
                    "itemtype": "mod" if cmid else "manual",
                    "cmid": cmid,
                    "graderaw": points,
                    "weightraw": 0 if points is None else 1 / len(given),
                    "percentageformatted": "-" if points is None else f"{2 * points},00 %",
                    "gradedategraded": at,
                    "gradedatesubmitted": self._date_submitted(cmid, user) if at else None,
                    "gradeishidden": item in self.hidden,
                    **scale,
                }
            )
        return report

    def _date_submitted(self, cmid, user):
        """An assignment gives the time of its row for the student, whatever the row's status."""
        rows = [row["timemodified"] for row in self.hand_ins if row["userid"] == user]
        return max({QUIZ: self.attempts.get(user, []), ESSAY: rows}.get(cmid, []), default=None)

    def mod_assign_get_submissions(self, form):
        if "mod/assign:viewgrades" not in self.capabilities:
            return {"assignments": [], "warnings": [{"warningcode": "1"}]}
        rows = [row for row in self.hand_ins if row["timemodified"] >= int(form["since"])]
        return {"assignments": [{"assignmentid": ESSAY + 100, "submissions": rows}]}

    def mod_quiz_get_user_attempts(self, form):
        self._require("mod/quiz:viewreports", "View quiz reports")
        times = [*self.attempts.get(int(form["userid"]), []), 0]  # the last is under way
        return {"attempts": [{"timefinish": at} for at in times]}

    mod_quiz_get_user_quiz_attempts = mod_quiz_get_user_attempts

    def mod_forum_get_forum_discussions(self, form):
        rows = [
            {
                "id": key * 100,
                "discussion": key,
                "userid": posts[0][0],
                "created": posts[0][1],
                "timemodified": posts[-1][1],
                "numreplies": len(posts) - 1,
                "pinned": key == 2,
                "message": "A private worry",
            }
            for key, posts in self.discussions.items()
        ]
        rows.sort(key=lambda row: (row["pinned"], row["timemodified"]), reverse=True)
        size = int(form["perpage"])
        return {"discussions": rows[int(form["page"]) * size :][:size]}

    def mod_forum_get_discussion_posts(self, form):
        key = int(form["discussionid"])
        return {
            "posts": [
                {"id": key * 100 + n, "author": {"id": user}, "timecreated": at, "message": "Hi"}
                for n, (user, at) in enumerate(self.discussions[key])
            ]
        }

    def core_completion_get_activities_completion_status(self, form):
        at = self.completed.get(int(form["userid"]))
        page = {"cmid": PAGE, "modname": "page", "state": int(bool(at)), "timecompleted": at}
        ours = {"cmid": PRACTICE, "modname": "lti", "state": 1, "timecompleted": day(24)}
        return {"statuses": [page, ours | {"details": [{"rulename": "completionusegrade"}]}]}

    def core_completion_get_course_completion_status(self, form):
        if int(form["userid"]) in self.inactive:
            raise MoodleError("usernotenroled", "User is not enrolled in this course")
        return {"completionstatus": {"completed": int(form["userid"]) in self.completed}}

    def core_message_send_instant_messages(self, form):
        recipient = int(form["messages[0][touserid]"])
        if recipient not in self.enrolled:
            return [{"msgid": -1, "errormessage": "You can't message this user."}]
        self.inbox.append((recipient, form["messages[0][text]"]))
        return [{"msgid": len(self.inbox)}]

    def local_courselight_get_log(self, form):
        self._require("local/courselight:readlog", "Read course logs for Courselight")
        after = (int(form["since"]), int(form["afterid"]))
        rows = [
            [row[column] for column in LOG_COLUMNS[:7]]
            for row in sorted(self.log, key=lambda row: (row["timecreated"], row["id"]))
            if row["courseid"] == int(form["courseid"]) and not row["anonymous"]
            if (row["timecreated"], row["id"]) > after
        ]
        times = [row["timecreated"] for row in self.log]
        span = {"oldest": min(times, default=None), "newest": max(times, default=None)}
        return {"rows": json.dumps(rows[: int(form["limit"])]), **span}


def failure(code, message):
    return {"exception": "moodle_exception", "errorcode": code, "message": message}


def served(serve):
    moodle = Moodle()
    moodle.url = serve(moodle)
    return moodle


def connected_course(site, moodle, **columns):
    """Moodle's course, in a deployment whose admin has entered the token."""
    deployment = make_deployment(site, issuer=moodle.url, product="moodle")
    save_token(site, access_of(site, deployment.platform_id, deployment.id), moodle.token)
    defaults = {"context_id": COURSE, "lms_id": COURSE, "starts_at": START, "ends_at": None}
    return make_course(site, deployment, **defaults | columns)

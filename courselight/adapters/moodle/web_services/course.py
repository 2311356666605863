"""One course as Moodle shows it now. Each part is asked for once, when first needed."""

from collections.abc import Collection, Iterator
from itertools import count, islice

from courselight.adapters.fetching import fetched_once
from courselight.adapters.moodle.web_services import replies
from courselight.adapters.moodle.web_services.client import Client, Shape, no_entry, options
from courselight.adapters.moodle.web_services.needs import Function
from courselight.errors import LastingError
from courselight.i18n import _
from courselight.records.members import Member
from courselight.roles import STAFF, Role

PEOPLE_A_PAGE = 1000

# Sites rename and invent roles, so people are known by what they may do.
_EDITS = "moodle/course:manageactivities"
_SEES_MARKS = "moodle/grade:viewall"
_STUDIES = ("moodle/course:isincompletionreports", "mod/assign:submit")
_SEES_ALL_GROUPS = "moodle/site:accessallgroups"
_SEPARATE_GROUPS = 1


class MoodleCourse:
    def __init__(self, client: Client, course_id: str, own_columns: Collection[int] = ()) -> None:
        """`own_columns` are the ids of the gradebook items that Courselight writes to."""
        self.client, self.id, self.own_columns = client, course_id, own_columns

    @fetched_once
    def settings(self) -> replies.Course:
        found = self.client.call(Function.COURSES, replies.Courses, field="id", value=self.id)
        if not found.courses or found.courses[0].startdate is None:
            raise LastingError(no_entry())
        if not found.courses[0].categoryid:
            raise LastingError(_("Moodle's front page is not a course."))
        return found.courses[0]

    @fetched_once
    def sections(self) -> list[replies.Section]:
        # With filters on, a name written in several languages comes in one.
        return self.client.call(
            Function.CONTENTS, list[replies.Section], courseid=self.id, moodlewssettingfilter=1
        )

    @fetched_once
    def modules(self) -> dict[int, replies.Module]:
        return {module.id: module for section in self.sections for module in section.modules}

    def in_page_order(self) -> Iterator[tuple[replies.Section, replies.Module, bool]]:
        """Each activity with its main section, and whether students see it.

        Moodle lists subsections last, and in their place a module that is no activity.
        """
        inner = {one.itemid: one for one in self.sections if one.component == "mod_subsection"}
        for section in self.sections:
            for module in section.modules if section.component != "mod_subsection" else ():
                shown = section.visible and module.visible
                if module.modname != "subsection":
                    yield section, module, shown
                elif held := inner.get(module.instance):
                    for one in held.modules:
                        yield section, one, shown and held.visible and one.visible

    def open_modules(self, modname: str) -> list[replies.Module]:
        return [one for one in self.modules.values() if one.modname == modname and one.uservisible]

    @fetched_once
    def members(self) -> dict[int, Member]:
        """Everyone enrolled, also those whose enrolment is suspended or over."""
        users = self._users()
        inactive = {one.id for one in self.people(replies.Identified, onlysuspended=1)}
        return {user.id: self._member(user, active=user.id not in inactive) for user in users}

    @fetched_once
    def students(self) -> dict[int, Member]:
        return {key: one for key, one in self.members.items() if one.role is Role.STUDENT}

    @fetched_once
    def holders(self) -> dict[str, set[int]]:
        wanted = [_EDITS, _SEES_MARKS, *_STUDIES, _SEES_ALL_GROUPS]
        found = self.client.call(
            Function.PEOPLE_WHO_CAN,
            list[replies.Holders],
            coursecapabilities=[{"courseid": self.id, "capabilities": wanted}],
            options=options(userfields="id"),
        )
        return {one.capability: {user.id for user in one.users} for one in found}

    @fetched_once
    def reports(self) -> list[replies.Report]:
        """Of the students who are enrolled now."""
        return self.client.call(Function.GRADES, replies.Reports, courseid=self.id).usergrades

    def reports_of_those_who_left(self, most: int | None = None) -> list[replies.Report]:
        """One call each. In a past course this is everyone, if enrolments have an end."""
        left = {key for key, one in self.students.items() if not one.active}
        found = (
            self.client.about_person(Function.GRADES, replies.Reports, student, courseid=self.id)
            for student in sorted(left - {report.userid for report in self.reports})
        )
        return list(islice((one for reply in found if reply for one in reply.usergrades), most))

    def attempts(self, quiz: int, student: int) -> list[int]:
        """When each was handed in."""
        newer = Function.ATTEMPTS in self.client.site.offered
        function = Function.ATTEMPTS if newer else Function.ATTEMPTS_BEFORE_5
        found = self.client.about_person(
            function, replies.Attempts, student, quizid=quiz, status="all"
        )
        return [one.timefinish for one in found.attempts if one.timefinish] if found else []

    def people(self, shape: type[Shape], userfields: str = "id", **chosen: object) -> list[Shape]:
        return self.client.call(
            Function.PEOPLE,
            list[shape],  # type: ignore[valid-type]
            courseid=self.id,
            options=options(userfields=userfields, **chosen),
        )

    def _users(self) -> list[replies.User]:
        fields, users = ",".join(replies.User.model_fields), list[replies.User]()
        for start in count(0, PEOPLE_A_PAGE):
            page = self.people(replies.User, fields, limitfrom=start, limitnumber=PEOPLE_A_PAGE)
            users += page
            if len(page) < PEOPLE_A_PAGE:
                break
        return users

    def _member(self, user: replies.User, *, active: bool) -> Member:
        role = self._role(user.id)
        kept_apart = self.settings.groupmode == _SEPARATE_GROUPS
        limited = kept_apart and user.id not in self.holders[_SEES_ALL_GROUPS]
        return Member(
            subject=str(user.id),
            lms_id=str(user.id),
            name=user.fullname,
            email=user.email,
            role=role,
            active=active and not user.suspended,
            groups=[str(group.id) for group in user.groups],
            limited_to_groups=limited if role in STAFF else None,
            last_access_at=replies.moment(user.lastcourseaccess),
        )

    def _role(self, user: int) -> Role:
        edits = user in self.holders[_EDITS]
        if user in self.holders[_SEES_MARKS]:
            return Role.INSTRUCTOR if edits else Role.ASSISTANT
        if edits:
            return Role.DESIGNER
        studies = any(user in self.holders[capability] for capability in _STUDIES)
        return Role.STUDENT if studies else Role.OBSERVER

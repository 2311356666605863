"""Who handed in what and when. The gradebook says what changed, and only that is asked about."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from typing import Any

from courselight.adapters.moodle.web_services import omissions, replies
from courselight.adapters.moodle.web_services.client import grant
from courselight.adapters.moodle.web_services.course import MoodleCourse
from courselight.adapters.moodle.web_services.gradebook import Task, percent, tasks_of
from courselight.adapters.moodle.web_services.needs import Function
from courselight.adapters.moodle.web_services.ration import Ration, WaitingLine
from courselight.adapters.moodle.web_services.replies import Grade, moment
from courselight.i18n import _

Row = dict[str, Any]
Grades = Mapping[int, Grade | None]  # of one task, by student


@dataclass(frozen=True)
class Batch:
    rows: list[Row] = field(default_factory=list)
    cursor: dict[str, Any] | None = None
    gap: str | None = None


class Submissions:
    def __init__(
        self, course: MoodleCourse, cursor: Mapping[str, Any], ration: Ration, now: datetime
    ) -> None:
        self._course, self._ration, self._now = course, ration, now
        self._reports = course.reports
        self._left = cursor.get("left")
        ended = moment(course.settings.enddate)
        left = _digest([key for key, one in course.students.items() if not one.active])
        # A finished course is history, of which those who left are the telling part.
        if ended and ended < now and left != self._left:
            self._reports = self._reports + course.reports_of_those_who_left()
            self._left, cursor = left, {}
        self._cursor = cursor
        self._progress: dict[str, Any] = dict(cursor.get("tasks", {}))

    def batches(self) -> Iterator[Batch]:
        """One for each task that changed."""
        by_student = {one.userid: {g.id: g for g in one.gradeitems} for one in self._reports}
        touched = self._touched_assignments()
        closed = {one.instance for one in self._course.open_modules("assign")} - touched.keys()
        tasks = tasks_of(self._course, self._reports)
        # The marks of a task that has gone go too, so one that comes back is read anew.
        self._progress = {
            one.id: self._progress[one.id] for one in tasks if one.id in self._progress
        }
        for task in tasks:
            grades = {
                student: theirs.get(task.grade_item or 0) for student, theirs in by_student.items()
            }
            if any(grade and grade.gradeneedsupdate for grade in grades.values()):
                continue  # Moodle shows no marks while it recalculates
            if quiz := task.instance_of("quiz"):
                rows = self._quiz(task, quiz, grades)
            elif (assignment := task.instance_of("assign")) not in closed:
                rows = self._other(task, assignment, grades, touched=bool(touched.get(assignment)))
            else:
                continue
            if rows:
                yield Batch(rows, {**self._cursor, "tasks": dict(self._progress)})
        refusal = _("Moodle withholds assignments' submissions.") + " "
        yield Batch(
            cursor={"tasks": self._progress, "since": self._ration.settled, "left": self._left},
            gap=refusal + grant("mod/assign:viewgrades")
            if closed
            else omissions.of_marks(self._course),
        )

    def _touched_assignments(self) -> dict[int, bool]:
        """For each that we may read, whether any submission changed since the last pass."""
        instances = [module.instance for module in self._course.open_modules("assign")]
        if not instances:
            return {}
        since = self._cursor.get("since", self._ration.settled)
        found = self._assignments(instances, since)
        return {one.assignmentid: bool(one.submissions) for one in found}

    def _other(self, task: Task, assignment: int, grades: Grades, *, touched: bool) -> list[Row]:
        marks = {student: grade and self._mark(task, grade) for student, grade in grades.items()}
        # A removed submission leaves no trace, so each day begins with a full reading.
        state = _digest([marks, self._now.date()])
        if self._progress.get(task.id) == state and not touched:
            return []
        times = self._hand_ins(assignment, task) if assignment else {}
        self._progress[task.id] = state
        return [
            row
            for student, grade in grades.items()
            for row in self._rows(task, student, grade, times.get(student, []))
        ]

    def _mark(self, task: Task, grade: Grade) -> tuple[object, ...]:
        dates = (grade.gradedatesubmitted, grade.gradedategraded, task.due)
        return percent(grade), self._released(task, grade), *dates

    def _hand_ins(self, assignment: int, task: Task) -> dict[int, list[int]]:
        times: dict[int, list[int]] = {}
        for one in (s for found in self._assignments([assignment]) for s in found.submissions):
            # Moodle lists only the latest attempt. The first came before it was reopened.
            theirs = [min(one.timecreated, task.due or one.timecreated)] * bool(one.attemptnumber)
            theirs += [one.timemodified] * (one.status == "submitted")
            for student in [one.userid] if one.userid else self._members_of(one.groupid):
                times[student] = times.get(student, []) + theirs
        return times

    def _members_of(self, group: int) -> list[int]:
        students = self._course.students
        return [key for key, one in students.items() if str(group) in (one.groups or ())]

    def _assignments(self, instances: list[int], since: int = 0) -> list[replies.Assignment]:
        return self._course.client.call(
            Function.SUBMISSIONS, replies.Assignments, assignmentids=instances, since=since
        ).assignments

    def _quiz(self, task: Task, quiz: int, grades: Grades) -> list[Row]:
        """The gradebook's last attempt stands in until the ration reaches a student."""
        # An attempt that waits for marking by hand is not in the gradebook, so once the quiz has
        # closed those without a mark are asked about too.
        closed_at = task.due if task.due and task.due < self._now.timestamp() else 0
        changed_at = {
            student: (grade and max(grade.gradedatesubmitted or 0, grade.gradedategraded or 0))
            or closed_at
            for student, grade in grades.items()
        }
        state, before = self._undated_state(task, grades), self._progress.get(task.id, {})
        mark = before.get("mark") if before.get("state") == state else None
        line = WaitingLine({key: at for key, at in changed_at.items() if at}, mark, self._ration)
        attempts = {student: self._course.attempts(quiz, student) for student in line.served()}
        self._progress[task.id] = {"state": state, "mark": line.mark}
        return [
            row
            for student in (*line.waiting, *(key for key, at in changed_at.items() if not at))
            for row in self._rows(task, student, grades[student], attempts.get(student, []))
        ]

    def _undated_state(self, task: Task, grades: Grades) -> str:
        """Hiding, releasing and undoing an override change no date."""
        known = {student: grade for student, grade in grades.items() if grade}
        hidden = [student for student, grade in known.items() if not self._released(task, grade)]
        overridden = [student for student, grade in known.items() if grade.gradeisoverridden]
        return _digest([len(hidden) == len(known) or hidden, overridden])

    def _rows(self, task: Task, student: int, grade: Grade | None, times: list[int]) -> list[Row]:
        """A row for each attempt, with the gradebook's mark on the last."""
        key: Row = {"assessment": task.id, "learner": str(student)}
        score = percent(grade) if grade else None
        graded = grade.gradedategraded if grade and score is not None else None
        # An assignment has this date even if it was only opened, by the student or the marker.
        if not times and grade and grade.gradedatesubmitted and not task.instance_of("assign"):
            times = [grade.gradedatesubmitted]
        # A mark without a submission is for work on paper, of which nobody knows that it was
        # late. A zero without one is how teachers record missing work.
        elif not times and score and graded:
            times = [min(graded, task.due or graded)]
            key["inferred"] = True
        rows: list[Row] = [key | {"submitted_at": moment(at)} for at in sorted(set(times))] or [key]
        if times and grade and score is not None:
            graded_at = moment(graded or max(times))
            released_at = graded_at if self._released(task, grade) else None
            rows[-1] |= {"score": score, "graded_at": graded_at, "released_at": released_at}
        return rows

    def _released(self, task: Task, grade: Grade) -> bool:
        on_show = task.module is None or task.module.visible
        return self._course.settings.showgrades and on_show and not grade.gradeishidden


def _digest(value: object) -> str:
    return sha256(repr(value).encode()).hexdigest()[:16]

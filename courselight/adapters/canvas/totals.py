"""How each student ended a course, without what Courselight itself contributed."""

from collections import defaultdict
from typing import NamedTuple

from courselight.adapters.canvas.client import RefusedError
from courselight.adapters.canvas.course import CanvasCourse
from courselight.adapters.canvas.coursework import Coursework, counted_points
from courselight.adapters.canvas.replies import GroupRules, Id, Reply, Time


class _Mark(NamedTuple):
    assignment: str
    group: str | None
    score: float
    points: float


class _Progress(Reply):
    requirement_count: int | None = None
    completed_at: Time | None = None


class _StudentProgress(Reply):
    id: Id
    progress: _Progress = _Progress()


def course_totals(work: Coursework) -> dict[str, float | None]:
    """From 0 to 100. Canvas's own total where we have no part in it; otherwise worked out anew."""
    grades = {one.user_id: one.grades for one in work.course.students}
    ours = any(work.own.include(one) and counted_points(one) for one in work.listed)
    marks: dict[str, list[_Mark]] = defaultdict(list)
    for page in work.submissions({}) if ours or work.own.labels else ():
        for one in page:
            if (assignment := work.graded.get(one.assignment_id)) is None or one.score is None:
                continue
            if not work.is_input(one):
                ours = True
            elif not (one.excused or assignment.omit_from_final_grade):
                group, points = assignment.assignment_group_id, counted_points(assignment)
                marks[one.user_id].append(_Mark(assignment.id, group, one.score, points))
    totals = {}
    for student, given in grades.items():
        in_canvas = given.current_score if given.override_score is None else given.override_score
        total = _total(work, marks[student]) if ours else in_canvas
        totals[student] = None if total is None else min(100.0, max(0.0, total))
    return totals


def completions(course: CanvasCourse) -> dict[str, bool]:
    """Empty where modules have no requirements, or the token may not see progress."""
    try:
        students = course.client.every(_StudentProgress, f"{course.path}/bulk_user_progress")
    except RefusedError:
        return {}
    return {
        one.id: one.progress.completed_at is not None
        for one in students
        if one.progress.requirement_count
    }


def _total(work: Coursework, marks: list[_Mark]) -> float | None:
    weighted = work.course.facts.apply_assignment_group_weights
    earned = possible = 0.0
    for group in work.groups:
        kept = _kept([one for one in marks if one.group == group.id], group.rules or GroupRules())
        score, points = sum(one.score for one in kept), sum(one.points for one in kept)
        if not weighted:
            earned, possible = earned + score, possible + points
        elif points:
            weight = group.group_weight or 0
            earned, possible = earned + weight * score / points, possible + weight
    return 100 * earned / possible if possible else None


def _kept(marks: list[_Mark], rules: GroupRules) -> list[_Mark]:
    """Drops by percentage. Canvas may choose otherwise where points differ within a group."""
    fixed = [one for one in marks if one.assignment in rules.never_drop or not one.points]
    ranked = sorted(set(marks) - set(fixed), key=lambda one: (one.score / one.points, one.points))
    ranked = ranked[min(rules.drop_lowest, len(ranked) - 1) :]
    return fixed + ranked[: max(1, len(ranked) - rules.drop_highest)]

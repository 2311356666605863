"""What is assessed, what it weighs, and totals in which Courselight's own scores have no part."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from courselight.adapters.moodle.web_services.course import MoodleCourse
from courselight.adapters.moodle.web_services.replies import Grade, Module, Report

_PERCENTAGE = re.compile(r"(-?\d+)(?:\D(\d+))?\s*%")  # with the site's decimal mark
_QUIZZES = {"quiz", "lesson", "h5pactivity", "hvp", "scorm"}


@dataclass(frozen=True)
class Task:
    id: str  # the course module's, as in logs, wherever there is one
    title: str
    module: Module | None
    grade_item: int | None
    weight: float | None

    @property
    def due(self) -> int | None:
        return self.module.due if self.module else None

    @property
    def kind(self) -> str:
        return "quiz" if self.module and self.module.modname in _QUIZZES else "assignment"

    def instance_of(self, modname: str) -> int:
        """Its id among the activities of this type, or 0 if it is none that we may open."""
        module = self.module
        return module.instance if module and module.modname == modname and module.uservisible else 0


def tasks_of(course: MoodleCourse, reports: list[Report]) -> list[Task]:
    """Every gradebook item but totals and our own, and the assignments that carry no mark."""
    grades = {one.id: one for report in reports for one in _marks(report, course.own_columns)}
    fullest = max(reports, key=_marks_given, default=None)
    weights = _shares(fullest, course.own_columns) if fullest else {}
    tasks = {}
    for grade in grades.values():
        # A workshop has two items; the first is for the work that is handed in.
        module = None if grade.itemnumber else course.modules.get(grade.cmid or 0)
        key = str(module.id) if module else f"grade-{grade.id}"
        title = module.name if module else grade.title
        tasks[key] = Task(key, title, module, grade.id, weights.get(grade.id))
    for module in course.open_modules("assign"):
        tasks.setdefault(str(module.id), Task(str(module.id), module.name, module, None, None))
    return list(tasks.values())


def percent(grade: Grade) -> float | None:
    if grade.graderaw is None:
        return None
    if grade.grademax is not None and grade.grademax > grade.grademin:
        value = 100 * (grade.graderaw - grade.grademin) / (grade.grademax - grade.grademin)
    elif shown := _PERCENTAGE.search(grade.percentageformatted):
        value = float(f"{shown[1]}.{shown[2] or 0}")
    else:
        return None
    return round(min(max(value, 0), 100), 5)


def course_total(report: Report, own_columns: Collection[int]) -> float | None:
    """Moodle's own total, unless one of our columns counts in it: then the weighted rest."""
    total = next((one for one in report.gradeitems if one.itemtype == "course"), None)
    ours_counts = any(
        one.graderaw is not None if one.weightraw is None else one.weightraw > 0
        for one in report.gradeitems
        if one.id in own_columns
    )
    if total and (total.gradeisoverridden or not ours_counts):
        return percent(total)
    marks, shares = _marks(report, own_columns), _shares(report, own_columns)
    if not any(shares.values()) or all(percent(one) is None for one in marks):
        return None
    # Moodle rounds its weights, which must not put anyone just under a pass mark.
    return round(sum((percent(one) or 0) * shares.get(one.id, 0) for one in marks) / 100, 2)


def _marks(report: Report, own_columns: Collection[int]) -> list[Grade]:
    return [
        one
        for one in report.gradeitems
        if one.itemtype not in ("course", "category")
        and one.id not in own_columns
        and not one.outcomeid
    ]


def _marks_given(report: Report) -> int:
    return sum(one.graderaw is not None for one in report.gradeitems)


def _shares(report: Report, own_columns: Collection[int]) -> dict[int, float]:
    """Out of 100, for the items that count for this student. Without weights, by their points."""
    marks = _marks(report, own_columns)
    categories = {
        one.iteminstance: one.weightraw
        for one in report.gradeitems
        if one.itemtype == "category" and one.weightraw is not None
    }
    if any(one.weightraw for one in marks):
        weights = {
            one.id: (one.weightraw or 0) * categories.get(one.categoryid, 1)
            for one in marks
            if one.weightraw or one.graderaw is not None
        }
    else:
        weights = {one.id: one.grademax or 100 for one in marks if one.graderaw is not None}
    whole = sum(weights.values()) or 1
    return {item: 100 * weight / whole for item, weight in weights.items()}

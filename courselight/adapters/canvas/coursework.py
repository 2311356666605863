"""A course's assignments, without the columns that Courselight fills itself."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from courselight.adapters.canvas.course import CanvasCourse
from courselight.adapters.canvas.replies import Assignment, AssignmentGroup, Submission
from courselight.adapters.fetching import fetched_once
from courselight.addresses import origin_of

_NO_LINK = ("none",)  # the submission types of a column that a tool made by itself


@dataclass(frozen=True)
class OwnColumns:
    """Canvas's REST API does not say which tool owns a column, so this goes by three signs."""

    origin: str  # ours
    labels: frozenset[str] = frozenset()  # of the columns that we may have in this course

    def is_our_link(self, url: str | None) -> bool:
        return origin_of(url or "") == self.origin

    def include(self, assignment: Assignment) -> bool:
        if link := assignment.external_tool_tag_attributes:
            return self.is_our_link(link.url)
        return assignment.submission_types == _NO_LINK and assignment.name in self.labels

    def may_hold(self, assignment: Assignment, submission: Submission) -> bool:
        """A column of ours that was renamed still shows by its marks, which a tool gave."""
        by_a_tool = (submission.grader_id or "").startswith("-")
        return bool(self.labels) and by_a_tool and assignment.submission_types == _NO_LINK


class Coursework:
    def __init__(self, course: CanvasCourse, own: OwnColumns) -> None:
        self.course = course
        self.own = own

    @fetched_once
    def listed(self) -> list[Assignment]:
        # Otherwise a teacher is given the latest of the dates that were set for anyone.
        query = {"override_assignment_dates": "false"}
        return self.course.client.every(Assignment, f"{self.course.path}/assignments", query)

    @fetched_once
    def graded(self) -> dict[str, Assignment]:
        """What students are set and marked on, by id."""
        return {
            one.id: one
            for one in self.listed
            if one.published and one.grading_type != "not_graded" and not self.own.include(one)
        }

    @fetched_once
    def groups(self) -> list[AssignmentGroup]:
        return self.course.client.every(AssignmentGroup, f"{self.course.path}/assignment_groups")

    def weights(self) -> dict[str, float]:
        points = {key: counted_points(one) for key, one in self.graded.items()}
        if not self.course.facts.apply_assignment_group_weights:
            return points
        of_group = {key: one.assignment_group_id or "" for key, one in self.graded.items()}
        totals: Counter[str] = Counter()
        for key, group in of_group.items():
            totals.update({group: points[key]})
        shares = {one.id: (one.group_weight or 0) / (totals[one.id] or 1) for one in self.groups}
        return {key: points[key] * shares.get(group, 0) for key, group in of_group.items()}

    def submissions(self, query: Mapping[str, Any]) -> Iterator[list[Submission]]:
        path = f"{self.course.path}/students/submissions"
        return self.course.client.pages(Submission, path, {"student_ids[]": "all", **query})

    def is_input(self, submission: Submission) -> bool:
        assignment = self.graded.get(submission.assignment_id)
        return assignment is not None and not self.own.may_hold(assignment, submission)


def counted_points(assignment: Assignment) -> float:
    return 0 if assignment.omit_from_final_grade else assignment.points_possible or 0

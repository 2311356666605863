"""The parts of Canvas's replies that we read. All else, such as what people wrote, ends here."""

from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, StringConstraints

Time = Annotated[AwareDatetime, AfterValidator(lambda time: time.astimezone(UTC))]
Id = Annotated[str, StringConstraints(pattern=r"^[0-9~]{1,40}$")]  # safe in a path


class Reply(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, frozen=True)


class User(Reply):
    id: Id
    name: str | None = None


class Account(Reply):
    name: str
    uuid: str | None = None


class Term(Reply):
    start_at: Time | None = None
    end_at: Time | None = None


class Teacher(Reply):
    display_name: str | None = None


class Course(Reply):
    id: Id
    name: str | None = None
    course_code: str | None = None
    workflow_state: str | None = None
    start_at: Time | None = None
    end_at: Time | None = None
    restrict_enrollments_to_course_dates: bool | None = None
    time_zone: str | None = None
    apply_assignment_group_weights: bool | None = None
    # These come through `include[]`, which a scoped key may ignore without a word.
    term: Term | None = None
    total_students: int | None = None
    lti_context_id: str | None = None
    public_description: str | None = None
    account_name: str | None = None
    teachers: tuple[Teacher, ...] = ()

    @property
    def starts_at(self) -> datetime | None:
        return self._in_force(self.start_at, self.term.start_at if self.term else None)

    @property
    def ends_at(self) -> datetime | None:
        return self._in_force(self.end_at, self.term.end_at if self.term else None)

    def _in_force(self, own: datetime | None, terms: datetime | None) -> datetime | None:
        """A course that follows its term may still carry dates of its own, which Canvas ignores."""
        return (own or terms) if self.restrict_enrollments_to_course_dates else (terms or own)


class Grades(Reply):
    current_score: float | None = None
    override_score: float | None = None


class Enrollment(Reply):
    user_id: Id
    type: str
    enrollment_state: str
    course_section_id: str | None = None
    limit_privileges_to_course_section: bool | None = None
    created_at: Time | None = None
    updated_at: Time | None = None
    last_activity_at: Time | None = None
    user: User | None = None
    grades: Grades = Grades()


class ToolLink(Reply):
    url: str | None = None


class Assignment(Reply):
    id: Id
    name: str = ""
    assignment_group_id: str | None = None
    due_at: Time | None = None
    updated_at: Time | None = None
    points_possible: float | None = None
    grading_type: str | None = None
    submission_types: tuple[str, ...] = ()
    published: bool = True
    only_visible_to_overrides: bool | None = None
    visible_to_everyone: bool | None = None  # false also where its module is for some only
    omit_from_final_grade: bool | None = None
    muted: bool | None = None  # some of its marks are not posted
    graded_submissions_exist: bool | None = None
    quiz_id: str | None = None
    is_quiz_lti_assignment: bool | None = None
    external_tool_tag_attributes: ToolLink | None = None

    @property
    def due_for_all_at(self) -> datetime | None:
        """None where it is set for some students only, as the others would seem to miss it."""
        for_some = self.only_visible_to_overrides or self.visible_to_everyone is False
        return None if for_some else self.due_at


class GroupRules(Reply):
    drop_lowest: int = 0
    drop_highest: int = 0
    never_drop: tuple[str, ...] = ()


class AssignmentGroup(Reply):
    id: Id
    group_weight: float | None = None
    rules: GroupRules | None = None


class Attempt(Reply):
    submitted_at: Time | None = None
    graded_at: Time | None = None
    score: float | None = None


class Submission(Attempt):
    assignment_id: Id
    user_id: Id
    posted_at: Time | None = None
    grader_id: str | None = None  # negative where a tool or a quiz gave the mark
    excused: bool | None = None
    missing: bool | None = None
    submission_history: tuple[Attempt, ...] = ()

"""An exercise or exam as its author describes it."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, Field, StringConstraints, model_validator

from courselight.i18n import N_, _
from courselight.practice.quizzes.drawing import Recipe
from courselight.practice.quizzes.terms import Release

MOST_QUESTIONS = 200
MOST_ATTEMPTS = 100
MOST_MINUTES = 7 * 24 * 60


def _plausible(moment: datetime) -> datetime:
    if not 2000 <= moment.year < 2200:
        raise ValueError(_("The year looks wrong."))
    return moment


Moment = Annotated[datetime, AfterValidator(_plausible)]  # in the course's zone, if it names none
Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=120)]


class Plan(BaseModel):
    title: Title = Field(title=N_("Title"))
    instructions: str = Field("", max_length=10_000, title=N_("Instructions"))
    published: bool = False
    question_keys: list[str] = []
    shuffle: bool = False

    # The rest is for exams only.
    draws: dict[str, Annotated[int, Field(ge=1, le=MOST_QUESTIONS)]] = {}
    draws_exam_only: bool = False
    opens_at: Moment | None = Field(None, title=N_("Opens"))
    closes_at: Moment | None = Field(None, title=N_("Closes"))
    minutes: int | None = Field(None, ge=1, le=MOST_MINUTES, title=N_("Time limit"))
    attempts: int = Field(1, ge=1, le=MOST_ATTEMPTS, title=N_("Attempts"))
    score_release: Release = Release.AFTER_CLOSE
    answer_release: Release = Release.AFTER_CLOSE
    named: bool = False

    @property
    def recipe(self) -> Recipe:
        return Recipe(set(self.question_keys), self.draws, self.draws_exam_only, self.shuffle)

    @model_validator(mode="after")
    def _scores_come_out(self) -> Self:
        if self.score_release is Release.NEVER:
            raise ValueError(_("Choose when students see their score."))
        return self


class Allowance(BaseModel):
    """What one student gets on top of an exam's terms."""

    minutes: int = Field(0, ge=0, le=MOST_MINUTES, title=N_("Extra minutes"))
    attempts: int = Field(0, ge=0, le=MOST_ATTEMPTS, title=N_("Extra attempts"))
    closes_at: Moment | None = Field(None, title=N_("Later close"))

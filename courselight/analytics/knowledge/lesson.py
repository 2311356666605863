"""What is learnt, in the form in which it is stored and shown. Weeks are numbered from 1."""

from statistics import mean

from pydantic import BaseModel

RESULT = "result"  # the variable that the paths lead to: the mark
EARLIER_STUDY = "earlier_study"  # stands for the concept classes where items are not known


class Habits(BaseModel):
    """What one group did in one week."""

    shares: dict[str, float]  # by feature class: how many of them used it
    days: float  # active days, at the median


class PathWeek(BaseModel):
    number: int
    passed: Habits
    others: Habits | None  # of those who did not pass and had not left yet
    steps: list[str]  # the feature classes that most who passed used
    least_days: int  # three in four of those who passed were active this often
    interprets: list[str]  # the feature classes that set the two groups apart most


class PathCoefficient(BaseModel):
    cause: str
    outcome: str
    estimate: float  # standardised
    error: float
    p: float


class PathFit(BaseModel):
    students: int
    paths: list[PathCoefficient]
    chi_square: float
    degrees: int
    p: float | None  # of the misfit. A model that leaves out no path has none, and no RMSEA
    rmsea: float | None
    cfi: float
    srmr: float

    @property
    def is_good(self) -> bool:
        """By the customary limits."""
        close = self.rmsea is not None and self.rmsea <= 0.08
        return close and self.cfi >= 0.9 and self.srmr <= 0.08


class Stage(BaseModel):
    """A key warning interval, or the weeks before, between or after them."""

    first: int
    last: int
    key: bool
    route: list[list[str]]  # feature classes in their usual order; no order within an inner list
    days: float
    kept_by_passed: float | None
    kept_by_others: float | None
    passed_fit: PathFit | None = None
    others_fit: PathFit | None = None

    def holds(self, week: int | None) -> bool:
        return week is not None and self.first <= week <= self.last

    @property
    def tested_paths(self) -> list[tuple[str, str]]:
        paths = (path for fit in (self.passed_fit, self.others_fit) if fit for path in fit.paths)
        return list(dict.fromkeys((path.cause, path.outcome) for path in paths))


class Lesson(BaseModel):
    passed: int
    others: int
    weeks: list[PathWeek]  # without holidays, and weeks of which too little is known
    stages: list[Stage]
    kept_by_passed: dict[int, float]  # by week
    kept_by_others: dict[int, float]

    @property
    def key_intervals(self) -> list[Stage]:
        return [stage for stage in self.stages if stage.key]

    @property
    def habits(self) -> dict[int, Habits]:
        """Of those who passed, by week."""
        return {week.number: week.passed for week in self.weeks}

    def is_key(self, week: int | None) -> bool:
        return any(stage.holds(week) for stage in self.key_intervals)

    def typical_shares(self, stage: Stage, feature: str) -> tuple[float, float | None]:
        """How many of those who passed, and of the others, used it in a week of the stage."""
        weeks = [week for week in self.weeks if stage.holds(week.number)]
        others = [week.others.shares.get(feature, 0) for week in weeks if week.others]
        passed = mean(week.passed.shares.get(feature, 0) for week in weeks)
        return passed, mean(others) if others else None


class ClassSoFar(BaseModel):
    length: int  # of the course, in weeks
    holidays: list[int]
    weeks_over: int
    habits: dict[int, Habits]  # by week
    kept: dict[int, float]

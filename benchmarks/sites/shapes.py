"""How large each simulated site is, and how its courses differ."""

from dataclasses import dataclass

import numpy as np

_ZONES = ("Europe/Vienna", "America/Chicago", "Australia/Sydney", "Asia/Kolkata")


@dataclass(frozen=True)
class Shape:
    seed: int
    students: int
    questions: int  # in the largest course
    courses: int = 1
    enrolments: int = 0  # in all courses, if there are several
    past_runs: int = 1  # how many of the courses have one
    listings: int = 180  # in the catalogue: a multiple of 36


SHAPES = {
    "seminar": Shape(101, students=25, questions=120, listings=36),
    "course": Shape(102, students=400, questions=2_000),
    "large": Shape(103, students=4_000, questions=20_000),
    "faculty": Shape(104, 3_000, 600, courses=50, enrolments=9_800, past_runs=3),
}
MULTIPLES = {"institution": ("faculty", 10)}
NAMES = [*SHAPES, *MULTIPLES]


@dataclass(frozen=True)
class Class:
    """One course of a site. The first is the largest."""

    number: int
    seed: tuple[int, int]
    students: list[int]
    zone: str
    weeks: int
    weeks_in: int
    variants: int  # how many materials of each kind a week has
    questions: int
    has_past_run: bool

    @property
    def lms_id(self) -> str:
        return str(self.number + 2)


def classes_of(shape: Shape) -> list[Class]:
    random = np.random.default_rng(shape.seed)
    weights = np.sort(random.lognormal(0, 1, shape.courses))[::-1]
    sizes = (weights / weights.sum() * (shape.enrolments or shape.students)).round().astype(int)
    sizes = sizes.clip(6, shape.students)
    with_past = set(np.linspace(0, shape.courses, shape.past_runs, endpoint=False).astype(int))

    def one(number: int, size: int) -> Class:
        practises = number == 0 or random.random() < 0.4
        return Class(
            number,
            (shape.seed, number),
            students=np.sort(random.choice(shape.students, size, replace=False)).tolist(),
            zone=_ZONES[shape.seed % len(_ZONES)],
            weeks=int(random.integers(13, 18)) if number else 16,
            weeks_in=int(random.integers(7, 12)) if number else 11,
            variants=int(random.integers(1, 5)) if number else 3,
            questions=practises * max(40, int(shape.questions * size / sizes[0])),
            has_past_run=number in with_past,
        )

    return [one(number, size) for number, size in enumerate(sizes)]

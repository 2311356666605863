"""The ways of answering a set of questions, other than a learning session."""

from enum import StrEnum


class Mode(StrEnum):
    SELF_TEST = "self_test"
    EXERCISE = "exercise"
    EXAM = "exam"
    COMPETITION = "competition"

    @property
    def marks_at_once(self) -> bool:
        """Each answer is final and gets feedback. Otherwise all can change until hand-in."""
        return self in (Mode.EXERCISE, Mode.COMPETITION)

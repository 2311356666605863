"""The choices that an instructor has about when questions come back."""

from enum import StrEnum

REST_MINUTES = 20  # asked sooner, a missed question tests only the last minute's reading


class Strategy(StrEnum):
    MEMORY = "memory"  # `analytics.memory`
    UTILITY = "utility"  # `practice.utility`

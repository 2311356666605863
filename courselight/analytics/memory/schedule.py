"""When a course's weights are fitted again."""

from datetime import timedelta

CHECK_EVERY = timedelta(hours=1)


def next_fit_at(fitted_on: int) -> int:
    """The length that the log must reach, after a fit to this many answers."""
    return fitted_on + min(max(fitted_on // 10, 200), 20_000)

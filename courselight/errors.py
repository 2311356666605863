"""Failures whose message is fit to show to the person who can mend them."""


class CourselightError(Exception):
    """An expected failure. Pages, commands and the job list show its text as it is."""


class InputError(CourselightError):
    """What someone typed or uploaded cannot be used. The message says where and why."""


class NotFoundError(CourselightError):
    """The thing does not exist, or belongs to a course that is not the viewer's."""


class NotAllowedError(CourselightError):
    """The viewer's role does not allow this."""


class PassingError(CourselightError):
    """Another system failed in a way that a later attempt may not meet."""

    def __init__(self, *arguments: object, retry_after: float | None = None) -> None:
        super().__init__(*arguments)
        self.retry_after = retry_after  # seconds, where that system has asked for a pause


class NotTakenError(PassingError):
    """The other system certainly did not act on the request, so it is safe to send again."""


class LastingError(CourselightError):
    """Another system refused, and will refuse again until a person changes something."""

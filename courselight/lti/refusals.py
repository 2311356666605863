"""Why a launch is refused, each with its cause and the way out."""

from enum import Enum

from courselight.errors import CourselightError
from courselight.i18n import N_, _

_REOPEN = N_("Go back to your course and open Courselight again.")
_REOPEN_OR_ASK = N_(
    "Open Courselight again from your course. If this keeps happening, show this page to "
    "your LMS administrator."
)


class Refusal(Enum):
    NOT_A_LAUNCH = (
        400,
        N_("This address only works when an LMS opens it."),
        _REOPEN,
    )
    OLD_LTI_VERSION = (
        400,
        N_("The LMS used LTI 1.1, but Courselight needs LTI 1.3."),
        N_(
            "Your LMS administrator must install the tool as LTI 1.3, with a client id instead of "
            "a consumer key and secret. Courselight's admin console shows how."
        ),
    )
    UNKNOWN_PLATFORM = (
        400,
        N_("This LMS is not registered with Courselight."),
        N_("An administrator must register it in Courselight's admin console, with these values."),
    )
    AMBIGUOUS_PLATFORM = (
        400,
        N_("The LMS sent no client id, and its issuer is registered more than once."),
        N_("An administrator must make the LMS send its client id, or remove a registration."),
    )
    PLATFORM_DISABLED = (
        403,
        N_("Courselight is switched off for this LMS."),
        N_("An administrator can switch it on again in Courselight's admin console."),
    )
    UNKNOWN_DEPLOYMENT = (
        403,
        N_("This installation of Courselight has not been approved yet."),
        N_("It is now listed in the admin console, where an administrator can approve it."),
    )
    COURSE_ERASED = (
        403,
        N_("This course has been erased from Courselight."),
        N_(
            "To start it afresh, an administrator can lift the erasure under People in the console."
        ),
    )
    NOT_SIGNED_IN = (
        401,
        N_("The LMS could not tell who you are. Your sign-in there may have ended."),
        N_("Sign in to the LMS again, then open Courselight from your course."),
    )
    PLATFORM_ERROR = (400, N_("The LMS refused to start Courselight."), _REOPEN_OR_ASK)
    UNKNOWN_LOGIN = (400, N_("This launch was not started by Courselight."), _REOPEN)
    EXPIRED = (401, N_("This launch has expired."), _REOPEN)
    ALREADY_USED = (401, N_("This launch has already been used."), _REOPEN)
    CLOCK = (
        401,
        N_("The clocks of the LMS and of Courselight disagree."),
        N_("An administrator must set both servers to the right time, for example with NTP."),
    )
    WRONG_RECIPIENT = (
        401,
        N_("The launch does not match the login that asked for it."),
        _REOPEN_OR_ASK,
    )
    BAD_SIGNATURE = (401, N_("The launch's signature is not valid."), _REOPEN_OR_ASK)
    UNKNOWN_KEY = (
        401,
        N_("The launch is signed with a key that the LMS does not publish."),
        N_("An administrator should check this LMS's key set URL in Courselight's admin console."),
    )
    KEYS_UNAVAILABLE = (
        424,
        N_("Courselight could not fetch the LMS's keys to check the launch."),
        N_("Try again in a minute. If it persists, an administrator can run a connection check."),
    )
    KEYS_DELAYED = (
        429,
        N_("Courselight is about to fetch the LMS's new keys."),
        N_("This page continues by itself in a few seconds."),
    )
    MALFORMED = (400, N_("The LMS sent a launch that is not valid LTI 1.3."), _REOPEN_OR_ASK)
    NO_COOKIES = (
        403,
        N_("Your browser does not let Courselight keep you signed in here."),
        N_("Open it in a new window, or allow cookies for this site."),
    )

    def __init__(self, status: int, cause: str, way_out: str) -> None:
        self.status, self.cause, self.way_out = status, cause, way_out


class LaunchRefusedError(CourselightError):
    """`detail` is for whoever mends it. It never holds a token or a personal claim."""

    def __init__(self, refusal: Refusal, detail: str = "") -> None:
        super().__init__(_(refusal.cause))
        self.refusal = refusal
        self.detail = detail[:400]

"""Trying a connection for real, and naming the cure for what fails."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from urllib.parse import urlsplit

from requests import Response

from courselight.addresses import is_loopback
from courselight.clock import Clock
from courselight.errors import CourselightError
from courselight.i18n import N_, _
from courselight.lti.key_sets import keys_in
from courselight.lti.registration import Registration
from courselight.lti.replies import PlatformRefusedError
from courselight.lti.service_client import request_token
from courselight.lti.signing import BACKDATED_SECONDS, SigningKey
from courselight.lti.tool_description import ToolUrls
from courselight.lti.vocabulary import CANVAS, MOODLE, ROSTER_SCOPE, SCOPES
from courselight.transport import Transport

_PUBLIC_URL_CURE = N_(
    "Set COURSELIGHT_PUBLIC_URL to the https address at which your proxy serves Courselight, "
    "restart, and give the LMS the new URLs."
)
_BLOCKED_CURE = N_(
    "Moodle blocks private addresses, and ports other than 80 and 443. Under Site administration > "
    "General > Security > HTTP security, take the entries that match %(host)s, by address or by "
    "name, out of “cURL blocked hosts list”, and add %(port)s to “cURL allowed ports list”. Moodle "
    "must also trust Courselight's certificate."
)
_CLIENT_CURE = N_(
    "Check the client id, the access token URL and its audience (a trailing slash matters), that "
    "the tool or key is switched on, and that the LMS can reach %(jwks)s."
)
_SCOPE_CURES = {
    MOODLE: N_(
        "Edit the tool in Moodle. Under Services, set “IMS LTI Names and Role Provisioning” to "
        "retrieve members, and “IMS LTI Assignment and Grade Services” to sync grades and manage "
        "columns."
    ),
    CANVAS: N_("Edit the developer key in Canvas and switch them on under LTI Advantage Services."),
}
_FIRST_LAUNCH_CURES = {
    MOODLE: N_(
        "A new tool is Pending in Moodle, which does not tell us so. Under Site administration > "
        "Plugins > External tool > Manage tools, press Activate. Then switch it on in a course "
        "under More > LTI External tools, and add it as an activity."
    ),
    CANVAS: N_(
        "Switch the developer key on, install the app by its client id in an account or course, "
        "and enable Courselight under the course's Settings > Navigation."
    ),
}


@dataclass(frozen=True)
class Finding:
    subject: str
    result: str
    cure: str | None = None
    failed: bool = False  # a finding with a cure may still be only a step left to take


def _failure(subject: str, result: object, cure: str) -> Finding:
    return Finding(subject, str(result), cure, failed=True)


def no_launch_yet(registration: Registration) -> Finding:
    cure = _FIRST_LAUNCH_CURES.get(registration.product or "", N_("Add the tool to a course."))
    return Finding(_("First launch"), _("No launch has arrived yet."), _(cure))


@dataclass(frozen=True)
class ConnectionCheck:
    transport: Transport
    registration: Registration
    urls: ToolUrls
    key: SigningKey
    now: Clock

    def findings(self, reached_at: str | None) -> Iterator[Finding]:
        """`reached_at` is the origin at which the admin's own browser found us, if there is one."""
        yield self._public_url(reached_at)
        yield from self._platform_keys()
        yield self._token()

    def _public_url(self, reached_at: str | None) -> Finding:
        subject, origin = _("Courselight's public address"), self.urls.origin
        if is_loopback(origin) and not is_loopback(self.registration.auth_url):
            result = _("%s cannot be reached from another machine.") % origin
            return _failure(subject, result, _(_PUBLIC_URL_CURE))
        try:
            ours = self.key.kid in keys_in(self.transport.request("GET", self.urls.jwks))
        except CourselightError as error:
            return _failure(subject, f"{self.urls.jwks}: {error}", _(_PUBLIC_URL_CURE))
        if not ours:
            result = _("%s serves another installation's keys.") % self.urls.jwks
            return _failure(subject, result, _(_PUBLIC_URL_CURE))
        if reached_at not in (None, origin):
            result = _("You opened %(used)s, but LMSs are sent to %(origin)s.")
            return Finding(
                subject, result % {"used": reached_at, "origin": origin}, _(_PUBLIC_URL_CURE)
            )
        return Finding(subject, _("%s serves our keys.") % self.urls.jwks)

    def _platform_keys(self) -> Iterator[Finding]:
        subject = _("The LMS's keys")
        try:
            reply = self.transport.request("GET", self.registration.jwks_url)
            count = len(keys_in(reply))
        except CourselightError as error:
            cure = _("Check the key set URL, and that this server may reach it.")
            yield _failure(subject, error, cure)
            return
        yield Finding(subject, _("Fetched. Usable keys: %d.") % count)
        with suppress(KeyError, ValueError, TypeError):  # a server need not tell its time
            yield self._clocks(reply)

    def _clocks(self, reply: Response) -> Finding:
        cached_for = float(reply.headers.get("Age", 0))
        ahead = (parsedate_to_datetime(reply.headers["Date"]) - self.now()).total_seconds()
        if min(abs(ahead), abs(ahead + cached_for)) < BACKDATED_SECONDS:
            return Finding(_("Clocks"), _("They agree."))
        result = (
            _("The LMS's clock is %d s ahead.")
            if ahead > 0
            else _("The LMS's clock is %d s behind.")
        )
        cure = _("Set both servers to the right time, for example with NTP.")
        return _failure(_("Clocks"), result % abs(round(ahead)), cure)

    def _token(self) -> Finding:
        subject = _("Access to rosters and grades")
        try:
            # One at a time: Canvas refuses a whole request for one scope that it does not allow.
            missing = [scope for scope in SCOPES if not self._is_granted(scope)]
        except PlatformRefusedError as refusal:
            return self._token_refusal(subject, refusal)
        except CourselightError as error:
            return _failure(subject, error, _("Check the access token URL."))
        if not missing:
            return Finding(subject, _("The LMS gave a token for every scope."))
        names = ", ".join(scope.rpartition("/")[2] for scope in missing)
        cure = _SCOPE_CURES.get(self.registration.product or "", N_("Allow them in the LMS."))
        result = _("The LMS withholds these scopes: %s.") % names
        return Finding(subject, result, _(cure), failed=ROSTER_SCOPE in missing)

    def _is_granted(self, scope: str) -> bool:
        try:
            token = request_token(self.transport, self.registration, self.key, [scope], self.now())
        except PlatformRefusedError as refusal:
            if "invalid_scope" in refusal.body:
                return False
            raise
        return token.scope is None or scope in token.scope.split()

    def _token_refusal(self, subject: str, refusal: PlatformRefusedError) -> Finding:
        if "fix_jwks_alg" not in refusal.body:
            return _failure(subject, refusal, _(_CLIENT_CURE) % {"jwks": self.urls.jwks})
        address = urlsplit(self.urls.origin)
        cure = _(_BLOCKED_CURE) % {"host": address.hostname, "port": address.port or 443}
        return _failure(subject, _("Moodle could not fetch %s.") % self.urls.jwks, cure)

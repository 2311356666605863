"""Login and launch on pylti1p3, with its faults mended. No other module imports it.

The library keeps the order of the checks and the rules for each kind of message. Its own state,
nonce, key and time checks let bad launches in, so each is replaced here.
"""

import json
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, Self, cast

import jwt
import requests
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPublicKey
from pydantic import ValidationError
from pylti1p3.exception import LtiException
from pylti1p3.message_launch import MessageLaunch
from pylti1p3.oidc_login import OIDCLogin
from pylti1p3.registration import Registration as LibraryRegistration

from courselight.lti.launch import Launch
from courselight.lti.login import LOGIN_LIFE, Login
from courselight.lti.messages import first_fault, without_nulls
from courselight.lti.refusals import LaunchRefusedError, Refusal
from courselight.lti.registration import Registration

CLOCK_LEEWAY_SECONDS = 60

KeyFinder = Callable[[str, str], RSAPublicKey]

_STATE_PREFIX = "state-"  # the library's
_UNUSED_CONNECTIONS = requests.Session()  # or the library would build some for every launch


def authorization_url(registration: Registration, login: Login, state: str, launch_url: str) -> str:
    return _OIDCLogin(registration, login, state)._prepare_redirect_url(launch_url)


def posted_state(form: Mapping[str, str]) -> str:
    """The state of a post that looks like an LTI 1.3 launch. Anything else is explained."""
    refuse_old_version(form)
    if error := form.get("error"):
        reasons = {
            "login_required": Refusal.NOT_SIGNED_IN,
            "launch_no_longer_valid": Refusal.EXPIRED,
        }
        detail = " ".join(filter(None, [error, form.get("error_description")]))
        raise LaunchRefusedError(reasons.get(error, Refusal.PLATFORM_ERROR), detail)
    if not form.get("id_token"):
        raise LaunchRefusedError(Refusal.NOT_A_LAUNCH, "no id_token")
    return form.get("state", "").removeprefix(_STATE_PREFIX)


def refuse_old_version(form: Mapping[str, str]) -> None:
    if "oauth_consumer_key" in form or form.get("lti_version", "").startswith("LTI-"):
        raise LaunchRefusedError(Refusal.OLD_LTI_VERSION)


def verify_launch(
    id_token: str, login: Login, registration: Registration, find_key: KeyFinder, now: datetime
) -> Launch:
    """The caller must still check the browser and the deployment, and use the nonce up."""
    message = _MessageLaunch(id_token, login, registration, find_key, now)
    try:
        message.validate()
        return message.launch
    except ValidationError as invalid:
        raise LaunchRefusedError(Refusal.MALFORMED, first_fault(invalid)) from None
    except LtiException as error:
        raise LaunchRefusedError(Refusal.MALFORMED, str(error)) from None


class _NoStorage:
    """Takes the place of the library's cookies and session: the signed state carries it all."""

    def set_cookie(self, name: str, value: str, seconds: int) -> None:
        pass

    def save_nonce(self, nonce: str) -> None:
        pass


_NOTHING: Any = _NoStorage()


class _OIDCLogin(OIDCLogin[Any, Any, Any, Any, Any]):
    def __init__(self, registration: Registration, login: Login, state: str) -> None:
        super().__init__(_NOTHING, _NOTHING, session_service=_NOTHING, cookie_service=_NOTHING)
        self._platform, self._login, self._state = registration, login, state

    def validate_oidc_login(self) -> LibraryRegistration:
        found = LibraryRegistration().set_client_id(self._platform.client_id)
        return found.set_auth_login_url(self._platform.auth_url)

    def _get_request_param(self, key: str) -> str:
        return self._login.login_hint if key == "login_hint" else self._login.message_hint

    def _get_uuid(self) -> str:
        return self._state

    def _generate_nonce(self) -> str:
        return self._login.nonce

    def get_redirect(self, url: str) -> Any:
        return url


class _MessageLaunch(MessageLaunch[Any, Any, Any, Any]):
    launch: Launch

    def __init__(
        self, id_token: str, login: Login, platform: Registration, find: KeyFinder, now: datetime
    ) -> None:
        super().__init__(
            _NOTHING,
            _NOTHING,
            session_service=_NOTHING,
            cookie_service=_NOTHING,
            requests_session=_UNUSED_CONNECTIONS,
        )
        self._id_token, self._login, self._platform = id_token, login, platform
        self._find_key, self._now = find, now.timestamp()

    def _get_request_param(self, key: str) -> str:
        return self._id_token

    def validate_state(self) -> Self:
        return self  # reading `login` from the state has done that

    def validate_jwt_format(self) -> Self:
        super().validate_jwt_format()
        if not all(isinstance(part, dict) for part in self._jwt.values()):
            raise LtiException("The token does not hold JSON objects.")
        return self

    def validate_nonce(self) -> Self:
        if self._claims.get("nonce") != self._login.nonce:
            raise LaunchRefusedError(Refusal.WRONG_RECIPIENT, "nonce")
        return self

    def validate_registration(self) -> Self:
        """Security Framework 5.1.3. Other audiences pass only if `azp` says the token is ours."""
        claims, client_id = self._claims, self._platform.client_id
        if claims.get("iss") != self._platform.issuer:
            raise LaunchRefusedError(Refusal.WRONG_RECIPIENT, "iss")
        audience = claims["aud"] if isinstance(claims.get("aud"), list) else [claims.get("aud")]
        if client_id not in audience:
            raise LaunchRefusedError(Refusal.WRONG_RECIPIENT, "aud")
        if claims.get("azp", client_id if len(audience) == 1 else None) != client_id:
            raise LaunchRefusedError(Refusal.WRONG_RECIPIENT, "azp")
        return self

    def validate_jwt_signature(self) -> Self:
        header = self._jwt["header"]
        if header.get("alg") != "RS256":
            raise LaunchRefusedError(Refusal.BAD_SIGNATURE, "alg must be RS256")
        if not (isinstance(kid := header.get("kid"), str) and kid):
            raise LaunchRefusedError(Refusal.BAD_SIGNATURE, "no kid")
        key = self._find_key(self._platform.jwks_url, kid)
        try:
            jwt.api_jws.decode(self._id_token, key, algorithms=["RS256"])
        except jwt.PyJWTError:
            raise LaunchRefusedError(Refusal.BAD_SIGNATURE) from None
        self._validate_times()
        return self

    def validate_deployment(self) -> Self:
        return self  # the caller's, as it lists unknown ones for approval

    def validate_message(self) -> Self:
        # JSON can hold half an emoji, which no page or database can.
        claims = json.loads(json.dumps(self._claims, ensure_ascii=False).encode(errors="replace"))
        # Types first: the library's rules assume them, and that no claim is null.
        self.launch = Launch.model_validate(claims)
        self._jwt["body"] = cast(Any, without_nulls(claims))
        super().validate_message()
        return self

    def save_launch_data(self) -> Self:
        return self  # raw claims hold secrets, such as Moodle's session key

    @property
    def _claims(self) -> Mapping[str, Any]:
        return self._jwt["body"]

    def _validate_times(self) -> None:
        issued, expires = self._seconds("iat"), self._seconds("exp")
        ahead = max(issued, self._seconds("nbf", issued)) - self._now
        if ahead > CLOCK_LEEWAY_SECONDS:
            raise LaunchRefusedError(Refusal.CLOCK, f"the LMS is {ahead:.0f} s ahead")
        oldest = self._now - CLOCK_LEEWAY_SECONDS
        if expires < oldest or issued < oldest - LOGIN_LIFE.total_seconds():
            # A token cannot really be older than the login whose nonce it holds.
            behind = self._login.started - issued
            clock = f"the LMS's clock seems {behind:.0f} s behind Courselight's"
            raise LaunchRefusedError(
                Refusal.EXPIRED, clock if behind > CLOCK_LEEWAY_SECONDS else ""
            )

    def _seconds(self, claim: str, default: float | None = None) -> float:
        value = self._claims.get(claim, default)
        if not isinstance(value, int | float) or not 0 <= value < 1e11:
            raise LtiException(f"The {claim} claim is missing or not a time.")
        return value

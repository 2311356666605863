"""A login that waits for its launch.

It travels, signed, as the OIDC `state`. So a state cannot be paired with another login's nonce or
platform, and a visitor who is not yet known makes us store nothing.
"""

import hmac
from dataclasses import astuple, dataclass
from datetime import datetime, timedelta
from hashlib import sha256

from itsdangerous import BadData, URLSafeSerializer

from courselight.lti.refusals import LaunchRefusedError, Refusal

LOGIN_LIFE = timedelta(minutes=10)


@dataclass(frozen=True)
class Login:
    platform_id: int
    nonce: str
    started: float
    login_hint: str  # the hints let a new window start the same login again
    message_hint: str
    storage_target: str


class LoginSigner:
    def __init__(self, key: bytes) -> None:
        self._key = key
        self._serializer = URLSafeSerializer(key, signer_kwargs={"digest_method": sha256})

    def sign(self, login: Login) -> str:
        return self._serializer.dumps(astuple(login))

    def read(self, state: str, now: datetime) -> Login:
        try:
            login = Login(*self._serializer.loads(state))
        except BadData:
            raise LaunchRefusedError(Refusal.UNKNOWN_LOGIN) from None
        if now.timestamp() - login.started >= LOGIN_LIFE.total_seconds():
            raise LaunchRefusedError(Refusal.EXPIRED)
        return login

    def browser_proof(self, login: Login) -> str:
        """Given only to the browser that began the login, which must show it with the launch."""
        return hmac.new(self._key, f"proof of {login.nonce}".encode(), "sha256").hexdigest()

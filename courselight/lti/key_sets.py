"""Platforms' public keys, fetched seldom and yet never out of date."""

from dataclasses import dataclass, field
from math import inf
from threading import Lock
from time import monotonic

from cryptography.hazmat.primitives.asymmetric.rsa import RSAPublicKey
from jwt import PyJWK, PyJWTError
from requests import Response

from courselight.clock import Clock
from courselight.errors import CourselightError, PassingError
from courselight.i18n import _
from courselight.lti.refusals import LaunchRefusedError, Refusal
from courselight.transport import Transport

FRESH_SECONDS = 3600  # how long a key that the platform has withdrawn may still be accepted
USABLE_SECONDS = 24 * 3600  # the same while the platform's key set cannot be fetched
SECONDS_PER_FETCH = 3
FETCH_BURST = 4
_PATIENCE_SECONDS = 1  # with another launch's fetch, counted from its start


def keys_in(reply: Response) -> dict[str, RSAPublicKey]:
    """The RS256 keys of a key set by id. Anything else is an error, and so is never cached."""
    try:
        listed = reply.json()["keys"] if reply.status_code == 200 else []
        keys = {jwk["kid"]: key for jwk in listed if (key := _rs256_key(jwk))}
    except (ValueError, KeyError, TypeError, AttributeError):
        keys = {}
    if not keys:
        raise PassingError(_("The reply (HTTP %d) holds no RS256 key.") % reply.status_code)
    return keys


def _rs256_key(jwk: dict[str, str]) -> RSAPublicKey | None:
    if "kid" not in jwk or (jwk.get("alg", "RS256"), jwk.get("use", "sig")) != ("RS256", "sig"):
        return None
    try:
        key = PyJWK(jwk, "RS256").key
    except PyJWTError:
        return None
    return key if isinstance(key, RSAPublicKey) else None


@dataclass
class _KeySet:
    keys: dict[str, RSAPublicKey] = field(default_factory=dict)
    fetched_at: float = 0
    fault: str | None = None  # of the latest fetch
    missing_kid: str | None = None  # looked for in vain by the latest fetch
    rested_at: float = 0  # when the whole burst of fetches is allowed again
    overdue_at: float = inf  # when others stop waiting for the fetch that is under way
    lock: Lock = field(default_factory=Lock)

    def key(self, kid: str, now: float, life: float) -> RSAPublicKey | None:
        return self.keys.get(kid) if now - self.fetched_at < life else None

    def take_turn(self, kid: str, now: float) -> bool:
        # An id that has just missed gets half the burst, which leaves room for a real new key.
        allowed = FETCH_BURST / 2 if kid == self.missing_kid else FETCH_BURST
        rested_at = max(self.rested_at, now) + SECONDS_PER_FETCH
        if rested_at - now > allowed * SECONDS_PER_FETCH:
            return False
        self.rested_at = rested_at
        return True


class KeySets:
    """An unknown key id causes a fetch. Past the rate limit its launch is delayed, not refused."""

    def __init__(self, transport: Transport, clock: Clock) -> None:
        self._transport = transport
        self._clock = clock
        self._sets: dict[str, _KeySet] = {}

    def key(self, url: str, kid: str) -> RSAPublicKey:
        known, now = self._sets.setdefault(url, _KeySet()), self._clock().timestamp()
        if key := known.key(kid, now, FRESH_SECONDS):
            return key
        # A platform that hangs may hold one of the server's threads, not one for each launch.
        patience = min(max(0, known.overdue_at - monotonic()), _PATIENCE_SECONDS)
        if known.lock.acquire(timeout=patience):
            try:
                just_failed = known.fault and now < known.rested_at
                if not known.key(kid, now, FRESH_SECONDS) and known.take_turn(kid, now):
                    known.overdue_at = monotonic() + (0 if just_failed else _PATIENCE_SECONDS)
                    self._fetch(url, known, kid, now)
            finally:
                known.overdue_at = inf
                known.lock.release()
        if key := known.key(kid, now, USABLE_SECONDS):
            return key
        if known.fault:
            raise LaunchRefusedError(Refusal.KEYS_UNAVAILABLE, known.fault)
        looked = known.missing_kid == kid
        raise LaunchRefusedError(Refusal.UNKNOWN_KEY if looked else Refusal.KEYS_DELAYED)

    def _fetch(self, url: str, known: _KeySet, kid: str, now: float) -> None:
        try:
            known.keys = keys_in(self._transport.request("GET", url))
        except CourselightError as error:
            known.fault = str(error)
            # Launches that queued behind a slow failure must not each wait for their own.
            one_turn_left = self._clock().timestamp() + (FETCH_BURST - 1) * SECONDS_PER_FETCH
            known.rested_at = max(known.rested_at, one_turn_left)
        else:
            known.fetched_at, known.fault = now, None
            known.missing_kid = None if kid in known.keys else kid
            if kid in known.keys:  # no stranger can make a fetch succeed, so its turn goes back
                known.rested_at -= SECONDS_PER_FETCH

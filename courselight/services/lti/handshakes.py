"""Taking a browser from the platform's login request to a verified launch."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from hmac import compare_digest

from sqlalchemy import bindparam, select

from courselight.lti import handshake
from courselight.lti.key_sets import KeySets
from courselight.lti.launch import Launch
from courselight.lti.login import Login, LoginSigner
from courselight.lti.refusals import LaunchRefusedError, Refusal
from courselight.lti.tool_description import ToolUrls
from courselight.services.site import Site
from courselight.store.tables.platforms import Deployment, Platform, UsedNonce
from courselight.transport import Transport

_BY_ISSUER = select(Platform).where(Platform.issuer == bindparam("issuer"))
_BY_CLIENT = _BY_ISSUER.where(Platform.client_id == bindparam("client_id"))
_BY_ID = select(Platform).where(Platform.id == bindparam("id"))


@dataclass(frozen=True)
class BegunLogin:
    platform: Platform
    login: Login
    browser_proof: str
    authorization_url: str


@dataclass(frozen=True)
class VerifiedLaunch:
    """Signed by the platform for this login. Whether this browser began it is still to be seen."""

    platform: Platform
    login: Login
    browser_proof: str
    launch: Launch

    @cached_property
    def sites(self) -> list[str]:
        return list(dict.fromkeys(self.launch.sites(self.platform) + self.platform.sites))

    def is_proved_by(self, proof: str | None) -> bool:
        return compare_digest((proof or "").encode(), self.browser_proof.encode())


class Handshakes:
    """One for each process, as it keeps the platforms' keys."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._signer = LoginSigner(site.vault.key_for("logins"))
        self._key_sets = KeySets(Transport(seconds=5, max_bytes=1 << 20), site.now)
        self._launch_url = ToolUrls(site.settings.origin).launch

    def begin(self, request: Mapping[str, str]) -> BegunLogin:
        handshake.refuse_old_version(request)
        for name in ("iss", "login_hint"):
            if not request.get(name):
                raise LaunchRefusedError(Refusal.NOT_A_LAUNCH, f"no {name}")
        platform = self._platform_asking(request)
        login = Login(
            platform_id=platform.id,
            nonce=secrets.token_hex(16),
            started=self._site.now().timestamp(),
            login_hint=request["login_hint"],
            message_hint=request.get("lti_message_hint", ""),
            storage_target=request.get("lti_storage_target", ""),
        )
        state = self._signer.sign(login)
        url = handshake.authorization_url(platform, login, state, self._launch_url)
        return BegunLogin(platform, login, self._signer.browser_proof(login), url)

    def verify(self, form: Mapping[str, str]) -> VerifiedLaunch:
        now = self._site.now()
        login = self._signer.read(handshake.posted_state(form), now)
        with self._site.database.read() as session:
            platform = session.scalar(_BY_ID, {"id": login.platform_id})
        if platform is None:
            raise LaunchRefusedError(Refusal.UNKNOWN_LOGIN)
        launch = handshake.verify_launch(
            form["id_token"], login, _enabled(platform), self._key_sets.key, now
        )
        return VerifiedLaunch(platform, login, self._signer.browser_proof(login), launch)

    def refuse_if_used(self, login: Login) -> None:
        with self._site.database.read() as session:
            if session.get(UsedNonce, login.nonce):
                raise LaunchRefusedError(Refusal.ALREADY_USED)

    def _platform_asking(self, request: Mapping[str, str]) -> Platform:
        issuer, client_id = request["iss"], request.get("client_id", "")
        deployment = request.get("lti_deployment_id") or request.get("deployment_id")
        if "\0" in f"{issuer}{client_id}{deployment}":
            raise LaunchRefusedError(Refusal.NOT_A_LAUNCH)
        wanted = {"issuer": issuer, "client_id": client_id}
        with self._site.database.read() as session:
            found = session.scalars(_BY_CLIENT if client_id else _BY_ISSUER, wanted).all()
            if len(found) > 1 and deployment:  # the client id is optional in a login
                deployed = _BY_ISSUER.join(Deployment).where(Deployment.lti_id == deployment)
                found = session.scalars(deployed, wanted).all() or found
        if not found:
            detail = f"issuer {issuer}, client id {client_id or '(none)'}"
            raise LaunchRefusedError(Refusal.UNKNOWN_PLATFORM, detail)
        if len(found) > 1:
            raise LaunchRefusedError(Refusal.AMBIGUOUS_PLATFORM, f"issuer {issuer}")
        return _enabled(found[0])


def _enabled(platform: Platform) -> Platform:
    if not platform.enabled:
        raise LaunchRefusedError(Refusal.PLATFORM_DISABLED)
    return platform

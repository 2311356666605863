"""Registering LMSs and approving their deployments."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session, selectinload

from courselight.addresses import origin_of, secure_url
from courselight.errors import InputError, NotFoundError
from courselight.i18n import _
from courselight.lti.registration import PlatformDetails
from courselight.services.history.finished import ONLY_HISTORY
from courselight.services.site import Site
from courselight.store.tables.courses import Course
from courselight.store.tables.platforms import Deployment, Platform, ServiceToken
from courselight.store.upsert import insert


@dataclass(frozen=True)
class PlatformInUse:
    platform: Platform  # with its deployments
    courses: int


def register_platform(site: Site, details: PlatformDetails) -> Platform:
    """Stating the same registration again only adds its deployment. It never replaces one."""
    columns = _checked(details)
    with site.database.write() as session:
        platform = _find(session, columns["issuer"], columns["client_id"])
        if platform is None:
            platform = Platform(**columns, created_at=site.now())
            session.add(platform)
            session.flush()
        elif any(getattr(platform, url) != columns[url] for url in _ENDPOINTS):
            raise InputError(
                _("This issuer and client id are already registered with other URLs, as %s.")
                % platform.name
            )
        if details.deployment_id:
            _approve(site, session, platform.id, details.deployment_id)
        session.refresh(platform, ["deployments"])
    return platform


def edit_platform(site: Site, platform_id: int, details: PlatformDetails) -> None:
    columns = _checked(details)
    with site.database.write() as session:
        platform = stored_platform(session, platform_id)
        if _find(session, columns["issuer"], columns["client_id"]) not in (None, platform):
            raise InputError(_("Another platform has this issuer and client id."))
        for name, value in (columns | {"product": columns["product"] or platform.product}).items():
            setattr(platform, name, value)
        session.execute(delete(ServiceToken).filter_by(platform_id=platform_id))


def set_enabled(site: Site, platform_id: int, *, enabled: bool) -> None:
    """A disabled platform keeps its data, but its launches, sessions and syncs stop at once."""
    with site.database.write() as session:
        stored_platform(session, platform_id).enabled = enabled


def remove_platform(site: Site, platform_id: int, *, confirmed_name: str) -> None:
    """Deletes every course, person and answer that came through it."""
    with site.database.write() as session:
        if confirmed_name.strip() != stored_platform(session, platform_id).name:
            raise InputError(_("Type the platform's name exactly to remove it."))
        session.execute(delete(Platform).filter_by(id=platform_id))


def approve_deployment(site: Site, platform_id: int, lti_id: str) -> None:
    with site.database.write() as session:
        _approve(site, session, stored_platform(session, platform_id).id, lti_id)


def withdraw_deployment(site: Site, platform_id: int, lti_id: str) -> None:
    """Stops its launches. It is forgotten only if it has no course, so no data is lost."""
    with site.database.write() as session:
        wanted = select(Deployment).filter_by(platform_id=platform_id, lti_id=lti_id)
        if deployment := session.scalar(wanted):
            deployment.approved = False
            if not session.scalar(
                select(Course.id).filter_by(deployment_id=deployment.id).limit(1)
            ):
                session.delete(deployment)


def list_platforms(site: Site) -> list[PlatformInUse]:
    courses = (
        select(func.count())
        .select_from(Course)
        .join(Deployment)
        .where(Deployment.platform_id == Platform.id, ~ONLY_HISTORY)
        .scalar_subquery()
    )
    listed = select(Platform, courses).options(selectinload(Platform.deployments))
    with site.database.read() as session:
        rows = session.execute(listed.order_by(Platform.name, Platform.id))
        return [PlatformInUse(*row) for row in rows]


def get_platform(site: Site, platform_id: int) -> PlatformInUse:
    for one in list_platforms(site):
        if one.platform.id == platform_id:
            return one
    raise NotFoundError(_("There is no such platform."))


def stored_platform(session: Session, platform_id: int) -> Platform:
    if platform := session.get(Platform, platform_id):
        return platform
    raise NotFoundError(_("There is no such platform."))


_ENDPOINTS = ("auth_url", "token_url", "jwks_url")


def _checked(details: PlatformDetails) -> dict[str, Any]:
    issuer, client_id = details.issuer.strip(), details.client_id.strip()
    if not client_id:
        raise InputError(_("The client id is missing."))
    endpoints = {
        "auth_url": secure_url(details.auth_url, _("The authentication URL")),
        "token_url": secure_url(details.token_url, _("The access token URL")),
        "jwks_url": secure_url(details.jwks_url, _("The key set URL")),
    }
    return endpoints | {
        "issuer": secure_url(issuer, _("The issuer")),
        "client_id": client_id,
        "name": (details.name or "").strip() or urlsplit(issuer).netloc,
        "token_audience": (details.token_audience or "").strip() or None,
        "product": details.product,
        "sites": [origin_of(secure_url(url, _("A site"))) for url in details.sites],
    }


def _find(session: Session, issuer: str, client_id: str) -> Platform | None:
    return session.scalar(select(Platform).filter_by(issuer=issuer, client_id=client_id))


def _approve(site: Site, session: Session, platform_id: int, lti_id: str) -> None:
    if not 0 < len(lti_id.strip()) <= 255:
        raise InputError(_("A deployment id has 1 to 255 characters."))
    session.execute(
        insert(session, Deployment)
        .values(
            platform_id=platform_id, lti_id=lti_id.strip(), approved=True, created_at=site.now()
        )
        .on_conflict_do_update(index_elements=["platform_id", "lti_id"], set_={"approved": True})
    )

"""A client for one platform's LTI services, with tokens shared by all workers."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import timedelta
from functools import partial

from sqlalchemy import select

from courselight.errors import LastingError, PassingError
from courselight.i18n import _, naming_lms
from courselight.lti.replies import PlatformRefusedError
from courselight.lti.service_client import ServiceClient, request_token
from courselight.lti.vocabulary import PRODUCT_NAMES
from courselight.services.lti.tool_keys import signing_key
from courselight.services.site import Site
from courselight.store.tables.courses import Course
from courselight.store.tables.platforms import Deployment, Platform, ServiceToken
from courselight.store.upsert import put
from courselight.transport import Transport

_EARLY = timedelta(minutes=1)


def connected_course(site: Site, course_id: int) -> tuple[Course, Platform] | None:
    """None once the course is gone, or its platform or deployment is switched off."""
    with site.database.read() as session:
        row = session.execute(
            select(Course, Platform)
            .join(Course.deployment)
            .join(Deployment.platform)
            .where(Course.id == course_id, Deployment.approved, Platform.enabled)
        ).first()
    return (row[0], row[1]) if row else None


@contextmanager
def service_client(site: Site, platform: Platform) -> Iterator[ServiceClient]:
    """Teachers read the errors that are raised within this, so those name the LMS."""
    name = PRODUCT_NAMES.get(platform.product)
    with closing(Transport(max_bytes=64 << 20)) as transport, naming_lms(name):
        yield ServiceClient(transport, partial(_token, site, platform, transport))


def _token(site: Site, platform: Platform, transport: Transport, scope: str, *, renew: bool) -> str:
    key = {"platform_id": platform.id, "scopes": scope}
    with site.database.read() as session:
        stored = session.get(ServiceToken, key)
    if stored and stored.expires_at > site.now() and not renew:
        return site.vault.decrypt(stored.sealed_token)
    try:
        granted = request_token(transport, platform, signing_key(site), [scope], site.now())
    except PlatformRefusedError as refusal:
        # An LMS also refuses when it cannot fetch our keys, as while the web server restarts.
        failure = LastingError if "invalid_scope" in refusal.body else PassingError
        raise failure(
            _("The LMS gave no access token. An admin can run the connection check. %s") % refusal
        ) from None
    columns = {
        "sealed_token": site.vault.encrypt(granted.access_token),
        "expires_at": site.now() + timedelta(seconds=granted.expires_in) - _EARLY,
    }
    with site.database.write() as session:
        put(session, ServiceToken, key, columns)
    return granted.access_token

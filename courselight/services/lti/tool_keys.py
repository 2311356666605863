"""The keys that we sign with: made on first use, sealed in the database, rotated with overlap."""

from datetime import timedelta

from sqlalchemy import delete, or_, select, update
from sqlalchemy.orm import Session

from courselight.lti.signing import SigningKey
from courselight.services.site import Site
from courselight.store.tables.platforms import ToolKey

NOTICE = timedelta(hours=1)  # a new key is public this long before it signs
OVERLAP = timedelta(days=7)  # and the old one stays public this long


def published_keys(site: Site) -> list[ToolKey]:
    """Newest first."""
    published = select(ToolKey).where(
        or_(ToolKey.published_until.is_(None), ToolKey.published_until > site.now())
    )
    with site.database.read() as session:
        keys = list(session.scalars(published.order_by(ToolKey.signs_from.desc(), ToolKey.kid)))
    if keys:
        return keys
    # Two processes may each add one. Both are published, and all then pick the same.
    with site.database.write() as session:
        _add_key(site, session, timedelta())
    return published_keys(site)


def public_key_set(site: Site) -> dict[str, list[dict[str, str]]]:
    return {"keys": [_unsealed(site, key).public_jwk for key in published_keys(site)]}


def signing_key(site: Site) -> SigningKey:
    keys = published_keys(site)
    return _unsealed(site, next((key for key in keys if key.signs_from <= site.now()), keys[-1]))


def rotate_keys(site: Site, *, leaked: bool = False) -> None:
    """If the old keys have `leaked` they are withdrawn at once, with no overlap."""
    published_keys(site)
    now = site.now()
    with site.database.write() as session:
        if leaked:
            session.execute(delete(ToolKey))
        else:
            session.execute(delete(ToolKey).where(ToolKey.published_until <= now))
            current = update(ToolKey).where(ToolKey.published_until.is_(None))
            session.execute(current.values(published_until=now + OVERLAP))
        _add_key(site, session, timedelta() if leaked else NOTICE)


def _add_key(site: Site, session: Session, notice: timedelta) -> None:
    key = SigningKey.generate()
    sealed_pem = site.vault.encrypt(key.pem)
    session.add(ToolKey(kid=key.kid, sealed_pem=sealed_pem, signs_from=site.now() + notice))


def _unsealed(site: Site, key: ToolKey) -> SigningKey:
    return SigningKey.from_pem(key.kid, site.vault.decrypt(key.sealed_pem))

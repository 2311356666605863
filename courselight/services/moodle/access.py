"""Giving and taking back access to a Moodle site. Nothing is saved until it has worked once."""

from contextlib import closing
from dataclasses import dataclass

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from courselight.adapters.moodle.log_readers import SqlAccount, SqlReader
from courselight.adapters.moodle.web_services.client import Client
from courselight.adapters.moodle.web_services.needs import Function
from courselight.adapters.moodle.web_services.replies import SiteInfo
from courselight.errors import InputError, NotFoundError
from courselight.i18n import _
from courselight.lti.vocabulary import MOODLE
from courselight.services.courses.calendar import not_ended_by
from courselight.services.jobs.queue import enqueue_each
from courselight.services.platforms import get_platform
from courselight.services.site import Site
from courselight.store.tables.courses import Course
from courselight.store.tables.moodle import MoodleDatabase, MoodleToken
from courselight.store.tables.platforms import Deployment, Platform

PATIENCE = 20  # seconds for one call while an admin waits
_NO_COURSE = "-1"


@dataclass(frozen=True)
class Access:
    platform: Platform
    deployment: Deployment
    token: MoodleToken | None
    database: MoodleDatabase | None


def moodle_platform(site: Site, platform_id: int) -> Platform:
    """One that was registered by hand has no product until its first launch."""
    platform = get_platform(site, platform_id).platform
    if platform.product not in (None, MOODLE):
        raise NotFoundError(_("This platform is not a Moodle."))
    return platform


def accesses(site: Site, platform: Platform) -> list[Access]:
    with site.database.read() as session:
        every = (
            Access(
                platform, one, session.get(MoodleToken, one.id), session.get(MoodleDatabase, one.id)
            )
            for one in platform.deployments
        )
        return [one for one in every if one.deployment.approved or one.token or one.database]


def access_of(site: Site, platform_id: int, deployment_id: int) -> Access:
    for access in accesses(site, moodle_platform(site, platform_id)):
        if access.deployment.id == deployment_id:
            return access
    raise NotFoundError(_("There is no such deployment."))


def save_token(site: Site, access: Access, token: str) -> None:
    token = token.strip()
    if not (token.isascii() and token.isalnum()):
        raise InputError(_("A Moodle token has letters and digits only. Copy it again."))
    with closing(Client(access.platform.issuer, token, seconds=PATIENCE)) as client:
        info = client.site
    row = MoodleToken(
        deployment_id=access.deployment.id,
        sealed_token=site.vault.encrypt(token),
        username=info.username,
        functions=_ours(info),
    )
    _save(site, row)


def note_service(site: Site, deployment_id: int, info: SiteInfo) -> None:
    """Follow a Moodle admin who has added functions to the token's service, or removed some."""
    with site.database.write() as session:
        token = session.get(MoodleToken, deployment_id)
        if token and token.functions != _ours(info):
            token.functions = _ours(info)
            _sync_running_courses(site, session, deployment_id)


def save_database(site: Site, access: Access, account: SqlAccount) -> None:
    try_database(account)
    row = MoodleDatabase(
        deployment_id=access.deployment.id,
        account=account.model_dump(exclude={"password"}),
        sealed_password=site.vault.encrypt(account.password),
    )
    _save(site, row)


def try_database(account: SqlAccount) -> int | None:
    """When the site last logged anything."""
    with closing(SqlReader(account, _NO_COURSE, seconds=PATIENCE)) as reader:
        reader.link_titles(0)
        return reader.read(0, 0, 1).newest


def forget(site: Site, access: Access, what: type[MoodleToken | MoodleDatabase]) -> None:
    """Asks nothing of Moodle, so it works on a dead token too. The courses keep their data."""
    with site.database.write() as session:
        session.execute(delete(what).filter_by(deployment_id=access.deployment.id))


def _ours(info: SiteInfo) -> list[str]:
    return [function.value for function in Function if function in info.offered]


def _save(site: Site, row: MoodleToken | MoodleDatabase) -> None:
    with site.database.write() as session:
        session.merge(row)
        _sync_running_courses(site, session, row.deployment_id)


def _sync_running_courses(site: Site, session: Session, deployment_id: int) -> None:
    courses = (
        select(Course.id).filter_by(deployment_id=deployment_id).where(not_ended_by(site.now()))
    )
    enqueue_each(site, session, "sync_course", session.scalars(courses))

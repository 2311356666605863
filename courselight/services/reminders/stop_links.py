"""A link that stops one person's reminders in one course, and can do nothing else."""

from itsdangerous import BadData, URLSafeSerializer

from courselight.errors import NotFoundError
from courselight.i18n import _
from courselight.services.reminders.subscriptions import unsubscribe
from courselight.services.site import Site

STOP_PATH = "/reminders/stop/"


def stop_link(site: Site, course_id: int, person_id: int) -> str:
    return site.settings.origin + STOP_PATH + _signer(site).dumps([course_id, person_id])


def stop_by_link(site: Site, token: str) -> None:
    try:
        course_id, person_id = _signer(site).loads(token)
    except BadData:
        raise NotFoundError(
            _("This link is incomplete. Copy all of it from the message.")
        ) from None
    unsubscribe(site, course_id, person_id)


def _signer(site: Site) -> URLSafeSerializer:
    return URLSafeSerializer(site.vault.key_for("stopping reminders"))

"""The session that a launch opens, good for one course only."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import and_, bindparam, select, true
from sqlalchemy.orm import Session

from courselight.lti.vocabulary import PRODUCT_NAMES
from courselight.roles import Role
from courselight.services.access import Viewer
from courselight.services.features import Feature
from courselight.services.site import Site
from courselight.services.tokens import hash_token, new_token
from courselight.store.prepared import Prepared, as_loaded
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.platforms import Deployment, Platform
from courselight.store.tables.privacy import HAS_OPTED_OUT
from courselight.store.tables.sessions import DisabledFeature, LaunchSession

SESSION_LIFE = timedelta(hours=21)  # up to 20, WCAG 2.2.1 asks for a warning and an extension

_COURSE, _MEMBERSHIP = Course.__table__.columns, Membership.__table__.columns
# A row for each feature that the admin has switched off, or one if there is none.
_VISIT = (
    select(LaunchSession.role, LaunchSession.language, LaunchSession.framed_by, HAS_OPTED_OUT)
    .add_columns(Platform.product, DisabledFeature.feature, *_COURSE, *_MEMBERSHIP)
    .select_from(LaunchSession)
    .join(Course, Course.id == LaunchSession.course_id)
    .join(Deployment, Deployment.id == Course.deployment_id)
    .join(Platform, Platform.id == Deployment.platform_id)
    .join(
        Membership,
        and_(Membership.course_id == Course.id, Membership.person_id == LaunchSession.person_id),
    )
    .outerjoin(DisabledFeature, true())
    .where(
        LaunchSession.token_hash == bindparam("token_hash"),
        LaunchSession.course_id == bindparam("course_id"),
        LaunchSession.expires_at > bindparam("now"),
        Membership.left_at.is_(None),
        Deployment.approved,
        Platform.enabled,
    )
)
_FIND = Prepared(lambda _dialect: _VISIT)


@dataclass(frozen=True)
class Visit:
    viewer: Viewer
    language: str
    framed_by: list[str]
    lms_name: str | None


def open_session(
    site: Site,
    session: Session,
    membership: Membership,
    role: Role,
    *,
    language: str = "en",
    framed_by: Sequence[str] = (),
) -> str:
    """Returns the token that the browser must show from now on."""
    token = new_token()
    session.add(
        LaunchSession(
            token_hash=hash_token(token),
            course_id=membership.course_id,
            person_id=membership.person_id,
            role=role,
            language=language,
            framed_by=list(framed_by),
            expires_at=site.now() + SESSION_LIFE,
        )
    )
    return token


def find_visit(site: Site, token: str, course_id: int) -> Visit | None:
    wanted = {"token_hash": hash_token(token), "course_id": course_id, "now": site.now()}
    with site.database.read_prepared() as connection:
        rows = _FIND.rows(connection, wanted)
    if not rows:
        return None
    launched_as, language, framed_by, opted_out, product, _feature, *columns = rows[0]
    course = as_loaded(Course, columns[: len(_COURSE)])
    membership = as_loaded(Membership, columns[len(_COURSE) :])
    # Staff rights follow the roster at once; a teacher who switched role stays a student.
    role = Role.STUDENT if launched_as is Role.STUDENT else membership.role
    features = frozenset(Feature).difference(course.features_off, (row.feature for row in rows))
    viewer = Viewer(course, membership, role, features, opted_out)
    return Visit(viewer, language, framed_by, PRODUCT_NAMES.get(product))

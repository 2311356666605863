"""Accounts for the admin console. No LMS role leads here."""

from datetime import timedelta

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import delete, func, select

from courselight.errors import CourselightError, InputError, NotFoundError
from courselight.i18n import _
from courselight.services.launch_sessions import SESSION_LIFE
from courselight.services.site import Site
from courselight.services.tokens import hash_token, new_token
from courselight.store.tables.sessions import Admin, AdminSession, SignInAttempt

SHORTEST_PASSWORD = 12
MAX_ATTEMPTS = 5
ATTEMPT_WINDOW = timedelta(minutes=15)

# OWASP's smallest Argon2id setting: each attempt holds this memory in the web process.
_hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


class TooManyAttemptsError(CourselightError):
    pass


def list_admins(site: Site) -> list[Admin]:
    with site.database.read() as session:
        return list(session.scalars(select(Admin).order_by(Admin.username)))


def add_admin(site: Site, username: str, password: str) -> Admin:
    username, password_hash = _normal(username), _hash(password)
    if not 0 < len(username) <= 100:
        raise InputError(_("A user name needs 1 to 100 characters."))
    with site.database.write() as session:
        if session.scalar(select(Admin.id).where(Admin.username == username)):
            raise InputError(_("There is already an admin called %s.") % username)
        admin = Admin(username=username, password_hash=password_hash, created_at=site.now())
        session.add(admin)
    return admin


def set_password(site: Site, username: str, password: str) -> None:
    """Also ends their sessions and lifts a lock-out."""
    username, password_hash = _normal(username), _hash(password)
    with site.database.write() as session:
        admin = session.scalar(select(Admin).where(Admin.username == username))
        if admin is None:
            raise NotFoundError(_("There is no admin called %s.") % username)
        admin.password_hash = password_hash
        session.execute(delete(AdminSession).filter_by(admin_id=admin.id))
        session.execute(delete(SignInAttempt).filter_by(username_hash=_disguise(site, username)))


def remove_admin(site: Site, admin_id: int, *, by: Admin) -> None:
    if admin_id == by.id:
        raise InputError(_("You cannot remove yourself. Ask another admin."))
    with site.database.write() as session:
        session.execute(delete(Admin).filter_by(id=admin_id))


def verify_password(site: Site, username: str, password: str) -> Admin:
    """Throttled for each user name, whether or not it exists."""
    username = _normal(username)
    _count_attempt(site, username)
    with site.database.read() as session:
        admin = session.scalar(select(Admin).where(Admin.username == username))
    if not _matches(admin, password) or admin is None:
        raise InputError(_("The user name or the password is wrong."))
    with site.database.write() as session:
        session.execute(delete(SignInAttempt).filter_by(username_hash=_disguise(site, username)))
    return admin


def sign_in(site: Site, username: str, password: str) -> str:
    """Returns the token of a new session."""
    admin, token = verify_password(site, username, password), new_token()
    with site.database.write() as session:
        expires_at = site.now() + SESSION_LIFE
        session.add(
            AdminSession(token_hash=hash_token(token), admin_id=admin.id, expires_at=expires_at)
        )
    return token


def sign_out(site: Site, token: str) -> None:
    with site.database.write() as session:
        session.execute(delete(AdminSession).filter_by(token_hash=hash_token(token)))


def find_admin(site: Site, token: str) -> Admin | None:
    with site.database.read() as session:
        return session.scalar(
            select(Admin)
            .join(AdminSession)
            .where(AdminSession.token_hash == hash_token(token))
            .where(AdminSession.expires_at > site.now())
        )


def _count_attempt(site: Site, username: str) -> None:
    # Stored before it is counted, so that guesses sent side by side see each other.
    now, disguised = site.now(), _disguise(site, username)
    attempt = SignInAttempt(username_hash=disguised, expires_at=now + ATTEMPT_WINDOW)
    with site.database.write() as session:
        session.add(attempt)
    with site.database.write() as session:
        recent = session.execute(
            select(func.count()).where(
                SignInAttempt.username_hash == disguised, SignInAttempt.expires_at > now
            )
        ).scalar_one()
        if recent > MAX_ATTEMPTS:
            session.execute(delete(SignInAttempt).filter_by(id=attempt.id))
    if recent > MAX_ATTEMPTS:
        raise TooManyAttemptsError(_("Too many attempts. Try again in 15 minutes."))


def _matches(admin: Admin | None, password: str) -> bool:
    if admin is None:
        _hasher.hash(password)  # takes as long, so the delay does not tell which names exist
        return False
    try:
        return _hasher.verify(admin.password_hash, password)
    except VerificationError:
        return False


def _hash(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise InputError(_("A password needs at least %d characters.") % SHORTEST_PASSWORD)
    return _hasher.hash(password)


def _normal(username: str) -> str:
    return username.strip().casefold()


def _disguise(site: Site, username: str) -> str:
    return site.vault.key_for(f"sign-in attempt by {username}").hex()

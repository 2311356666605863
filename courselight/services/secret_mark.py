"""Refusing a secret that is not the database's, before anything is encrypted with it."""

from sqlalchemy import select

from courselight.errors import LastingError
from courselight.store.database import Database
from courselight.store.tables.monitoring import SecretMark
from courselight.store.tables.platforms import ToolKey
from courselight.store.upsert import insert
from courselight.vault import Vault


def mark_of(vault: Vault) -> str:
    return vault.key_for("marking the database").hex()


def is_marked(database: Database) -> bool:
    with database.read() as session:
        return session.scalar(select(SecretMark.id)) is not None


def require_own_secret(database: Database, vault: Vault) -> None:
    """The first secret to open a database becomes its own."""
    ours = mark_of(vault)
    if not is_marked(database):
        with database.write() as session:
            if sealed := session.scalar(select(ToolKey.sealed_pem).limit(1)):
                vault.decrypt(sealed)
            first = insert(session, SecretMark).values(id=1, mark=ours)
            session.execute(first.on_conflict_do_nothing())
    with database.read() as session:
        if session.scalar(select(SecretMark.mark)) != ours:
            raise LastingError(
                "This database was written with another secret. Give every part the same "
                "COURSELIGHT_SECRET, or restore the secret file that belongs to it."
            )

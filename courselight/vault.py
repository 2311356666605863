"""The one secret that lives outside the database, and what is derived from it."""

import hmac
import os
import secrets
from base64 import urlsafe_b64encode
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from cryptography.fernet import Fernet, InvalidToken

from courselight.errors import LastingError


class Vault:
    def __init__(self, secret: str) -> None:
        self._secret = secret.encode()
        self._fernet = Fernet(urlsafe_b64encode(self.key_for("encryption")))

    def key_for(self, purpose: str) -> bytes:
        """A key that is of no use for any other purpose."""
        return hmac.digest(self._secret, purpose.encode(), "sha256")

    def encrypt(self, text: str) -> str:
        return self._fernet.encrypt(text.encode()).decode()

    def decrypt(self, sealed: str) -> str:
        try:
            return self._fernet.decrypt(sealed).decode()
        except InvalidToken:
            raise LastingError(
                "This database was written with another secret. "
                "Restore the secret file or COURSELIGHT_SECRET that belongs to it."
            ) from None


def secret_from(file: Path) -> str:
    """The secret in `file`, generated on first use."""
    if not file.exists():
        store_secret(file, secrets.token_urlsafe(48))
    return file.read_text().strip()


def store_secret(file: Path, secret: str) -> None:
    """Readable by its owner alone, and on disk before it is used. One that is there stays."""
    # Linking a finished file lets processes that start together agree on one secret.
    with NamedTemporaryFile("w", dir=file.parent) as draft, suppress(FileExistsError):
        draft.write(secret)
        draft.flush()
        os.fsync(draft.fileno())
        file.hardlink_to(draft.name)
    sync_folder(file.parent)


def sync_folder(folder: Path) -> None:
    """A file's new name survives a power cut only once its folder is written out."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)

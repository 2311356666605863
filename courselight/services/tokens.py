"""Bearer tokens of our own. Only their hashes are stored, so a backup signs nobody in."""

import secrets
from hashlib import sha256


def new_token() -> str:
    return secrets.token_urlsafe(32)


def hash_token(token: str) -> str:
    return sha256(token.encode()).hexdigest()

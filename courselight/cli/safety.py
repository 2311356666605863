"""Settings with which the service refuses to start."""

import os
from difflib import get_close_matches

from courselight.addresses import is_loopback, is_secure
from courselight.errors import InputError
from courselight.services.site import secret_file
from courselight.settings import PREFIX, Settings

_FEWEST_DIFFERENT_CHARACTERS = 8  # 32 random hexadecimal digits have about 14


def refuse_unsafe(settings: Settings, *, is_whole_service: bool) -> None:
    _refuse_misspelt_names()
    if is_loopback(settings.origin):
        return
    if not is_secure(settings.origin):
        raise InputError(
            "COURSELIGHT_PUBLIC_URL must start with https://, or sessions and grades cross the "
            "network unencrypted. Plain http is for loopback only."
        )
    secrets = {"SECRET": settings.secret, "METRICS_TOKEN": settings.metrics_token}
    for name, secret in secrets.items():
        if secret and len(set(secret.get_secret_value())) < _FEWEST_DIFFERENT_CHARACTERS:
            raise InputError(
                f"{PREFIX}{name} is easy to guess. Make one with: openssl rand -hex 32"
            )
    file = secret_file(settings)
    if not settings.secret and os.access(file, os.R_OK) and file.stat().st_mode & 0o007:
        raise InputError(f"Other users may read or change the secret. Run: chmod 600 {file}")
    if settings.uses_postgresql and not settings.broker_url and not is_whole_service:
        raise InputError(
            "Parts that run apart need one Redis in COURSELIGHT_BROKER_URL. With a broker in "
            "each one's own folder, no worker would hear of a job."
        )


def _refuse_misspelt_names() -> None:
    """One would leave a default in force. Kubernetes sets other names with our prefix."""
    known = [name.upper() for name in Settings.model_fields]
    given = [name.upper() for name in os.environ if name.upper().startswith(PREFIX)]
    for name in (name.removeprefix(PREFIX) for name in given):
        if name not in known and (meant := get_close_matches(name, known, 1, 0.8)):
            raise InputError(f"{PREFIX}{name} is not a setting. Did you mean {PREFIX}{meant[0]}?")

"""Searches for people. URLs get into logs and histories, so a name is posted and then sealed."""

from typing import Any

from flask import redirect, request, url_for
from werkzeug import Response

from courselight.errors import LastingError
from courselight.text import cleaned
from courselight.vault import Vault
from courselight.web.guards import current_site

_LONGEST = 200


def redirect_to_results(endpoint: str, **values: Any) -> Response:
    words = cleaned(request.form.get("search", "")).strip()[:_LONGEST]
    return redirect(
        url_for(endpoint, found=_vault().encrypt(words) if words else None, **values), 303
    )


def searched_words() -> str:
    try:
        return _vault().decrypt(request.args.get("found", "").encode("ascii", "ignore").decode())
    except LastingError:
        return ""


def _vault() -> Vault:
    """With a key of its own, or a page would open anything that the site has sealed."""
    return Vault(current_site().vault.key_for("searches").hex())

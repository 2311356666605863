"""What a message says, and how that is stored."""

import json
from dataclasses import dataclass

from courselight.services.site import Site


@dataclass(frozen=True)
class Letter:
    subject: str
    body: str  # plain text


def sealed(site: Site, letter: Letter) -> str:
    subject = " ".join(letter.subject.split())  # a line break would end a mail header
    return site.vault.encrypt(json.dumps([subject, "\n".join(letter.body.splitlines())]))


def unsealed(site: Site, sealed_text: str) -> Letter:
    return Letter(*json.loads(site.vault.decrypt(sealed_text)))

"""The signed reply that puts links into a course."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from courselight.lti.gradebook import describe_column
from courselight.lti.launch import DeepLinking
from courselight.lti.registration import Registration
from courselight.lti.signing import SigningKey
from courselight.lti.vocabulary import CLAIM, DEEP_LINKING_CLAIM

TARGET_VARIABLE = "courselight_target"


@dataclass(frozen=True)
class Link:
    title: str
    target: str  # comes back as a custom variable; never an id of ours, as courses get copied
    grading_rule: str | None = None  # for a link with a gradebook column, in words for students


def sign_reply(
    links: Sequence[Link],
    request: DeepLinking,
    registration: Registration,
    *,
    deployment_id: str,
    launch_url: str,
    key: SigningKey,
    now: datetime,
) -> str:
    claims: dict[str, Any] = {
        "iss": registration.client_id,
        "aud": registration.issuer,
        "nonce": secrets.token_urlsafe(16),
        f"{CLAIM}deployment_id": deployment_id,
        f"{CLAIM}message_type": "LtiDeepLinkingResponse",
        f"{CLAIM}version": "1.3.0",
        f"{DEEP_LINKING_CLAIM}content_items": [_item(link, launch_url) for link in links],
    }
    if request.data is not None:
        claims[f"{DEEP_LINKING_CLAIM}data"] = request.data
    return key.sign(claims, now)


def _item(link: Link, launch_url: str) -> dict[str, Any]:
    item: dict[str, Any] = {
        "type": "ltiResourceLink",
        "title": link.title,
        "url": launch_url,
        "custom": {TARGET_VARIABLE: link.target},
    }
    if link.grading_rule:
        item |= {"text": link.grading_rule, "lineItem": describe_column(link.target, link.title)}
    return item

"""Names and Role Provisioning Services."""

from typing import Any

from pydantic import Field

from courselight.addresses import with_query
from courselight.lti.messages import Id, Message, Text
from courselight.lti.replies import parsed
from courselight.lti.service_client import ServiceClient
from courselight.lti.variables import Variables
from courselight.lti.vocabulary import CANVAS, CLAIM, ROSTER_SCOPE

_MEDIA_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"


class _LaunchPreview(Message):
    custom: dict[str, Any] | None = Field(default=None, validation_alias=f"{CLAIM}custom")


class RosterMember(Message):
    user_id: Id
    roles: list[str]
    status: str | None = None
    name: Text | None = None
    email: Text | None = None
    message: list[_LaunchPreview] = Field(default_factory=list)

    @property
    def variables(self) -> Variables:
        return Variables(next((one.custom for one in self.message if one.custom), {}))


class _Page(Message):
    members: list[RosterMember]


def fetch_roster(
    client: ServiceClient, url: str, product: str | None, context_id: str
) -> list[RosterMember]:
    """Everyone now active in the course."""
    if product == CANVAS:
        # Adds each member's Canvas id and sections. A link's own id would keep only its assignees.
        url = with_query(url, rlid=context_id)
    return [
        member
        for page in client.pages(url, ROSTER_SCOPE, _MEDIA_TYPE)
        for member in parsed(page, _Page).members
        if member.status in (None, "Active")
    ]

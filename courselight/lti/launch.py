"""A verified launch: the claims that we use, with their types checked."""

from functools import cached_property
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from courselight.addresses import is_secure, origin_of
from courselight.lti import course_roles
from courselight.lti.messages import Id, Message, ServiceUrl, Text, without_nulls
from courselight.lti.products import is_shared_canvas_site
from courselight.lti.registration import Registration
from courselight.lti.variables import Variables
from courselight.lti.vocabulary import CLAIM, DEEP_LINKING_CLAIM, GRADES_CLAIM, ROSTER_CLAIM


class _Claim(Message):
    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, sent: Any) -> Any:
        if sent == []:  # how PHP writes an empty object
            return {}
        return without_nulls(sent) if isinstance(sent, dict) else sent


class Context(_Claim):
    id: Id
    title: Text = ""
    label: Text = ""


class ResourceLink(_Claim):
    id: Id
    title: Text = ""


class Presentation(_Claim):
    locale: Text = "en"
    return_url: str = ""


class Product(_Claim):
    product_family_code: Text = ""


class RosterService(_Claim):
    context_memberships_url: ServiceUrl = None


class GradeService(_Claim):
    lineitems: ServiceUrl = None
    lineitem: ServiceUrl = None  # the column of the link that was opened
    scope: list[str] = Field(default_factory=list)


class DeepLinking(_Claim):
    deep_link_return_url: str
    accept_multiple: bool = False
    accept_lineitem: bool = True
    data: Any = None

    @field_validator("deep_link_return_url")
    @classmethod
    def _secure(cls, url: str) -> str:
        if not is_secure(url):
            raise ValueError("must be an https address")
        return url


class Launch(_Claim):
    message_type: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = Field(
        validation_alias=f"{CLAIM}message_type"
    )
    deployment_id: Id = Field(validation_alias=f"{CLAIM}deployment_id")
    target_link_uri: str = Field(
        validation_alias=f"{CLAIM}target_link_uri", min_length=1
    )  # never followed
    sub: Id
    name: Text = ""
    given_name: Text = ""
    family_name: Text = ""
    email: Text = ""
    roles: list[str] = Field(validation_alias=f"{CLAIM}roles")
    context: Context | None = Field(default=None, validation_alias=f"{CLAIM}context")
    resource_link: ResourceLink | None = Field(
        default=None, validation_alias=f"{CLAIM}resource_link"
    )
    presentation: Presentation = Field(
        default=Presentation(), validation_alias=f"{CLAIM}launch_presentation"
    )
    platform: Product = Field(default=Product(), validation_alias=f"{CLAIM}tool_platform")
    custom: dict[str, Any] = Field(default_factory=dict, validation_alias=f"{CLAIM}custom")
    roster: RosterService = Field(default=RosterService(), validation_alias=ROSTER_CLAIM)
    grades: GradeService = Field(default=GradeService(), validation_alias=GRADES_CLAIM)
    deep_linking: DeepLinking | None = Field(
        None, validation_alias=f"{DEEP_LINKING_CLAIM}deep_linking_settings"
    )

    @field_validator("custom", mode="before")
    @classmethod
    def _empty_custom(cls, sent: Any) -> Any:
        return sent or {}

    @model_validator(mode="after")
    def _deep_linking_only_if_asked(self) -> Self:
        if self.deep_linking and self.message_type != "LtiDeepLinkingRequest":
            raise ValueError("deep linking settings in another kind of message")
        return self

    @cached_property
    def variables(self) -> Variables:
        return Variables(self.custom)

    @property
    def full_name(self) -> str | None:
        return self.name or f"{self.given_name} {self.family_name}".strip() or None

    @property
    def is_test_user(self) -> bool:
        return course_roles.is_test_user(self.roles) or self.variables.student_view

    def sites(self, registration: Registration) -> list[str]:
        """The origins of the LMS's own pages, the likeliest first."""
        stated = [
            self.presentation.return_url,
            self.deep_linking.deep_link_return_url if self.deep_linking else "",
        ]
        # Teachers can edit this variable, so it only stands in where nothing names the school.
        if is_shared_canvas_site(registration.issuer) and not any(map(origin_of, stated)):
            stated.append(f"https://{self.variables.domain or ''}")
        registered = (registration.issuer, registration.auth_url)
        candidates = stated + [url for url in registered if not is_shared_canvas_site(url)]
        return list(dict.fromkeys(filter(None, map(origin_of, candidates))))

"""How we describe ourselves to a platform."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from courselight.lti.variables import wanted_variables
from courselight.lti.vocabulary import (
    CANVAS,
    DEEP_LINKING,
    RESOURCE_LINK,
    SCOPES,
    TOOL_CONFIGURATION,
)

_NAME = "Courselight"
_DESCRIPTION = "Practice that counters forgetting, and early notice of students who may need help."
_LINK_PLACEMENTS = ("link_selection", "assignment_selection")


@dataclass(frozen=True)
class ToolUrls:
    origin: str

    @property
    def login(self) -> str:
        return f"{self.origin}/lti/login"

    @property
    def launch(self) -> str:
        return f"{self.origin}/lti/launch"

    @property
    def jwks(self) -> str:
        return f"{self.origin}/lti/jwks"

    @property
    def register(self) -> str:
        return f"{self.origin}/lti/register"

    @property
    def canvas_json(self) -> str:
        return f"{self.origin}/lti/canvas.json"

    @property
    def logo(self) -> str:
        return f"{self.origin}/lti/logo.svg"

    @property
    def domain(self) -> str:
        return urlsplit(self.origin).netloc


def registration_request(urls: ToolUrls, product: str | None, offered: list[str]) -> dict[str, Any]:
    """The body of a Dynamic Registration, asking for no scope that the platform lacks."""
    home: dict[str, Any] = {
        "type": RESOURCE_LINK,
        "target_link_uri": urls.launch,
        "label": _NAME,
        "icon_uri": urls.logo,
    }
    links = home | {"type": DEEP_LINKING}
    tool: dict[str, Any] = {
        "domain": urls.domain,
        "description": _DESCRIPTION,
        "target_link_uri": urls.launch,
        "custom_parameters": wanted_variables(product),
        "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
        "messages": [home, links],
    }
    if product == CANVAS:
        tool["https://canvas.instructure.com/lti/privacy_level"] = "public"
        home["placements"] = ["course_navigation"]
        home["https://canvas.instructure.com/lti/visibility"] = "members"
        home["https://canvas.instructure.com/lti/course_navigation/default_enabled"] = False
        links["placements"] = list(_LINK_PLACEMENTS)
    return {
        "application_type": "web",
        "client_name": _NAME,
        "logo_uri": urls.logo,
        "grant_types": ["client_credentials", "implicit"],
        "response_types": ["id_token"],
        "initiate_login_uri": urls.login,
        "redirect_uris": [urls.launch],
        "jwks_uri": urls.jwks,
        "token_endpoint_auth_method": "private_key_jwt",
        "scope": " ".join(scope for scope in SCOPES if scope in offered),
        TOOL_CONFIGURATION: tool,
    }


def canvas_configuration(urls: ToolUrls) -> dict[str, Any]:
    """For a developer key. Each teacher switches the course menu's entry on for themselves."""
    look = {"text": _NAME, "icon_url": urls.logo}
    shared = look | {"target_link_uri": urls.launch}
    home = {"placement": "course_navigation", "message_type": RESOURCE_LINK}
    links = [{"placement": name, "message_type": DEEP_LINKING} for name in _LINK_PLACEMENTS]
    placements = [home | {"visibility": "members", "default": "disabled"}, *links]
    return {
        "title": _NAME,
        "description": _DESCRIPTION,
        "oidc_initiation_url": urls.login,
        "target_link_uri": urls.launch,
        "public_jwk_url": urls.jwks,
        "scopes": list(SCOPES),
        "custom_fields": wanted_variables(CANVAS),
        "extensions": [
            {
                "platform": "canvas.instructure.com",
                "domain": urls.domain,
                "privacy_level": "public",
                "settings": {**look, "placements": [shared | one for one in placements]},
            }
        ],
    }

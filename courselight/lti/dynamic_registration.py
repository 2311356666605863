"""Registering ourselves with a platform that asks us to."""

from urllib.parse import urlsplit

from pydantic import Field

from courselight.addresses import is_loopback, origin_of, secure_url
from courselight.errors import InputError
from courselight.i18n import _
from courselight.lti.messages import Id, Message, Text
from courselight.lti.products import is_hosted_canvas, is_shared_canvas_site
from courselight.lti.registration import PlatformDetails
from courselight.lti.replies import parsed
from courselight.lti.tool_description import ToolUrls, registration_request
from courselight.lti.vocabulary import PLATFORM_CONFIGURATION, SCOPES, TOOL_CONFIGURATION
from courselight.transport import Transport


class _About(Message):
    product_family_code: Text = ""
    account: Text | None = Field(
        default=None, validation_alias="https://canvas.instructure.com/lti/account_name"
    )


class _Configuration(Message):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    registration_endpoint: str
    scopes_supported: list[str] = Field(default_factory=lambda: list(SCOPES))
    about: _About = Field(default=_About(), validation_alias=PLATFORM_CONFIGURATION)


class _Tool(Message):
    deployment_id: Id | None = None  # Canvas makes deployments later


class _Client(Message):
    client_id: Id
    deployment_id: Id | None = None
    tool: _Tool = Field(default=_Tool(), validation_alias=TOOL_CONFIGURATION)


def register_with(
    transport: Transport, configuration_url: str, token: str, urls: ToolUrls
) -> PlatformDetails:
    if not (token.isascii() and token.isprintable()):
        raise InputError(_("The LMS's registration token is not valid."))
    # Canvas wants the token on both requests.
    headers = {"Accept": "application/json"} | (
        {"Authorization": f"Bearer {token}"} if token else {}
    )
    configuration_url = _may_fetch(configuration_url, urls)
    platform = parsed(transport.request("GET", configuration_url, headers=headers), _Configuration)
    for endpoint in (platform.token_endpoint, platform.jwks_uri, platform.registration_endpoint):
        _may_fetch(endpoint, urls)
    _check_ownership(configuration_url, platform)

    product = platform.about.product_family_code.lower()
    request = registration_request(urls, product, platform.scopes_supported)
    reply = transport.request("POST", platform.registration_endpoint, headers=headers, json=request)
    client = parsed(reply, _Client)
    return PlatformDetails(
        issuer=platform.issuer,
        client_id=client.client_id,
        auth_url=platform.authorization_endpoint,
        token_url=platform.token_endpoint,
        jwks_url=platform.jwks_uri,
        name=platform.about.account or urlsplit(configuration_url).netloc,
        deployment_id=client.tool.deployment_id or client.deployment_id,
    )


def _may_fetch(url: str, urls: ToolUrls) -> str:
    url = secure_url(url, _("The LMS's address"))
    if is_loopback(url) and not is_loopback(urls.origin):
        raise InputError(_("An LMS on this same machine must be registered by hand: %s") % url)
    return url


def _check_ownership(configuration_url: str, platform: _Configuration) -> None:
    """Nobody may register under another site's issuer, or have the token sent elsewhere."""
    home = origin_of(configuration_url)
    endpoint = platform.registration_endpoint
    if is_shared_canvas_site(platform.issuer):
        # Schools have domains of their own, so it is the keys that must be Instructure's. Canvas
        # may serve the configuration from the issuer's host and name the school's as the endpoint.
        instructures = is_hosted_canvas(configuration_url) or is_hosted_canvas(endpoint)
        owned = is_hosted_canvas(platform.jwks_uri) and (
            instructures or origin_of(endpoint) == home
        )
    else:
        owned = origin_of(platform.issuer) == origin_of(endpoint) == home
    if not owned:
        raise InputError(
            _(
                "The configuration at %(site)s speaks for another site (%(issuer)s). If that is "
                "right, as with a self-hosted Canvas, register the LMS in the admin console."
            )
            % {"site": home, "issuer": platform.issuer[:200]}
        )

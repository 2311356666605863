"""The connection check of the console and the command line."""

from contextlib import closing

from courselight.i18n import _
from courselight.lti.diagnosis import ConnectionCheck, Finding, no_launch_yet
from courselight.lti.tool_description import ToolUrls
from courselight.services.lti.tool_keys import signing_key
from courselight.services.platforms import PlatformInUse
from courselight.services.site import Site
from courselight.transport import Transport


def check_connection(
    site: Site, in_use: PlatformInUse, reached_at: str | None = None
) -> list[Finding]:
    platform, urls = in_use.platform, ToolUrls(site.settings.origin)
    with closing(Transport(seconds=8, max_bytes=1 << 20)) as transport:
        check = ConnectionCheck(transport, platform, urls, signing_key(site), site.now)
        findings = list(check.findings(reached_at))
    if not platform.enabled:
        cure = _("Switch it on, on its page in the admin console.")
        findings.append(Finding(_("Launches"), _("This platform is off."), cure, failed=True))
    if waiting := [one.lti_id for one in platform.deployments if not one.approved]:
        result = _("Launches are refused from: %s") % ", ".join(waiting)
        findings.append(Finding(_("Deployments"), result, _("Approve those that are yours.")))
    elif not in_use.courses:
        findings.append(no_launch_yet(platform))
    return findings

"""`courselight platform`"""

from pathlib import Path

import click

from courselight.cli import options
from courselight.errors import InputError


@click.group("platform")
def command() -> None:
    """Register and check LMSs."""


@command.command()
@click.option("--issuer", required=True, metavar="URL", help="The LMS's platform id.")
@click.option("--client-id", required=True)
@click.option("--deployment-id", required=True)
@click.option("--auth-url", required=True, metavar="URL", help="Where logins are sent.")
@click.option("--token-url", required=True, metavar="URL", help="Where access tokens come from.")
@click.option("--jwks-url", required=True, metavar="URL", help="The LMS's public key set.")
@click.option("--token-audience", help="Only if the LMS wants another than the token URL.")
@click.option("--name", help="What the admin console calls it.")
@options.data_dir
@options.port
def add(data_dir: Path | None, port: int | None, **details: str) -> None:
    """Register an LMS by hand. Run it again to add a deployment."""
    from courselight.lti.registration import PlatformDetails
    from courselight.lti.tool_description import ToolUrls
    from courselight.services import platforms

    site = options.site_in(data_dir, port)
    platform = platforms.register_platform(site, PlatformDetails(**details, sites=()))
    urls = ToolUrls(site.settings.origin)
    click.echo(f"Registered {platform.name} as platform {platform.id}. The LMS needs:")
    click.echo(f"  Login URL:               {urls.login}")
    click.echo(f"  Launch and redirect URL: {urls.launch}")
    click.echo(f"  Public key set URL:      {urls.jwks}")
    click.echo(f"  Icon URL:                {urls.logo}")


@command.command()
@options.data_dir
@options.port
def invite(data_dir: Path | None, port: int | None) -> None:
    """Print a one-time link for Dynamic Registration."""
    from courselight.services.lti import invitations

    click.echo(invitations.invite(options.site_in(data_dir, port)))


@command.command("list")
@options.data_dir
def list_(data_dir: Path | None) -> None:
    """List the registered LMSs."""
    from courselight.services import platforms

    for one in platforms.list_platforms(options.site_in(data_dir)):
        platform, state = one.platform, "on" if one.platform.enabled else "off"
        columns = (platform.id, platform.name, platform.issuer, platform.client_id, state)
        click.echo("\t".join(map(str, columns)))


@command.command()
@click.argument("platform_id", type=int, required=False)
@options.data_dir
@options.port
def check(platform_id: int | None, data_dir: Path | None, port: int | None) -> None:
    """Try the connection to one LMS, or to all. The service must be running."""
    from courselight.services import platforms
    from courselight.services.lti import checks

    site = options.site_in(data_dir, port)
    chosen = (
        platforms.list_platforms(site)
        if platform_id is None
        else [platforms.get_platform(site, platform_id)]
    )
    if not chosen:
        raise InputError("No LMS is registered yet. Start with: courselight platform invite")
    failed = False
    for in_use in chosen:
        click.secho(in_use.platform.name, bold=True)
        for finding in checks.check_connection(site, in_use):
            mark = "FAILED" if finding.failed else "to do" if finding.cure else "ok"
            click.echo(f"  {mark:<7}{finding.subject}: {finding.result}")
            if finding.cure:
                indent = " " * 9
                click.echo(click.wrap_text(finding.cure, 100, indent, indent))
            failed |= finding.failed
    raise SystemExit(int(failed))


@command.command()
@click.option("--leaked", is_flag=True, help="Withdraw the old keys at once, with no overlap.")
@options.data_dir
def rotate_keys(leaked: bool, data_dir: Path | None) -> None:
    """Replace the key that Courselight signs with."""
    from courselight.services.lti import tool_keys

    tool_keys.rotate_keys(options.site_in(data_dir), leaked=leaked)
    click.echo("The new key signs " + ("from now on." if leaked else "in an hour."))

"""`courselight demo`."""

import os
import signal
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from courselight.cli import options
from courselight.clock import system_clock


@click.command("demo")
@options.port
@click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep the demo's data in this folder.  [default: a temporary one]",
)
@click.option(
    "--bundle",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Show this bundle's courses, at a week that you pick, instead of simulated ones.",
)
def command(port: int | None, data_dir: Path | None, bundle: Path | None) -> None:
    """Try everything in a small LMS on this computer.

    Runs the real service on the port and the LMS beside it, both on loopback only.
    """
    from courselight.cli.address import check_address
    from courselight.cli.supervisor import supervise
    from courselight.demo.catalogue import bundle_catalogue, simulated_catalogue
    from courselight.demo.data_folder import demo_folder
    from courselight.demo.installation import new_admin_password
    from courselight.demo.lms_server import running_lms
    from courselight.services.site import open_site
    from courselight.settings import load_settings
    from courselight.tasks.waking import waking_workers

    _forget_real_settings()
    _unwind_when_stopped()
    check_address(load_settings(port=port))
    if bundle:
        click.echo(f"Reading {bundle} ...", err=True)
    given = bundle and bundle_catalogue(bundle, system_clock())
    with demo_folder(data_dir) as folder:
        settings = load_settings(port=port, data_dir=folder)
        site = waking_workers(open_site(settings))
        catalogue = given or simulated_catalogue(folder / "simulated", site.now())
        with closing(site.database), running_lms(site, catalogue) as address:
            greet = partial(_greet, address, settings.origin, new_admin_password(site), data_dir)
            supervise(settings, greet, fork=False)


def _forget_real_settings() -> None:
    """They may name a real database or broker, and the service's processes would inherit them."""
    for name in list(os.environ):
        if name.upper().startswith("COURSELIGHT_") and name != "COURSELIGHT_BASE_MODEL":
            del os.environ[name]


def _unwind_when_stopped() -> None:
    """So that the temporary folder goes too, even if the terminal is simply closed."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)


def _greet(address: str, tool_url: str, password: str, data_dir: Path | None) -> None:
    from courselight.demo.installation import ADMIN

    data = f"Its data stays in {data_dir}." if data_dir else "Its data is then deleted."
    click.echo(
        f"\nThe demo is ready. Open {click.style(address, bold=True)}\n\n"
        f"  Admin console  {tool_url}/admin\n"
        f"  Username       {ADMIN}\n"
        f"  Password       {password}\n\n"
        f"Press Ctrl-C to stop it. {data}"
    )

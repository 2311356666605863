"""Times the pages of simulated sites, and prints the slowest first."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.pages.entrances import entrances
from benchmarks.pages.forms import launching_lms, time_forms
from benchmarks.pages.timing import HEADING, Stopwatch, Timing
from benchmarks.pages.visitor import Visitor
from benchmarks.servers import serving_tool
from benchmarks.sites import DATABASES, opened
from benchmarks.sites.shapes import MULTIPLES, SHAPES
from courselight.services.site import Site
from courselight.store.tables.courses import Membership
from courselight.web.app import create_app
from tests.support.servers import postgres_server
from tests.support.tour import toured_site
from tests.support.tour.walking import Stop, walk

_MOST_SECONDS = 2  # after which a page is not repeated again

Visitors = dict[str, Visitor]


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, required=True, type=click.Choice(["tour", *SHAPES, *MULTIPLES]))
@click.option("--database", "databases", multiple=True, type=click.Choice(DATABASES))
@click.option("--role", "roles", multiple=True, help="Such as student or admin.  [default: all]")
@click.option("--repeats", default=20, show_default=True, help="Requests for each page.")
@click.option("--rows", default=15, show_default=True, help="How many of the slowest to print.")
def run(
    folder: Path, names: list[str], databases: list[str], roles: list[str], repeats: int, rows: int
) -> None:
    """Time the sites NAMES, which are built in FOLDER unless they are there.

    `tour` is the tests' small site. It alone has every page, such as those about Canvas.
    """
    for name in names:
        for database in databases or DATABASES:
            click.secho(f"\n{name} on {database}", bold=True)
            report = partial(_report, roles=roles, rows=rows)
            if name == "tour":
                _time_tour(database, repeats, report)
            else:
                _time_site(folder, name, database, repeats, report)


def _time_site(folder: Path, name: str, database: str, repeats: int, report: Callable) -> None:
    with (
        opened(folder, name, database) as copy,
        launching_lms(copy) as lms,
        _served(copy.site, copy.members, repeats) as (visitors, watch),
    ):
        forms = time_forms(copy, lms, watch)
        report(copy.site, visitors, entrances(copy, visitors), watch, forms)


def _time_tour(database: str, repeats: int, report: Callable) -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        url = f"sqlite:///{folder}/courselight.db"
        if database == "postgresql":
            url = f"{stack.enter_context(postgres_server(durable=True))}/postgres"
        tour = stack.enter_context(toured_site(url, folder))
        visitors, watch = stack.enter_context(_served(tour.site, tour.cast.members, repeats))
        report(tour.site, visitors, tour.cast.entrances(), watch, [])


@contextmanager
def _served(
    site: Site, members: dict[str, Membership], repeats: int
) -> Iterator[tuple[Visitors, Stopwatch]]:
    visitors = {role: Visitor.member(site, member) for role, member in members.items()}
    visitors |= {"admin": Visitor.admin(site), "public": Visitor(site)}
    with serving_tool(site.settings) as port:
        yield visitors, Stopwatch(port, repeats)


def _report(
    site: Site,
    visitors: Visitors,
    starts: dict[str, list[str]],
    watch: Stopwatch,
    forms: Iterable[Timing],
    *,
    roles: list[str],
    rows: int,
) -> None:
    app, at_start = create_app(site), watch.web_memory()
    pages, downloads = [], []
    for role in roles or starts:
        for stop in walk(app, visitors[role], role, starts[role]):
            if stop.endpoint != "static":
                timing = _time_stop(visitors[role], stop, watch)
                (downloads if stop.is_download else pages).append(timing)
    if not roles or "student" in roles:
        pages += forms
    for title, timings in (("Pages and forms", pages), ("Downloads", downloads)):
        over = [sum(one.p95 >= limit for one in timings) for limit in (100, 300)]
        click.echo(f"{title}: {len(timings)}. At p95, {over[0]} take 100 ms, {over[1]} take 300 ms")
        click.echo(HEADING)
        for timing in sorted(timings, key=lambda one: -one.p95)[:rows]:
            click.echo(timing)
    click.echo(f"The web process at first: {at_start}\nAfterwards: {watch.web_memory()}")


def _time_stop(visitor: Visitor, stop: Stop, watch: Stopwatch) -> Timing:
    with watch.timing(stop.role, stop.url[:70]) as timing:
        timing.first, timing.size = visitor.waits[-1], len(stop.body)
        while len(timing.waits) < watch.repeats and sum(timing.waits) < _MOST_SECONDS:
            visitor.get(stop.url)
            timing.waits.append(visitor.waits[-1])
    return timing


if __name__ == "__main__":
    run()

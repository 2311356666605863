"""What exports, an opt-out and erasures cost in the largest course of a simulated site."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from time import perf_counter, process_time

import click
from sqlalchemy import select

from benchmarks.sites import DATABASES, Copy, opened
from benchmarks.sites.shapes import NAMES
from courselight.roles import Role
from courselight.services.privacy import erasure, exports, finding, opting, own_data
from courselight.store.tables.courses import Membership
from tests.support.factories import viewer_of


def _acts(copy: Copy) -> Iterator[tuple[str, Callable[[], object]]]:
    site, course, student = copy.site, copy.course.id, copy.members[Role.STUDENT]
    viewer = viewer_of(site, student)
    others = select(Membership.person_id).filter_by(course_id=course, role=Role.STUDENT)
    with site.database.read() as session:
        other = session.scalar(others.where(Membership.person_id != student.person_id))
    yield "My data", partial(own_data.own_data, site, viewer)
    yield "A student's download", lambda: _drain(own_data.own_export(site, viewer))
    yield "A search for people", partial(finding.find, site, "a", None)
    yield "Export a person", lambda: _drain(exports.export_person(site, student.person_id, None))
    yield "Opt out", partial(opting.opt_out, site, viewer)
    yield "Erase a person", partial(erasure.erase_person, site, other, None)
    yield "Export the course", lambda: _drain(exports.export_course(site, course, None))
    yield "Erase the course", partial(erasure.erase_course, site, course, None)


def _drain(chunks: Iterator[bytes]) -> None:
    for _chunk in chunks:
        pass


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("name", type=click.Choice(NAMES))
@click.option("--database", type=click.Choice(DATABASES), default="sqlite", show_default=True)
@click.option("--skip", multiple=True, help="The name of a row to leave out.")
def run(folder: Path, name: str, database: str, skip: tuple[str, ...]) -> None:
    """Time them on a copy of the site NAME, which is built in FOLDER unless it is there."""
    with opened(folder, name, database) as copy:
        click.echo(f"{'':22}{'wall s':>8}{'CPU s':>8}")
        for label, act in _acts(copy):
            if label not in skip:
                wall, cpu = perf_counter(), process_time()
                act()
                click.echo(f"{label:22}{perf_counter() - wall:8.2f}{process_time() - cpu:8.2f}")


if __name__ == "__main__":
    run()

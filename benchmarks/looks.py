"""What the log of who looked at whom adds to a page, on SQLite."""

from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

import click

from courselight.roles import Role
from courselight.services.privacy.looks import record_look
from courselight.services.site import Site, open_site
from courselight.settings import Settings
from courselight.store.tables.courses import Membership, Person
from courselight.store.tables.looks import Act
from tests.support.factories import enrol, make_course, viewer_of

RUNS = 21


def milliseconds(site: Site, students: int) -> list[float]:
    course = make_course(site)
    with site.database.write() as session:
        for number in range(students):
            person = Person(deployment_id=course.deployment_id, lms_id=f"s{number}")
            session.add(Membership(course_id=course.id, person=person, role=Role.STUDENT))
    teacher = viewer_of(site, enrol(site, course, Role.INSTRUCTOR))
    times: dict[str, list[float]] = {}
    for run in range(RUNS):
        now = datetime.now(UTC) + timedelta(days=run)
        later = replace(site, now=lambda now=now: now)  # type: ignore[misc]
        newcomer = enrol(site, course).person_id
        for case, act, student_id in (
            ("changed class", Act.CLASS_LIST, None),
            ("same class", Act.QUIZ_RESULTS, None),
            ("repeated list", Act.CLASS_LIST, None),
            ("student", Act.STUDENT_PAGE, newcomer),
            ("repeated student", Act.STUDENT_PAGE, newcomer),
        ):
            began = process_time()
            record_look(later, teacher, act, student_id)
            times.setdefault(case, []).append(process_time() - began)
    return [1000 * median(case) for case in times.values()]


@click.command(help=__doc__)
def main() -> None:
    click.echo("CPU ms: students | list, changed class | list | again | one student | again")
    with (
        TemporaryDirectory() as folder,
        closing((site := open_site(Settings(data_dir=Path(folder)))).database),
    ):
        for students in (300, 3000):
            figures = " | ".join(f"{figure:.1f}" for figure in milliseconds(site, students))
            click.echo(f"{students} | {figures}")


if __name__ == "__main__":
    main()

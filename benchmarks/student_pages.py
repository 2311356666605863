"""The pages about students, through the whole application, on simulated courses in week 13."""

from datetime import UTC, datetime, timedelta
from statistics import median
from time import perf_counter, process_time

from sqlalchemy import event

from benchmarks.databases import on_each_database
from courselight.adapters.bundle.tables import read_table
from courselight.demo.simulation import write_simulated_bundle
from courselight.roles import Role
from courselight.services.sources import connect_source
from courselight.services.warnings.actions import record_contact
from courselight.services.warnings.week import weekly_list
from courselight.store.tables.courses import Membership
from courselight.web.app import create_app
from tests.support.clients import client_of
from tests.support.factories import enrol, make_course, rows, viewer_of
from tests.support.jobs import queue_job, run_due_jobs
from tests.support.questions import fill_topic

SIZES = (40, 400, 2500)
REPEATS = 15


def simulated_course(site, folder, students):
    now = datetime.now(UTC)
    (name,) = write_simulated_bundle(folder, now, seed=1, courses=1, students=students, weeks_in=12)
    start = read_table(folder, "courses")["start"][0]
    course = make_course(site, starts_at=start, ends_at=start + timedelta(weeks=14))
    connect_source(site, course.id, "bundle", {"folder": folder, "course": name})
    run_due_jobs(site)
    fill_topic(site, course, 30)
    queue_job(site, "map_course", course_id=course.id)
    run_due_jobs(site)
    return course


def measure(site, app, course):
    teacher = enrol(site, course, Role.INSTRUCTOR)
    viewer = viewer_of(site, teacher)
    listed = weekly_list(site, viewer).shortlist.listed
    for student in listed:
        record_contact(site, viewer, student.person_id, 0)
    (first,) = rows(site, Membership, course_id=course.id, person_id=listed[0].person_id)
    staff, own = client_of(app, teacher), client_of(app, first)
    pages = {
        "list": (staff, "students"),
        "student": (staff, f"students/{first.person_id}"),
        "draft": (staff, f"students/{first.person_id}/message"),
        "contacted": (staff, "students/contacted"),
        "CSV": (staff, "students/export.csv"),
        "own page": (own, "progress"),
    }
    queries = []

    def count(*_):
        queries.append(1)

    event.listen(site.database.engine, "before_cursor_execute", count)
    for name, (client, path) in pages.items():
        wall, cpu = [], []
        for _ in range(REPEATS):
            queries.clear()
            began = perf_counter(), process_time()
            assert client.get(f"/courses/{course.id}/{path}").status_code == 200
            wall.append(perf_counter() - began[0])
            cpu.append(process_time() - began[1])
        print(
            f"  {name:<10} {median(wall) * 1000:4.0f} ms, "
            f"{median(cpu) * 1000:4.0f} ms of this process's CPU, {len(queries)} queries"
        )
    event.remove(site.database.engine, "before_cursor_execute", count)


def main():
    for name, site in on_each_database():
        app = create_app(site)
        for students in SIZES:
            print(f"{name}, {students} students")
            measure(
                site, app, simulated_course(site, site.settings.data_dir / str(students), students)
            )


if __name__ == "__main__":
    main()

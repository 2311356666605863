"""The courses of a bundle on one platform, through a real sync and the map's own jobs."""

from courselight.adapters.bundle.tables import read_table
from courselight.demo.simulation import write_simulated_bundle
from courselight.services.sources import connect_source
from tests.support.factories import make_course, make_deployment
from tests.support.jobs import queue_job, run_due_jobs


def bundle_course(site, folder, name, deployment, **columns):
    row = read_table(folder, "courses").filter(course=name).row(0, named=True)
    details = {"starts_at": row["start"], "ends_at": row["end"], "title": row["title"] or name}
    details |= {"series": row["series"], "timezone": row["timezone"]}
    course = make_course(site, deployment, **details | columns)
    connect_source(site, course.id, "bundle", {"folder": str(folder), "course": name})
    return course


def refresh_maps(site):
    """Gives how many maps were found to be out of date."""
    run_due_jobs(site, only=["sync_course"])
    queue_job(site, "refresh_maps")
    return run_due_jobs(site, only=["refresh_maps", "map_course"]).count("map_course")


class SimulatedTerms:
    """Two subjects, each with a running course and one finished run, to be added as needed."""

    def __init__(self, site, folder, **options):
        self.site, self.folder, self.deployment = site, folder, make_deployment(site)
        write_simulated_bundle(folder, site.now(), **{"seed": 3, "past_runs": 1} | options)

    def add(self, name, deployment=None, **columns):
        return bundle_course(self.site, self.folder, name, deployment or self.deployment, **columns)

"""A simulated catalogue and its enrolments, for the demo's course recommendations."""

from datetime import timedelta

import polars as pl

from courselight.demo.catalogue import Catalogue
from courselight.demo.enrolling import simulate_enrolments
from courselight.services.recommendations.bundle_reading import store_offerings
from courselight.services.site import Site
from courselight.store.tables.recommendations import CourseCatalogue

# Each line is a track. Two of them begin with one of the demo's own courses.
_FIELDS = {
    "Mathematics": (
        "Introduction to Statistics; Regression Models; Bayesian Statistics",
        "Calculus; Linear Algebra; Differential Equations",
    ),
    "Life Sciences": (
        "Cell Biology; Molecular Genetics; Genome Analysis",
        "Ecology; Marine Ecology; Conservation Biology",
    ),
    "Computing": (
        "Programming in Python; Data Structures; Machine Learning",
        "Web Design; Databases; Web Security",
    ),
    "Humanities": (
        "Academic Writing; Science Writing; Editing and Publishing",
        "World History; History of Science; Philosophy of Science",
    ),
    "Music": (
        "Music Theory; Harmony; Composition",
        "Piano for Beginners; Piano Repertoire; Jazz Piano",
    ),
    "Business": (
        "Microeconomics; Macroeconomics; Economic Policy",
        "Accounting; Corporate Finance; Starting a Company",
    ),
}
_LEVELS = ("Introductory", "Intermediate", "Advanced")
_STUDENTS = 1200


def add_catalogue(site: Site, deployment_id: int, catalogue: Catalogue, lms_url: str) -> None:
    """The small LMS has no page for these courses, so their links lead to its front page."""
    with site.database.read() as session:
        present = session.get(CourseCatalogue, deployment_id)
    if not present:
        store_offerings(site, deployment_id, *_offerings(site, catalogue), simulated=True)
    with site.database.write() as session:
        session.get_one(CourseCatalogue, deployment_id).link_pattern = lms_url + "/#{course}"


def _offerings(site: Site, catalogue: Catalogue) -> tuple[pl.DataFrame, pl.DataFrame]:
    own = {one.title: one.course for one in catalogue.offerings.values()}
    runs = pl.DataFrame(
        {
            "course": own.get(title, title.lower().replace(" ", "-")),
            "title": title,
            "category": field,
            "difficulty": level,
        }
        for field, tracks in _FIELDS.items()
        for track in tracks
        for title, level in zip(track.split("; "), _LEVELS, strict=True)
    ).with_columns(
        series="course",
        start=site.now() + timedelta(weeks=3),
        end=pl.lit(None, pl.Datetime("us", "UTC")),
        visible=True,
        open=True,
    )
    return runs, simulate_enrolments(runs["course"], len(_FIELDS), _STUDENTS, site.now(), seed=7)

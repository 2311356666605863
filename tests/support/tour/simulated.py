"""The files that the tour's site is filled from. All that they hold is simulated."""

from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile

import polars as pl

from courselight.demo.simulation import write_simulated_bundle

COURSE = "statistics"
_WORDED = {
    "courses": {"title": "Course"},
    "enrolments": {"name": "Student"},
    "items": {"title": "Item", "section": "Section"},
    "assessments": {"title": "Assessment"},
}


def write_term(folder, now, say, students, weeks_in):
    """One run of a course of fourteen weeks."""
    write_simulated_bundle(folder, now, seed=3, courses=1, students=students, weeks_in=weeks_in)
    for table, labels in _WORDED.items():
        rows = pl.read_parquet(file := folder / f"{table}.parquet")
        for column, label in labels.items():
            worded = {
                one: say(f"{label} {n}")
                for n, one in enumerate(rows[column].unique(maintain_order=True))
            }
            rows = rows.with_columns(pl.col(column).replace(worded))
        rows.write_parquet(file)
    return folder


def catalogue(now, say, own_course, learners):
    """Most who took the tour's course went on to the first few of the others."""
    names = [own_course, *(f"next-{number}" for number in range(12))]
    courses = pl.DataFrame(
        {
            "course": name,
            "title": say(f"Listing {number}"),
            "category": say(f"Category {number % 3}"),
            "description": say("Description"),
            "instructor": say("Lecturer"),
        }
        for number, name in enumerate(names)
    )
    taken = [(own_course, learner, 40) for learner in learners] + [
        (name, f"earlier-{number}", 300 - number - 100 * term)
        for number in range(40)
        for term, name in enumerate([own_course, names[1 + number % 3], names[4 + number % 9]])
    ]
    enrolments = pl.DataFrame(
        {"course": name, "learner": learner, "enrolled_at": now - timedelta(days)}
        for name, learner, days in taken
    )
    return zipped({"courses.csv": courses.write_csv(), "enrolments.csv": enrolments.write_csv()})


def zipped(files):
    archive = BytesIO()
    with ZipFile(archive, "w") as writing:
        for name, content in files.items():
            writing.writestr(name, content)
    archive.seek(0)
    return archive

"""A small catalogue in which six fictional students took Statistics 2 after Statistics 1."""

from io import BytesIO
from zipfile import ZipFile

from courselight.services.recommendations import administration
from tests.support.jobs import run_due_jobs

COURSES = """course,title,series,category,end,visible,open
S1,Statistics 1,stats,Maths,,,
S1b,Statistics 1 (evening),stats,Maths,,,
S2,Statistics 2,,Maths,,,
ALG,Algebra,,Maths,,,
GEO,Geometry,,Maths,,,
LOG,Logic,,Maths,,,
NUM,Numbers,,Maths,,,
TOP,Topology,,Maths,,,
OIL,Oil painting,,Art,,,
WAT,Watercolour painting,,Art,,,
OLD,Ended,,Maths,2001-01-01,,
HID,Hidden,,Maths,,no,
SHUT,Closed,,Maths,,,no
"""
OTHERS = "".join(f"S1,other-{n}\nS2,other-{n}\n" for n in range(6))


def zipped(courses=COURSES, enrolments=OTHERS + "S1,ana\n"):
    file = BytesIO()
    with ZipFile(file, "w") as archive:
        archive.writestr("courses.csv", courses)
        archive.writestr("enrolments.csv", "course,learner\n" + enrolments)
    file.seek(0)
    return file


def work(site):
    run_due_jobs(site, only=["read_catalogue", "read_uploaded_catalogue", "rank_courses"])


def import_catalogue(site, deployment_id, **tables):
    administration.upload_bundle(site, deployment_id, "catalogue.zip", zipped(**tables))
    work(site)

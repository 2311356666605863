"""A course that has some of everything, all of it recognisable."""

from sqlalchemy import select

from courselight.store.migrate import declared_schema
from courselight.store.tables.courses import Membership
from tests.support.factories import rows
from tests.support.practising import answer_rightly, fill_unshuffled
from tests.support.warnings import analysed_course, write_class

SECRET = "Confidential"


def populate(site, folder):
    bundle = write_class(folder / "populated", name=f"{SECRET} {{}}")
    course = analysed_course(site, bundle, title=SECRET)
    fill_unshuffled(site, course, 3, SECRET)
    for student in rows(site, Membership, course_id=course.id)[:2]:
        answer_rightly(site, student, 2)
    return course


def every_row(site):
    with site.database.read() as session:
        return {
            (table.name, repr(row))
            for table in declared_schema().sorted_tables
            for row in session.execute(select(table))
        }

"""No page asks the database more often because there are more students, questions or courses."""

from collections import defaultdict
from contextlib import contextmanager

from sqlalchemy import event

from tests.support.tour import toured_site
from tests.support.tour.walking import walk

ROLES = ("student", "instructor", "admin")  # the others see some of the same pages
MORE = 8
LEEWAY = 3  # a page about one student asks a little more or less, by what that student has done


@contextmanager
def recorded_statements(engine):
    """From the driver, so that those which go round SQLAlchemy count too."""
    statements = []

    def trace(connection, *_):
        connection.set_trace_callback(statements.append)

    event.listen(engine, "checkout", trace)
    yield statements
    event.remove(engine, "checkout", trace)
    engine.dispose()


def most_queries(tour):
    """By role and route."""
    most, entrances = defaultdict(int), tour.cast.entrances()
    with recorded_statements(tour.site.database.engine) as statements:
        for role in ROLES:
            for stop in walk(tour.app, tour.clients[role], role, entrances[role]):
                count = sum(one.startswith(("SELECT", "WITH")) for one in statements)
                most[role, stop.endpoint] = max(most[role, stop.endpoint], count)
                statements.clear()
    return most


def test_no_page_makes_more_queries_on_a_larger_site(tour, tmp_path):
    url = f"sqlite:///{tmp_path}/courselight.db"
    with toured_site(url, tmp_path, students=40, more=MORE) as larger:
        few, many = most_queries(tour), most_queries(larger)
    assert few.keys() <= many.keys()
    assert few["instructor", "warnings.this_week"] > 0
    grown = {
        page: (count, many[page]) for page, count in few.items() if many[page] > count + LEEWAY
    }
    assert grown == {}

"""The tour, on which the checks of every page rest, leaves no page out."""

from tests.support.tour.walking import walk

ONLY_REDIRECT = {"sign_in.home", "quizzes.follow_link"}
FOR_MONITORS = {"health.readyz", "health.metrics"}
ONLY_POSTED = {"lti.launching.launch"}  # a GET is answered with the reason for refusing it


def test_the_tour_opens_every_route(tour):
    once = walk(tour.app, tour.clients["public"], "public", tour.cast.single_use_urls())
    opened = {stop.endpoint for stop in [*tour.stops, *once] if stop.status == 200}
    routes = {rule.endpoint for rule in tour.app.url_map.iter_rules() if "GET" in rule.methods}
    missed = routes - opened - ONLY_REDIRECT - ONLY_POSTED - FOR_MONITORS
    assert not missed, f"Link to {sorted(missed)}, or add content in tests/support/tour/filling.py"


def test_no_page_links_to_one_that_its_reader_cannot_open(tour):
    assert [stop for stop in tour.stops if stop.status >= 400] == []

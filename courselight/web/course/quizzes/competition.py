"""The competition's page."""

from flask import redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from courselight.services.access import SMALLEST_GROUP, Viewer
from courselight.services.competition import taking_part
from courselight.services.competition.standings import POINTS, standings
from courselight.services.site import Site
from courselight.web.course.quizzes.area import blueprint, for_takers, to_attempt


@blueprint.get("/competition")
@for_takers
def leaderboard(site: Site, viewer: Viewer) -> str:
    return render_template(
        "quizzes/competition.html",
        standings=standings(site, viewer),
        points=POINTS,
        fewest=SMALLEST_GROUP,
    )


@blueprint.post("/competition/join")
@for_takers
def join(site: Site, viewer: Viewer) -> ResponseReturnValue:
    taking_part.join(site, viewer)
    return redirect(url_for(".leaderboard"), 303)


@blueprint.post("/competition/leave")
@for_takers
def leave(site: Site, viewer: Viewer) -> ResponseReturnValue:
    taking_part.leave(site, viewer)
    return redirect(url_for(".leaderboard"), 303)


@blueprint.post("/competition/rounds")
@for_takers
def play(site: Site, viewer: Viewer) -> ResponseReturnValue:
    return to_attempt(taking_part.start_round(site, viewer))

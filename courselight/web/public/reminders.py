"""Stopping reminders from a link in one of them, without opening the course."""

from flask import Blueprint, render_template, request

from courselight.services.reminders.stop_links import STOP_PATH, stop_by_link
from courselight.services.site import Site
from courselight.web.guards import public

blueprint = Blueprint("stop_link", __name__)


@blueprint.route(f"{STOP_PATH}<token>", methods=["GET", "POST"])
@public
def stop(site: Site, token: str) -> str:
    """It takes a press, because mail scanners open every link."""
    if stopped := request.method == "POST":
        stop_by_link(site, token)
    return render_template("reminders/stop.html", stopped=stopped)

"""Returning the chosen links to the platform. The ticket in the form is the proof of a launch."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue
from pydantic import BaseModel

from courselight.services.lti.deep_links import reply_with_links
from courselight.services.site import Site
from courselight.web.forms import read_form
from courselight.web.guards import public
from courselight.web.headers import allow_forms_to, allow_frames_from

blueprint = Blueprint("deep_linking", __name__)


class Choice(BaseModel):
    ticket: str = ""
    targets: list[str]
    graded: bool = False
    cancel: bool = False


@blueprint.post("/links")
@public
def reply(site: Site) -> ResponseReturnValue:
    choice = read_form(Choice)
    targets = [] if choice.cancel else choice.targets
    reply = reply_with_links(site, choice.ticket, targets, graded=choice.graded)
    allow_frames_from(reply.sites)
    allow_forms_to(*reply.sites)
    return render_template("lti/return_links.html", reply=reply)

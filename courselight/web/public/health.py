"""For load balancers."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from courselight.services.site import Site
from courselight.web.guards import public

blueprint = Blueprint("health", __name__)


@blueprint.get("/healthz")
@public
def healthz(site: Site) -> ResponseReturnValue:
    if site.database.is_reachable():
        return {"status": "ok"}
    return {"status": "the database does not answer"}, 503

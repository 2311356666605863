"""For load balancers and monitoring."""

from hmac import compare_digest
from time import perf_counter

from flask import Blueprint, Response, current_app, g, request
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from werkzeug.exceptions import NotFound

from courselight.services.monitoring.metrics import exposition
from courselight.services.monitoring.pulses import readiness
from courselight.services.monitoring.traffic import Tally
from courselight.services.site import Site
from courselight.web.guards import public

blueprint = Blueprint("health", __name__)


@blueprint.record_once
def _count_requests(setup: BlueprintSetupState) -> None:
    tally = setup.app.extensions["tally"] = Tally(setup.app.extensions["site"])

    @setup.app.before_request
    def start() -> None:
        g.began = perf_counter()

    @setup.app.after_request
    def count(response: Response) -> Response:
        if request.blueprint != blueprint.name:
            seconds = perf_counter() - g.get("began", perf_counter())
            tally.add(request.endpoint or "none", response.status_code, seconds)
        return response


@blueprint.get("/healthz")
@public
def healthz(site: Site) -> ResponseReturnValue:
    """Whether this process can take launches, which need no worker."""
    if site.database.is_reachable():
        return {"status": "ok"}
    return {"status": "the database does not answer"}, 503


@blueprint.get("/readyz")
@public
def readyz(site: Site) -> ResponseReturnValue:
    """Whether the whole service is at work."""
    up = readiness(site.database, site.now())
    return up, 200 if all(up.values()) else 503


@blueprint.get("/metrics")
@public
def metrics(site: Site) -> ResponseReturnValue:
    token = site.settings.metrics_token
    if token is None:
        raise NotFound
    given = request.authorization and request.authorization.token
    if not compare_digest((given or "").encode(), token.get_secret_value().encode()):
        return {"error": "Send the metrics token."}, 401, {"WWW-Authenticate": "Bearer"}
    current_app.extensions["tally"].store()
    return Response(exposition(site), content_type=CONTENT_TYPE_PLAIN_0_0_4)

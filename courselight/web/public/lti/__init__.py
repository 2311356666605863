"""The addresses that platforms call."""

from flask import Blueprint

from courselight.lti.refusals import LaunchRefusedError
from courselight.web.public.lti import deep_linking, launching, refusals, registering

blueprint = Blueprint("lti", __name__, url_prefix="/lti")
blueprint.register_error_handler(LaunchRefusedError, refusals.refusal_page)
for part in (launching, deep_linking, registering):
    blueprint.register_blueprint(part.blueprint)

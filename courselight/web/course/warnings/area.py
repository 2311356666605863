"""What these pages share."""

from flask import Blueprint
from flask.blueprints import BlueprintSetupState

from courselight.services.access import Permission
from courselight.services.features import Feature
from courselight.services.warnings.entries import LONGEST_TEXT
from courselight.services.warnings.history import DISMISSAL_NAMES
from courselight.web.guards import for_course

blueprint = Blueprint("warnings", __name__, url_prefix="/students")
for_staff = for_course(Permission.SEE_STUDENTS, Feature.WARNINGS)


@blueprint.record_once
def _share_constants(state: BlueprintSetupState) -> None:
    """As globals, which imported macros can see."""
    state.app.jinja_env.globals.update(DISMISSAL_NAMES=DISMISSAL_NAMES, LONGEST_NOTE=LONGEST_TEXT)

"""Study habits and learning styles, for a student and for the class."""

from flask import Blueprint

from courselight.analytics.styles import vocabulary
from courselight.i18n import N_
from courselight.web.areas import Tab
from courselight.web.course.styles import plots, staff, student

blueprint = Blueprint("styles", __name__, url_prefix="/habits")
blueprint.register_blueprint(staff.blueprint)
blueprint.register_blueprint(student.blueprint)

tabs = [
    Tab(55, N_("Study habits"), "styles.staff.overview"),
    Tab(55, N_("Study habits"), "styles.student.mine"),
]


@blueprint.context_processor
def _for_every_page() -> dict[str, object]:
    return {"words": vocabulary, "plots": plots}

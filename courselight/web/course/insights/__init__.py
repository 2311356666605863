"""Knowledge by topic for a student and for the class, and flags on questions."""

from flask import Blueprint

from courselight.i18n import N_
from courselight.web.areas import Tab
from courselight.web.course.insights import staff, student

blueprint = Blueprint("insights", __name__)
blueprint.register_blueprint(staff.blueprint)
blueprint.register_blueprint(student.blueprint)

tabs = [Tab(45, N_("Knowledge"), "insights.staff.overview")]

"""What a course's own pages say of how long its data is kept."""

from datetime import datetime

from flask import Blueprint, g

from courselight.services.access import Permission
from courselight.services.privacy import retention_wording
from courselight.web.guards import current_site

blueprint = Blueprint("retention", __name__)


@blueprint.app_template_global()
def course_retention() -> retention_wording.CourseRetention:
    return retention_wording.course_retention(current_site(), g.viewer.course.id)


@blueprint.app_template_global()
def announced_deletion() -> datetime | None:
    """For staff only, which spares students' pages the query."""
    if not g.viewer.can(Permission.SEE_STUDENTS):
        return None
    return retention_wording.announced_deletion(current_site(), g.viewer.course.id)

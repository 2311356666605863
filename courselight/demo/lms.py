"""The pages of the small LMS. It stands in for another product, and speaks only English."""

from dataclasses import dataclass
from pathlib import Path

from flask import Flask, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined

import courselight
from courselight.demo import platform
from courselight.demo.catalogue import INSTRUCTOR, Catalogue, Character, Offering
from courselight.demo.installation import ADMIN, Installation, context_id

_DESIGN_SYSTEM = Path(courselight.__file__).parent / "static" / "css" / "base.css"
_ROLES = {"student": platform.LEARNER, "instructor": platform.INSTRUCTOR}


@dataclass(frozen=True)
class _Visit:
    """Who is in which course and week. It is all in the address, so tabs can differ."""

    offering: Offering
    role: str
    week: int | None

    @classmethod
    def requested(cls, catalogue: Catalogue) -> "_Visit":
        offering = catalogue.offerings.get(request.args["id"]) or abort(404)
        role, week = request.args["role"], request.args.get("week", type=int)
        if role not in _ROLES or week not in (offering.weeks or [None]):
            abort(404)
        return cls(offering, role, week)

    @property
    def character(self) -> Character:
        return self.offering.student if self.role == "student" else INSTRUCTOR

    def url(self, endpoint: str, role: str | None = None) -> str:
        return url_for(endpoint, id=self.offering.course, role=role or self.role, week=self.week)


def create_lms(lti: platform.LtiPlatform, tool: Installation) -> Flask:
    catalogue, tool_url = tool.catalogue, tool.site.settings.origin
    app = Flask(__name__)
    app.register_blueprint(lti.blueprint)
    app.jinja_env.undefined = StrictUndefined
    app.jinja_env.globals.update(
        catalogue=catalogue, instructor=INSTRUCTOR, admin=ADMIN, tool_url=tool_url
    )

    @app.before_request
    def keep_to_one_name() -> ResponseReturnValue | None:
        # The tool lets only the registered name frame it, and no other site may read these pages.
        if request.host_url.rstrip("/") != lti.details.issuer:
            return redirect(lti.details.issuer + request.full_path.rstrip("?"))
        return None

    @app.get("/")
    def dashboard() -> ResponseReturnValue:
        return render_template("dashboard.html")

    @app.get("/course")
    def course() -> ResponseReturnValue:
        visit = _Visit.requested(catalogue)
        course_id = tool.open_course(visit.offering, visit.week)
        return render_template("course.html", visit=visit, loading=tool.is_loading(course_id))

    @app.get("/course/progress")
    def progress() -> ResponseReturnValue:
        visit = _Visit.requested(catalogue)
        return {"loading": tool.is_loading(tool.open_course(visit.offering, visit.week))}

    @app.get("/course/launch")
    def launch() -> ResponseReturnValue:
        visit = _Visit.requested(catalogue)
        tool.open_course(visit.offering, visit.week)
        claims = platform.person_in_course(
            visit.character.subject,
            visit.character.name,
            _ROLES[visit.role],
            context_id(visit.offering, visit.week),
            visit.offering.title,
        )
        return lti.launch_page(claims), {"Cache-Control": "no-store"}

    @app.get("/healthz")
    def health() -> ResponseReturnValue:
        return redirect(f"{tool_url}/healthz")

    @app.get("/base.css")
    def design_system() -> ResponseReturnValue:
        return send_file(_DESIGN_SYSTEM)

    return app

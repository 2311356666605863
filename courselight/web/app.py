"""The Flask application."""

from typing import Any

from flask import Flask, g, request
from jinja2 import StrictUndefined
from werkzeug.exceptions import BadRequest
from werkzeug.routing import IntegerConverter, Map

from courselight import i18n
from courselight.services.site import Site
from courselight.store.tables.base import LARGEST_ID
from courselight.web import admin, course, formats, navigation, public
from courselight.web.areas import register_areas
from courselight.web.error_pages import register_error_pages
from courselight.web.fragments import fragments
from courselight.web.guards import rule_of
from courselight.web.headers import add_security_headers
from courselight.web.notices import current_notice

MAX_REQUEST_BYTES = 1 << 20


def create_app(site: Site) -> Flask:
    app = _App("courselight")
    app.debug = False  # whatever FLASK_DEBUG says
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.url_map.converters["int"] = _RowId
    app.extensions["site"] = site
    app.extensions["course_tabs"] = register_areas(app, course, "/courses/<int:course_id>")
    app.extensions["admin_tabs"] = register_areas(app, admin, "/admin")
    register_areas(app, public, "")
    for endpoint in app.view_functions:
        rule_of(app, endpoint)

    @app.url_defaults
    def stay_in_course(endpoint: str, values: dict[str, Any]) -> None:
        if "viewer" in g and app.url_map.is_endpoint_expecting(endpoint, "course_id"):
            values.setdefault("course_id", g.viewer.course.id)

    app.before_request(_begin_request)
    app.after_request(add_security_headers)
    register_error_pages(app)
    _set_up_templates(app)
    return app


class _App(Flask):
    def log_exception(self, exc_info: Any) -> None:
        """Flask would log the address, which may hold a token or a person's id."""
        where = {"method": request.method, "endpoint": request.endpoint}
        self.logger.error("%s %s failed", *where.values(), exc_info=exc_info, extra=where)


class _RowId(IntegerConverter):
    """A number too large for the database is simply not found."""

    regex = r"[0-9]{1,10}"

    def __init__(self, url_map: Map) -> None:
        super().__init__(url_map, max=LARGEST_ID)


def _begin_request() -> None:
    i18n.use_language("en")  # threads are reused, and a guard sets the viewer's own
    # PostgreSQL cannot hold a NUL, and no browser sends one.
    if b"%00" in request.query_string or "\0" in request.path:
        raise BadRequest


def _set_up_templates(app: Flask) -> None:
    templates = app.jinja_env
    templates.undefined = StrictUndefined
    templates.trim_blocks = templates.lstrip_blocks = True
    templates.add_extension("jinja2.ext.i18n")
    templates.install_gettext_callables(i18n.gettext, i18n.ngettext, newstyle=True)  # type: ignore[attr-defined]
    templates.policies["ext.i18n.trimmed"] = True
    templates.filters.update(formats.FILTERS)
    templates.globals.update(
        current_locale=i18n.current_locale,
        current_notice=current_notice,
        fragments=fragments,
        visible_tabs=navigation.visible_tabs,
        is_current=navigation.is_current,
        may_open=navigation.may_open,
    )

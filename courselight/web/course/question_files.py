"""Importing questions from a file, and exporting them to one."""

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from courselight.adapters.questions.limits import LARGEST_FILE
from courselight.i18n import _
from courselight.practice.questions.content import TYPE_NAMES
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.questions import exporting
from courselight.services.questions.importing import uploading
from courselight.services.site import Site
from courselight.web.downloads import as_download
from courselight.web.guards import current_site, for_course
from courselight.web.uploads import REST_OF_THE_FORM, sent_file, show_refusals

blueprint = Blueprint("question_files", __name__, url_prefix="/questions/files")

_for_authors = for_course(Permission.EDIT_QUESTIONS, Feature.PRACTICE)


@blueprint.get("")
@_for_authors
def index(site: Site, viewer: Viewer) -> str:
    return _page(site, viewer)


@blueprint.post("")
@for_course(Permission.EDIT_QUESTIONS, Feature.PRACTICE, max_bytes=LARGEST_FILE + REST_OF_THE_FORM)
def upload(site: Site, viewer: Viewer) -> ResponseReturnValue:
    uploading.upload_questions(site, viewer, *sent_file())
    return _back()


@blueprint.post("/<int:upload_id>/confirm")
@_for_authors
def confirm(site: Site, viewer: Viewer, upload_id: int) -> ResponseReturnValue:
    drafts, undo = "drafts" in request.form, "undo" in request.form
    uploading.confirm_import(site, viewer, upload_id, drafts=drafts, undo=undo)
    return _back()


@blueprint.post("/<int:upload_id>/discard")
@_for_authors
def discard(site: Site, viewer: Viewer, upload_id: int) -> ResponseReturnValue:
    uploading.discard_import(site, viewer, upload_id)
    return _back()


@blueprint.get("/template")
@_for_authors
def template(site: Site, viewer: Viewer) -> ResponseReturnValue:
    from courselight.adapters.questions import sheet_template  # its library is slow to load

    if request.args.get("as") == "csv":
        return as_download(sheet_template.template_csv(), "questions.csv")
    return as_download(sheet_template.template_xlsx(), "questions.xlsx")


@blueprint.get("/export")
@_for_authors
def export(site: Site, viewer: Viewer) -> str:
    preview = exporting.preview_export(site, viewer)
    return render_template("question_files/export.html", preview=preview)


@blueprint.get("/export.xml")
@_for_authors
def download(site: Site, viewer: Viewer) -> ResponseReturnValue:
    pieces = exporting.export_questions(site, viewer, request.args.get("topic", ""))
    return as_download(pieces, "questions.xml")


def _size_refusal() -> str:
    return _(
        "That file is larger than %d MB, so it was not uploaded. "
        "Export the quizzes without the rest of the course."
    ) % (LARGEST_FILE >> 20)


def _back() -> ResponseReturnValue:
    return redirect(url_for(".index"), 303)


def _page(site: Site, viewer: Viewer, error: str | None = None) -> str:
    return render_template(
        "question_files/import.html",
        error=error,
        uploads=uploading.recent_imports(site, viewer),
        type_names={kind: _(name) for kind, name in TYPE_NAMES.items()},
        largest_file=LARGEST_FILE,
        size_refusal=_size_refusal(),
    )


show_refusals(blueprint, lambda error: _page(current_site(), g.viewer, error), _size_refusal)

"""The edit form. Every button posts the whole form, and gets it back as it was typed."""

from collections.abc import Callable
from functools import partial
from typing import Any

from flask import get_template_attribute, render_template, request, url_for
from flask.typing import ResponseReturnValue

from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.authoring import changes
from courselight.practice.authoring.preview import DESCRIBE_IMAGES, preview_of
from courselight.practice.authoring.reading import content_of, details_of, sketch_of
from courselight.practice.authoring.sheet import Sheet
from courselight.practice.authoring.writing import blank_sheet, set_figure, sheet_of
from courselight.practice.questions import pictures
from courselight.practice.questions.content import TYPE_NAMES, lacks_description
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.questions import editing
from courselight.services.questions.bank import new_key
from courselight.services.questions.editing import Opened, OvertakenError
from courselight.services.questions.saving import Entry
from courselight.services.questions.topics import course_topics
from courselight.services.site import Site
from courselight.web.course.questions.area import blueprint, for_authors
from courselight.web.guards import for_course
from courselight.web.notices import redirect_with_notice

_TYPE = f"<any({', '.join(TYPE_NAMES)}):question_type>"

# Room to refuse a photo that is too large while keeping the rest of the form.
with_images = for_course(
    Permission.EDIT_QUESTIONS, Feature.PRACTICE, max_bytes=4 * pictures.MOST_BYTES
)


@blueprint.get("/new")
@for_authors
def choose_type(site: Site, viewer: Viewer) -> ResponseReturnValue:
    return render_template("questions/choose_type.html", topic=request.args.get("topic"))


@blueprint.get(f"/new/{_TYPE}")
@for_authors
def new(site: Site, viewer: Viewer, question_type: str) -> ResponseReturnValue:
    titles = {topic.key: topic.title for topic in course_topics(site, viewer)}
    topic = titles.get(request.args.get("topic", ""), "")
    return _page(site, viewer, question_type, blank_sheet(question_type).update(topic=topic))


@blueprint.get("/<int:question_id>")
@for_authors
def edit(site: Site, viewer: Viewer, question_id: int) -> ResponseReturnValue:
    opened = editing.open_question(site, viewer, question_id)
    sheet = _sheet(opened.entry).update(version=str(opened.version))
    return _page(site, viewer, opened.entry.content.type, sheet, opened)


@blueprint.get("/<int:question_id>/copy")
@for_authors
def copy(site: Site, viewer: Viewer, question_id: int) -> ResponseReturnValue:
    entry = editing.open_question(site, viewer, question_id).entry
    return _page(site, viewer, entry.content.type, _sheet(entry))


@blueprint.post(f"/new/{_TYPE}")
@with_images
def create(site: Site, viewer: Viewer, question_type: str) -> ResponseReturnValue:
    return _submit(site, viewer, question_type, None)


@blueprint.post("/<int:question_id>")
@with_images
def change(site: Site, viewer: Viewer, question_id: int) -> ResponseReturnValue:
    opened = editing.open_question(site, viewer, question_id)
    return _submit(site, viewer, opened.entry.content.type, opened)


@blueprint.post(f"/preview/{_TYPE}")
@for_authors
def preview(site: Site, viewer: Viewer, question_type: str) -> ResponseReturnValue:
    """For the page's script, which sends the preview's own fields along to try an answer."""
    tried = request.form.to_dict(flat=False) if "check" in request.form else None
    shown = preview_of(question_type, _typed(question_type), tried)
    return {"html": get_template_attribute("questions/_preview.html", "preview")(shown)}


def _sheet(entry: Entry) -> Sheet:
    return sheet_of(entry.content, entry.details).update(topic=entry.topic)


def _typed(question_type: str) -> Sheet:
    sheet = Sheet.from_form(request.form)
    if question_type == "gaps":
        changes.expand_gaps(sheet)
    return sheet


def _submit(
    site: Site, viewer: Viewer, question_type: str, opened: Opened | None
) -> ResponseReturnValue:
    sheet = _typed(question_type)
    page = partial(_page, site, viewer, question_type, sheet, opened)
    try:
        _take_images(sheet, partial(editing.add_image, site, viewer))
        if sheet["do"] not in ("save", "save-and-add"):
            return page(attention=changes.apply(sheet, sheet["do"]))
        question_id = _save(site, viewer, question_type, sheet, opened)
    except InputError as error:
        if isinstance(error, OvertakenError):
            sheet["version"] = str(error.version)
        return page(error=str(error)), 400
    if sheet["do"] == "save":
        return redirect_with_notice(url_for(".edit", question_id=question_id), _("Saved."))
    title = editing.open_question(site, viewer, question_id).entry.topic
    topic = next(topic.key for topic in course_topics(site, viewer) if topic.title == title)
    another = url_for(".new", question_type=question_type, topic=topic)
    return redirect_with_notice(another, _("Saved. Here is the next one."))


def _take_images(sheet: Sheet, store: Callable[[bytes], pictures.Picture]) -> None:
    if upload := request.files.get("figure_file"):
        set_figure(sheet, store(upload.read()).figure().model_copy(update={"alt": sheet["alt"]}))
    if upload := request.files.get("text_file"):
        changes.insert_picture(sheet, store(upload.read()), sheet["image_into"])


def _save(
    site: Site, viewer: Viewer, question_type: str, sheet: Sheet, opened: Opened | None
) -> int:
    entry = Entry(
        topic=sheet["new_topic"].strip() or sheet["topic"],
        content=content_of(question_type, sheet),
        details=details_of(sheet, editing.linkable_items(site, viewer)),
        key=opened.entry.key if opened else sheet["key"],
    )
    if not entry.topic:
        raise InputError(_("Choose a topic, or name a new one."))
    if lacks_description(entry.content) and not entry.details.draft:
        raise InputError(_(DESCRIBE_IMAGES))
    based_on = int(sheet["version"][:9]) if sheet["version"].isdecimal() else 0
    return editing.save_edit(site, viewer, entry, based_on).id


def _page(
    site: Site,
    viewer: Viewer,
    question_type: str,
    sheet: Sheet,
    opened: Opened | None = None,
    **state: Any,
) -> str:
    sheet["key"] = sheet["key"] or new_key()  # so that a double click adds one question
    return render_template(
        "questions/edit.html",
        type=question_type,
        sheet=sheet,
        opened=opened,
        sketch=sketch_of(sheet),
        shown=preview_of(question_type, sheet),
        topics=course_topics(site, viewer),
        items=editing.linkable_items(site, viewer),
        most_megabytes=pictures.MOST_BYTES >> 20,
        **{"error": "", "attention": ""} | state,
    )

"""What the editor's pages share."""

from flask import Blueprint, request

from courselight.practice import markdown
from courselight.practice.questions.content import TYPE_NAMES
from courselight.services.access import Permission
from courselight.services.features import Feature
from courselight.web.guards import for_course

blueprint = Blueprint("questions", __name__, url_prefix="/questions")
blueprint.add_app_template_filter(markdown.to_line, "plain")
blueprint.add_app_template_test(markdown.is_only_words, "only_words")

for_authors = for_course(Permission.EDIT_QUESTIONS, Feature.PRACTICE)


@blueprint.before_request
def allow_many_fields() -> None:
    request.max_form_parts = 20_000  # a long text with gaps has more than Flask's 1,000


@blueprint.context_processor
def type_names() -> dict[str, object]:
    return {"type_names": TYPE_NAMES}

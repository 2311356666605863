"""Places on one area's page that other areas fill, each with a template of its own."""

from functools import lru_cache

from flask import current_app
from jinja2 import Environment


def fragments(folder: str) -> list[str]:
    """The templates in `folder`, by name."""
    return _templates_in(current_app.jinja_env, folder)


@lru_cache
def _templates_in(templates: Environment, folder: str) -> list[str]:
    return templates.list_templates(filter_func=lambda name: name.startswith(f"{folder}/"))

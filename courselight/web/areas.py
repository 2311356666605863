"""Finding the areas of the site.

An area is a module in `web/course`, `web/admin` or `web/public`. It defines `blueprint` and, if it
belongs in the navigation, `tabs`. A tab shows to those whom its page's guard lets in.
"""

from dataclasses import dataclass
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType

from flask import Flask


@dataclass(frozen=True, order=True)
class Tab:
    position: int  # the first tab that a viewer may open is their home page
    label: str
    endpoint: str


def register_areas(app: Flask, package: ModuleType, url_prefix: str) -> list[Tab]:
    tabs: list[Tab] = []
    for module in iter_modules(package.__path__, f"{package.__name__}."):
        area = import_module(module.name)
        app.register_blueprint(
            area.blueprint, url_prefix=url_prefix + (area.blueprint.url_prefix or "")
        )
        tabs += getattr(area, "tabs", ())
    return sorted(tabs)

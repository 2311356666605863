"""The links that are shown with a question's explanation."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import or_, select

from courselight.addresses import web_address
from courselight.practice.questions.details import Material
from courselight.services.site import Site
from courselight.store.tables.activity import Item


def study_links(site: Site, course_id: int, stored: Sequence[dict[str, Any]]) -> list[Material]:
    """Each with a title, and an address if one is known. Hidden LMS items are left out."""
    materials = [Material.model_validate(material) for material in stored]
    items = _items(site, course_id, [material for material in materials if material.item])
    links = []
    for material in materials:
        if not material.item:
            links.append(Material(title=material.title or material.url[:200], url=material.url))
        elif (item := _find(material, items)) and item.visible is not False:
            url = web_address(item.url) or ""
            links.append(Material(title=item.title or material.title, url=url, item=item.item))
    return links


def _items(site: Site, course_id: int, materials: list[Material]) -> Sequence[Item]:
    if not materials:
        return []
    wanted = or_(
        Item.item.in_([material.item for material in materials]),
        Item.title.in_([material.title for material in materials]),
    )
    with site.database.read() as session:
        return session.scalars(select(Item).where(Item.course_id == course_id, wanted)).all()


def _find(material: Material, items: Sequence[Item]) -> Item | None:
    """A copied course gives its items new ids, so there the title has to do."""
    found = [item for item in items if item.item == material.item]
    found = found or [item for item in items if item.title == material.title]
    return found[0] if len(found) == 1 else None

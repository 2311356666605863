"""What a course holds: its modules' items in order, then the assignments outside them."""

from collections.abc import Iterator
from typing import Any

from courselight.adapters.canvas.assets import Asset, asset_of
from courselight.adapters.canvas.coursework import Coursework
from courselight.adapters.canvas.replies import Id, Reply

_KINDS = {
    "Assignment": "assignment",
    "Discussion": "discussion_topic",
    "ExternalTool": "external_tool",
    "ExternalUrl": "external_url",
    "File": "attachment",
    "Page": "wiki_page",
    "Quiz": "quiz",
}


class _Item(Reply):
    id: Id
    type: str
    title: str | None = None
    content_id: str | None = None
    page_url: str | None = None
    external_url: str | None = None
    published: bool = True


class _Module(Reply):
    id: Id
    name: str | None = None
    published: bool = True
    items: list[_Item] | None = None  # left out where Canvas finds them too many


def item_rows(work: Coursework) -> list[dict[str, Any]]:
    ours = {asset_of("assignment", one.id).item for one in work.listed if work.own.include(one)}
    rows: dict[str, dict[str, Any]] = {}
    for row in (*_in_modules(work), *_assignments(work)):
        if row["item"] not in ours:
            rows.setdefault(row["item"], row | {"position": len(rows)})
    return list(rows.values())


def _in_modules(work: Coursework) -> Iterator[dict[str, Any]]:
    client, path = work.course.client, f"{work.course.path}/modules"
    for module in client.every(_Module, path, {"include[]": "items"}):
        items = module.items
        for item in client.every(_Item, f"{path}/{module.id}/items") if items is None else items:
            if item.type in _KINDS and not work.own.is_our_link(item.external_url):
                link = f"modules/items/{item.id}"
                asset = asset_of(_KINDS[item.type], item.page_url or item.content_id)
                row = _row(work, asset, link, item.title, module.published and item.published)
                yield row | {"section": module.name}


def _assignments(work: Coursework) -> Iterator[dict[str, Any]]:
    for one in work.listed:
        if "discussion_topic" not in one.submission_types:  # which is known by its topic's id
            asset = asset_of("quiz", one.quiz_id) if one.quiz_id else asset_of("assignment", one.id)
            yield _row(work, asset, f"assignments/{one.id}", one.name, one.published)


def _row(
    work: Coursework, asset: Asset, link: str, title: str | None, visible: bool
) -> dict[str, Any]:
    url = f"{work.course.client.origin}/{work.course.path}/{link}"
    item = asset.item or link
    return {"item": item, "kind": asset.kind, "title": title, "url": url, "visible": visible}

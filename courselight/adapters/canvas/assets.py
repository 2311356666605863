"""One name for a thing in a course, whether a module, an address or an event speaks of it."""

import re
from typing import NamedTuple
from urllib.parse import unquote

IDS_PER_SHARD = 10**13  # a global id is the shard's number times this, plus the local id


class Asset(NamedTuple):
    item: str | None  # its path within the course, such as `files/12`
    kind: str | None  # Canvas's asset type, or the name of the list that was opened


_KINDS = {
    "assignments": "assignment",
    "discussion_topics": "discussion_topic",
    "files": "attachment",
    "pages": "wiki_page",
    "quizzes": "quiz",
}
_FOLDERS = {kind: folder for folder, kind in _KINDS.items()} | {"quizzes:quiz": "quizzes"}
_ADDRESS = re.compile(
    r"/(?:courses|groups)/[^/?#]+(?:/(?P<folder>[a-z_]{1,40})(?:/(?P<rest>[^?#]*))?)?"
)


def asset_of(kind: str, content_id: str | None) -> Asset:
    """A page is known by the name in its address, as modules do not give its id."""
    folder = _FOLDERS.get(kind)
    return Asset(f"{folder}/{content_id}" if folder and content_id else None, kind)


def asset_at(url: str | None) -> Asset:
    if not (address := _ADDRESS.search(url or "")):
        return Asset(None, None)
    folder, (name, *rest) = address["folder"], (address["rest"] or "").split("/")
    if folder == "modules" and name == "items" and rest and rest[0].isdecimal():
        return Asset(f"modules/items/{rest[0]}", "modules")
    if folder in _KINDS and (name.isdecimal() or (name and folder == "pages")):
        return asset_of(_KINDS[folder], unquote(name))
    return Asset(None, "syllabus" if name == "syllabus" else folder or "home")

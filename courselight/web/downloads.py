"""A file for the browser to save."""

from collections.abc import Iterator

from flask import Response

_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "xml": "application/xml",
    "zip": "application/zip",
}


def as_download(content: bytes | Iterator[bytes], name: str, size: int | None = None) -> Response:
    """`name` is ours, never a user's text. Pieces are sent as they are made."""
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    reply = Response(content, mimetype=_TYPES[name.rpartition(".")[2]], headers=headers)
    if size is not None:
        reply.content_length = size
    return reply

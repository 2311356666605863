"""A zip file that is sent a piece at a time."""

from collections.abc import Iterator

from flask import Response, stream_with_context


def zip_download(chunks: Iterator[bytes], name: str, size: int | None = None) -> Response:
    """`name` is ours, never a user's text."""
    headers = {"Content-Disposition": f'attachment; filename="{name}.zip"'}
    reply = Response(stream_with_context(chunks), mimetype="application/zip", headers=headers)
    if size is not None:
        reply.content_length = size
    return reply

"""A zip file that is sent while it is made."""

from collections.abc import Iterator

from flask import Response, stream_with_context


def zip_download(chunks: Iterator[bytes], name: str) -> Response:
    """`name` is ours, never a user's text."""
    headers = {"Content-Disposition": f'attachment; filename="{name}.zip"'}
    return Response(stream_with_context(chunks), mimetype="application/zip", headers=headers)

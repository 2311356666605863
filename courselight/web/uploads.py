"""Pages that take a file."""

from collections.abc import Callable
from typing import IO

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage
from werkzeug.exceptions import RequestEntityTooLarge

from courselight.errors import InputError

REST_OF_THE_FORM = 4096  # bytes that a request may hold beside its file


def sent_file() -> tuple[str, IO[bytes]]:
    """Its name and its bytes, both empty if none was chosen."""
    file = request.files.get("file", FileStorage())
    return file.filename or "", file.stream


def show_refusals(
    blueprint: Blueprint, page_with: Callable[[str], str], size_refusal: Callable[[], str]
) -> None:
    """On the area's own page, also where a file is refused for its size before any view runs."""

    @blueprint.errorhandler(InputError)
    def refused(error: InputError) -> ResponseReturnValue:
        return page_with(str(error)), 400

    @blueprint.errorhandler(RequestEntityTooLarge)
    def too_large(error: RequestEntityTooLarge) -> ResponseReturnValue:
        return page_with(size_refusal()), 413

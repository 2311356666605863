"""Asking an LMS's API once, and reading its replies."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import TypeAdapter

from courselight.text import cleaned_json

Shape = TypeVar("Shape")

_reader: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def read_json(shape: type[Shape], body: bytes) -> Shape:
    """The text of its `ValidationError` quotes the reply, so nobody may be shown it."""
    value: Shape = _reader(shape).validate_json(cleaned_json(body))
    return value


if TYPE_CHECKING:
    fetched_once = cached_property
else:

    class fetched_once(cached_property):  # noqa: N801
        """On Python 3.11, `cached_property` holds one lock for all instances while it computes,
        so one LMS that hangs would stop the syncs of every other."""

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            return vars(instance).setdefault(self.attrname, self.func(instance))

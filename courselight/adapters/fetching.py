"""Asking an LMS's API once, and reading its replies."""

from functools import cached_property
from typing import TYPE_CHECKING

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

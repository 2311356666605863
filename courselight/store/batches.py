"""Long lists of values, in parts that one statement can take."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

_MOST_VALUES = 5000  # stays under both databases' limits on parameters


def batches(values: Sequence[T], size: int = _MOST_VALUES) -> Iterator[Sequence[T]]:
    return (values[at : at + size] for at in range(0, len(values), size))

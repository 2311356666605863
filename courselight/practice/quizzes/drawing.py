"""Choosing an attempt's questions from those on offer."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from random import Random
from typing import NamedTuple


class Offered(NamedTuple):
    key: str
    topic_key: str
    exam_only: bool
    version_id: int


@dataclass(frozen=True)
class Recipe:
    fixed: Collection[str]  # question keys
    draws: Mapping[str, int]  # how many more from each topic, by its key
    draws_exam_only: bool = False
    shuffle: bool = False

    @property
    def length(self) -> int:
        return len(self.fixed) + sum(self.draws.values())

    def draw(self, offered: Sequence[Offered], random: Random) -> list[Offered]:
        """No question twice. Shorter than `length` where the bank has run short."""
        chosen = self._fixed(offered)
        for topic_key, pool in self._pools(offered).items():
            chosen += random.sample(pool, min(self.draws[topic_key], len(pool)))
        if self.shuffle:
            random.shuffle(chosen)
        return chosen

    def shortfall(self, offered: Sequence[Offered]) -> int:
        return self.length - len(self.draw(offered, Random(0)))

    def reach(self, offered: Sequence[Offered]) -> list[Offered]:
        """Every question that some attempt might hold."""
        return [*self._fixed(offered), *chain(*self._pools(offered).values())]

    def _fixed(self, offered: Sequence[Offered]) -> list[Offered]:
        fixed = set(self.fixed)
        return [question for question in offered if question.key in fixed]

    def _pools(self, offered: Sequence[Offered]) -> dict[str, list[Offered]]:
        fixed = set(self.fixed)
        return _by_topic(
            question
            for question in offered
            if question.topic_key in self.draws
            and question.key not in fixed
            and (question.exam_only or not self.draws_exam_only)
        )


def spread(offered: Sequence[Offered], length: int, random: Random) -> list[Offered]:
    """As evenly over the topics as they allow, so that a result by topic says something."""
    pools = _by_topic(random.sample(offered, len(offered))).values()
    in_turn = [question for question in chain(*zip_longest(*pools)) if question][:length]
    return random.sample(in_turn, len(in_turn))


def _by_topic(questions: Iterable[Offered]) -> dict[str, list[Offered]]:
    pools: dict[str, list[Offered]] = {}
    for question in questions:
        pools.setdefault(question.topic_key, []).append(question)
    return pools

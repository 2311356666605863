"""Which questions of a file the bank has already.

An imported question's key is `PLACE-LABEL-SERIAL`: digests of its topic in the source, and of its
id, or else its name, or else its text. They stay true when it is renamed or moved here. But
teachers number every week's questions from "Q1", so a label alone proves nothing.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

from courselight.adapters.questions.question_file import FileQuestion
from courselight.practice.questions.content import read_content, stored_form, texts_of

_ANYWHERE = "any"  # the place of an id that is unique in the world
_MOST_COMPARED = 200
_SHARED_WORDS = 0.6  # of two versions of one question


@dataclass(frozen=True, eq=False)
class Known:
    """A question of the file or of the bank, as far as matching goes."""

    key: str
    place: str
    label: str
    content: dict[str, Any]
    digest: str

    @classmethod
    def in_file(cls, question: FileQuestion) -> "Known":
        content = stored_form(question.content)
        place = _ANYWHERE if question.id_is_universal else digest_of(question.topic)
        label = digest_of(question.id or question.details.name or question.content.prompt)
        return cls(question.key, place, label, content, digest_of(content))

    @classmethod
    def in_bank(cls, key: str, content: dict[str, Any]) -> "Known":
        place, label, *_rest = key.split("-") if key.count("-") == 2 else (key, key)
        return cls(key, place, label, content, digest_of(content))

    @cached_property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", " ".join(texts_of(read_content(self.content))).casefold()))


Pairs = list[tuple[Known, Known]]  # from the file, and from the bank


def digest_of(value: object) -> str:
    alike = json.loads(json.dumps(value), parse_int=float)  # a database may give 1 for 1.0
    return hashlib.blake2b(json.dumps(alike, sort_keys=True).encode(), digest_size=10).hexdigest()


def match(file: Sequence[Known], bank: Sequence[Known]) -> dict[Known, Known]:
    """Each of the bank's is matched once at most, by the surest sign first."""
    matched: dict[Known, Known] = {}

    def waiting() -> tuple[list[Known], list[Known]]:
        taken = set(matched.values())
        return [one for one in file if one not in matched], [
            one for one in bank if one not in taken
        ]

    def pairs(sign: Callable[[Known], Hashable]) -> Pairs:
        return _paired(*waiting(), sign)

    matched.update(pairs(lambda one: one.key))
    matched.update(pairs(lambda one: (one.place, one.label, one.digest)))
    matched.update(pairs(lambda one: (one.place, one.digest)))  # renumbered
    matched.update(pair for pair in pairs(_by_label_and_prompt) if _resemble(*pair))
    matched.update(_credible(_namesakes(*waiting()), matched, len(file)))
    # The file or the category may have a new name. Then at least half must be untouched.
    matched.update(moved := pairs(lambda one: (one.label, one.digest)))
    here, there = (_grouped(side, lambda one: one.place) for side in waiting())
    for place, untouched in _by_place(moved).items():
        changed = _paired(here[place], there.pop(untouched[0][1].place, []), lambda one: one.label)
        matched.update(changed if len(untouched) >= len(changed) else ())
    matched.update(pairs(lambda one: one.digest))
    return matched


def new_keys(added: Iterable[Known], taken: set[str]) -> dict[Known, str]:
    """The same for the same file, so that two imports at once add each question once."""
    keys = {}
    serials: dict[str, count[int]] = defaultdict(count)
    for one in added:
        key, start = one.key, f"{one.place}-{one.label}-{one.digest[:8]}"
        while not key or key in taken:
            key = f"{start}{next(serials[start])}"
        taken.add(key)
        keys[one] = key
    return keys


def _grouped(
    questions: list[Known], sign: Callable[[Known], Hashable]
) -> dict[Hashable, list[Known]]:
    groups = defaultdict(list)
    for one in questions:
        groups[sign(one)].append(one)
    return groups


def _paired(file: list[Known], bank: list[Known], sign: Callable[[Known], Hashable]) -> Pairs:
    waiting = _grouped(bank[::-1], sign)
    return [(one, alike.pop()) for one in file if (alike := waiting.get(sign(one)))]


def _namesakes(file: list[Known], bank: list[Known]) -> Pairs:
    """Where several have one label, only their words can tell which is which."""
    here, there = (_grouped(side, lambda one: (one.place, one.label)) for side in (file, bank))
    pairs = []
    for sign, namesakes in here.items():
        candidates = there[sign]
        if len(namesakes) == len(candidates) == 1:
            pairs.append((namesakes[0], candidates.pop()))
        for one in namesakes:
            alike = (known for known in candidates[:_MOST_COMPARED] if _resemble(one, known))
            if known := next(alike, None):
                candidates.remove(known)
                pairs.append((one, known))
    return pairs


def _by_label_and_prompt(one: Known) -> Hashable:
    return one.place, one.label, one.content["prompt"]


def _credible(changed: Pairs, matched: dict[Known, Known], total: int) -> Pairs:
    """Those from topics that are evidently the same: half of their namesakes are alike."""
    sure = _by_place(pair for pair in matched.items() if pair[0].place == pair[1].place)
    credible = []
    for place, pairs in _by_place(changed).items():
        alike = len(sure[place]) + sum(_resemble(*pair) for pair in pairs)
        if place == _ANYWHERE or total == 1 or 2 * alike >= len(sure[place]) + len(pairs):
            credible += pairs
    return credible


def _by_place(pairs: Iterable[tuple[Known, Known]]) -> dict[str, Pairs]:
    places = defaultdict(list)
    for pair in pairs:
        places[pair[0].place].append(pair)
    return places


def _resemble(one: Known, other: Known) -> bool:
    return 2 * len(one.words & other.words) >= _SHARED_WORDS * (len(one.words) + len(other.words))

"""Rows written while someone was logged in as another person.

Only the name shows it, as "Admin User as Ada Quill", in words and an order that are translated.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping

_AS = re.compile(r"\S \S.* (?:as|als|como|com a|com|come|som|jako|как|en tant que) \S+ \S")


def borrowed_names(
    actors: Collection[tuple[str | None, str]], roster: Mapping[str, str]
) -> set[str]:
    """The names that stand for two people, among a file's pairs of user id and name."""
    spellings = defaultdict(set)
    for user, name in actors:
        spellings[user].add(name)
    everyone = {name for _user, name in actors} | set(roster.values())

    def borrowed(user: str | None, name: str) -> bool:
        if _AS.search(name) and name not in roster.values():
            return True
        if user is None:
            return False
        # One download spells a person one way. A roster may have a shorter form of their name.
        if any(len(_beside(own, name).split()) > 1 for own in spellings[user]):
            return True
        rest = _beside(roster.get(user, name), name)
        return bool(rest) and any(" " in other and other in rest for other in everyone)

    return {name for user, name in actors if borrowed(user, name)}


def _beside(part: str, name: str) -> str:
    return name.replace(part, " ", 1).strip() if part and part in name else ""

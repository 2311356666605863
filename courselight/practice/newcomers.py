"""The session-based order of KnowledgeCheckR (its formulas 1 to 3), for newcomers.

A path is the questions that someone got right, in the order in which they first did. It needs no
name, and tells which questions come easily after which.
"""

from collections.abc import Iterable, Sequence

Path = Sequence[int]

NEWCOMER_QUESTIONS = 30  # whoever has met this many is no longer a newcomer
_NEIGHBOURS = 10


def similarity(other: Path, own: Path) -> float:
    """Formula 1, but over the questions answered so far instead of the whole bank."""
    return len(set(own).intersection(other)) / len(own) if own else 1.0


def evaluations(own: Path, others: Iterable[Path], neighbours: int) -> dict[int, float]:
    """Formula 2, for the questions that a neighbour has and `own` lacks. Lower comes sooner."""
    alike = [(similarity(other, own), other) for other in others]
    alike.sort(key=lambda pair: (-pair[0], _disagreement(pair[1], own), -len(pair[1])))
    nearest = [(weight, _ranks(other)) for weight, other in alike[:neighbours] if weight]
    known = {question for _, ranks in nearest for question in ranks}.difference(own)
    # The formula would count a question that a neighbour never reached as their very first.
    last = 1 + max((len(ranks) for _, ranks in nearest), default=0)
    return {
        question: sum(ranks.get(question, last) * weight for weight, ranks in nearest)
        / len(nearest)
        for question in known
    }


def predicted_ranks(
    own: Path, others: Iterable[Path], neighbours: int = _NEIGHBOURS
) -> dict[int, int]:
    """Formula 3: the place of each question in the rest of this path, in that order."""
    scores = evaluations(own, others, neighbours)
    order = sorted(scores, key=lambda question: (scores[question], question))
    return {question: len(own) + rank for rank, question in enumerate(order, start=1)}


def _ranks(path: Path) -> dict[int, int]:
    return {question: rank for rank, question in enumerate(path, start=1)}


def _disagreement(other: Path, own: Path) -> int:
    """Spearman's footrule. It breaks the ties that formula 1 leaves."""
    theirs = _ranks(other)
    shared = (entry for entry in _ranks(own).items() if entry[0] in theirs)
    return sum(abs(theirs[question] - rank) for question, rank in shared)

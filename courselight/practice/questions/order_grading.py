"""Ways to give partial credit for an order. They are the nine of Moodle's ordering question."""

from bisect import bisect_left
from enum import StrEnum
from itertools import combinations, pairwise


class Grading(StrEnum):
    ALL_OR_NOTHING = "all_or_nothing"
    POSITION = "position"  # Moodle's "absolute position"
    DISTANCE = "distance"  # "relative to the correct position"
    NEXT = "next"  # "relative to the next item (excluding last)"
    NEXT_AND_LAST = "next_and_last"  # "(including last)"
    NEIGHBOURS = "neighbours"  # "relative to both the previous and next items"
    ALL_PAIRS = "all_pairs"  # "relative to all the previous and next items"
    LONGEST_ORDERED = "longest_ordered"
    LONGEST_CONTIGUOUS = "longest_contiguous"


def grade_order(ranks: list[int], grading: Grading) -> float:
    """`ranks` holds each item's right place, in the student's order: [0, 1, 2] is all right."""
    count = len(ranks)
    links = sum(after == before + 1 for before, after in pairwise(ranks))
    starts, ends = ranks[0] == 0, ranks[-1] == count - 1
    match grading:
        case Grading.ALL_OR_NOTHING:
            return float(links == count - 1)
        case Grading.POSITION:
            return sum(rank == place for place, rank in enumerate(ranks)) / count
        case Grading.DISTANCE:
            distance = sum(abs(rank - place) for place, rank in enumerate(ranks))
            return 1 - distance / (count * (count - 1))
        case Grading.NEXT:
            return links / (count - 1)
        case Grading.NEXT_AND_LAST:
            return (links + ends) / count
        case Grading.NEIGHBOURS:
            return (2 * links + starts + ends) / (2 * count)
        case Grading.ALL_PAIRS:
            in_order = [before < after for before, after in combinations(ranks, 2)]
            return sum(in_order) / len(in_order)
        case Grading.LONGEST_ORDERED | Grading.LONGEST_CONTIGUOUS:
            longest = _rising(ranks) if grading is Grading.LONGEST_ORDERED else _counting(ranks)
            return longest / count if longest > 1 else 0.0


def _rising(ranks: list[int]) -> int:
    """The length of the longest rising subsequence."""
    lowest_ends: list[int] = []
    for rank in ranks:
        place = bisect_left(lowest_ends, rank)
        lowest_ends[place : place + 1] = [rank]
    return len(lowest_ends)


def _counting(ranks: list[int]) -> int:
    """The length of the longest subsequence that rises by one each time."""
    ending_at: dict[int, int] = {}
    for rank in ranks:
        ending_at[rank] = ending_at.get(rank - 1, 0) + 1
    return max(ending_at.values())

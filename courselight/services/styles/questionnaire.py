"""Our own short questions. Nobody has validated them, and they are not the Index's."""

from collections.abc import Mapping
from statistics import mean
from typing import NamedTuple

from courselight.analytics.styles.vocabulary import DIMENSIONS
from courselight.i18n import N_

INDEX_URL = "https://learningstyles.webtools.ncsu.edu/"
_FULL_SCORE = 6  # two answers cannot show more than a moderate preference


class Choice(NamedTuple):
    dimension: str
    prompt: str
    first: str
    second: str


CHOICES = {
    "weekly": Choice(
        "active_reflective",
        N_("This course adds one weekly extra. Which would you use?"),
        N_("A live poll to vote in"),
        N_("A private journal"),
    ),
    "guest": Choice(
        "sensing_intuitive",
        N_("There is time for one guest speaker. Whom would you invite?"),
        N_("A practitioner with last week's case"),
        N_("A researcher with an open problem"),
    ),
    "download": Choice(
        "visual_verbal",
        N_("Your phone has room for one more download. Which is it?"),
        N_("The lecture's figures"),
        N_("The lecture's transcript"),
    ),
    "start": Choice(
        "sequential_global",
        N_("Where should the course's page open?"),
        N_("At my next unfinished item"),
        N_("At a list of every week"),
    ),
    "wait": Choice(
        "active_reflective",
        N_("You have ten minutes before your bus comes. What do you open?"),
        N_("A round of new questions"),
        N_("The comments on my last quiz"),
    ),
    "appendix": Choice(
        "sensing_intuitive",
        N_("The course notes get one appendix. Which would you vote for?"),
        N_("Tables of reference values"),
        N_("Debates that the field has not settled"),
    ),
    "news": Choice(
        "visual_verbal",
        N_("How should the week's course news reach you?"),
        N_("As a short animation"),
        N_("As a short letter"),
    ),
    "release": Choice(
        "sequential_global",
        N_("When should the course's material unlock?"),
        N_("Week by week"),
        N_("All on the first day"),
    ),
}


def scores_from(answers: Mapping[str, int]) -> dict[str, float]:
    """An answer is -1 for the first option, 1 for the second and 0 for either."""
    sides = {
        dimension: [side for name, side in answers.items() if CHOICES[name].dimension == dimension]
        for dimension in DIMENSIONS
    }
    return {dimension: _FULL_SCORE * mean(given) for dimension, given in sides.items() if given}

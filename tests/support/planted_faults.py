"""Simulated first answers to four-option questions, of which some have a planted fault.

A student knows an answer by a two-parameter logistic model, and otherwise guesses among the
options, some of which tempt more than others. Option 0 is the one marked right.
"""

from collections import Counter

import numpy as np

from courselight.analytics.item_quality import FirstAnswer, suspects

SOUND = {"sound": 140, "hard, with a popular misconception": 20, "with a near miss": 20}
FAULTY = {"wrong key": 10, "two right options": 10}


def listed_by_kind(students, seed):
    """How many questions of each kind are listed, when everyone has answered 40 or so."""
    random = np.random.default_rng(seed)
    kinds = [kind for kind, count in (SOUND | FAULTY).items() for _ in range(count)]
    ability, answers = random.normal(size=5 * students), []
    for question, kind in enumerate(kinds):
        people = random.choice(len(ability), students, replace=False)
        options = _options(kind, ability[people], random)
        answers += [
            FirstAnswer(person, question, float(option == 0), option or None)
            for person, option in zip(people.tolist(), options.tolist(), strict=True)
        ]
    return Counter(kinds[one.question] for one in suspects(answers)[0])


def _options(kind, ability, random):
    misleads = "misconception" in kind
    difficulty, slope = random.normal(1 if misleads else 0, 1), random.uniform(0.5, 2)
    knows = random.random(len(ability)) < 1 / (1 + np.exp(slope * (difficulty - ability)))
    temptation = [0.1, 0.7, 0.1, 0.1] if misleads else random.dirichlet([4] * 4)
    known = {"wrong key": 1, "two right options": random.integers(2, size=len(ability))}
    guess = random.choice(4, len(ability), p=temptation)
    if kind == "with a near miss":  # which draws those who know half the answer
        half_knows = random.random(len(ability)) < 1 / (
            1 + np.exp(slope * (difficulty - 1 - ability))
        )
        guess = np.where(half_knows, 1, guess)
    return np.where(knows, known.get(kind, 0), guess)

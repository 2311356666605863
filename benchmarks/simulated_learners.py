"""Two kinds of simulated memory, neither of which is the model that Courselight plans with.

Their constants are chosen to be plausible, and are fitted to nobody.
"""

import numpy as np

GUESS = 0.25  # four options


class Learners:
    """Arrays have a row for each learner and a column for each question."""

    def __init__(self, learners: int, questions: int, random: np.random.Generator) -> None:
        abilities, eases = random.normal(0, 0.5, (learners, 1)), random.normal(0, 0.7, questions)
        self.talent = abilities + eases
        self.from_lectures = 0.5 / (1 + np.exp(0.5 - 2 * self.talent))

    def chance(self, cells, day: float):
        missed = (1 - GUESS) * (1 - self.from_lectures[cells]) * (1 - self.remembered(cells, day))
        return 1 - missed

    def remembered(self, cells, day: float):
        raise NotImplementedError

    def practise(self, cells, day: float, right) -> None:
        raise NotImplementedError


class HalfLives(Learners):
    """Exponential forgetting. A right answer multiplies the half-life, whatever the spacing."""

    def __init__(self, learners: int, questions: int, random: np.random.Generator) -> None:
        super().__init__(learners, questions, random)
        self.first = 3 * np.exp(self.talent)
        self.half_life = self.first.copy()
        self.last = np.full(self.talent.shape, -np.inf)

    def remembered(self, cells, day):
        return 2 ** ((self.last[cells] - day) / self.half_life[cells])

    def practise(self, cells, day, right):
        changed = self.half_life[cells] * np.where(right, 2.5, 0.7)
        self.half_life[cells], self.last[cells] = np.maximum(changed, self.first[cells]), day


class Traces(Learners):
    """In the manner of ACT-R. Each answer, right or wrong, leaves a trace that fades by a power
    law, and faster if the memory was already active. So spacing pays."""

    def __init__(self, learners: int, questions: int, random: np.random.Generator) -> None:
        super().__init__(learners, questions, random)
        self.count = np.zeros(self.talent.shape, int)
        self.made = np.full((*self.talent.shape, 1), -np.inf)
        self.decay = np.ones_like(self.made)

    def remembered(self, cells, day):
        odds = (self._strength(cells, day) / 0.6) ** 2.5 * np.exp(self.talent[cells])
        return odds / (1 + odds)

    def practise(self, cells, day, right):
        if self.count.max() == self.made.shape[2]:
            self.made = np.dstack([self.made, np.full_like(self.made, -np.inf)])
            self.decay = np.dstack([self.decay, np.ones_like(self.decay)])
        trace = (*cells, self.count[cells])
        self.decay[trace] = 0.3 + 0.2 * self._strength(cells, day)
        self.made[trace] = day
        self.count[cells] += 1

    def _strength(self, cells, day):
        return ((1 + day - self.made[cells]) ** -self.decay[cells]).sum(axis=-1)

"""A simulation of recall on exam day, when every way of choosing gets the same number of answers.

It shows how the choices behave on simulated learners. It is no evidence about real ones.
"""

from collections.abc import Callable
from statistics import mean

import click
import numpy as np

from benchmarks.simulated_learners import HalfLives, Learners, Traces
from courselight.analytics.memory import fsrs
from courselight.analytics.memory.fitting import examples, fit
from courselight.analytics.memory.learning import after_answer
from courselight.analytics.memory.prediction import DEFAULT_WEIGHTS
from courselight.analytics.memory.replay import Log, replay
from courselight.analytics.memory.schedule import next_fit_at
from courselight.analytics.memory.state import Outcome, State
from courselight.practice.planning import SESSION_LENGTH, Candidates, plan, worth
from courselight.practice.repetition import days_until_due
from courselight.practice.strategies import REST_MINUTES
from courselight.practice.utility import utility
from courselight.services.practice.due import FINAL_WEEK

LEARNERS, TOPICS, DAYS = 30, 10, 42
BANKS = (100, 300)
SESSIONS = (0.75, 0.78)  # two each evening, far enough apart for a miss to have rested
EXAM = DAYS + 0.5
ATTENDANCE = 0.8  # and everyone misses one whole week


class Course:
    """What Courselight would store, in arrays."""

    def __init__(self, questions: int, random: np.random.Generator) -> None:
        self.ids = np.arange(questions)
        self.topics = self.ids * TOPICS // questions
        self.shuffle = random.random((LEARNERS, questions))
        pairs, bank = (LEARNERS, questions), (questions,)
        shapes = pairs, bank, (LEARNERS,), (LEARNERS, TOPICS), bank
        self.parts = [
            np.stack([np.full(shape, default) for default in part])
            for part, shape in zip(State(), shapes, strict=True)
        ]
        self.due = np.full(pairs, np.inf)
        self.weights, self.log, self.fitted_on = DEFAULT_WEIGHTS, [], 0
        self.random = random

    def state(self, learners, questions) -> State:
        places = zip(State(), self.parts, self._places(learners, questions), strict=True)
        return State(*(part._make(values[:, *place]) for part, values, place in places))

    def record(self, learners, questions, day: float, right) -> None:
        before = self.state(learners, questions)
        after = after_answer(before, Outcome(day, right, ~right))
        places = self._places(learners, questions)
        for values, place, old, new in zip(self.parts, places, before, after, strict=True):
            np.add.at(values, (slice(None), *place), np.subtract(np.broadcast_arrays(*new), old))
        self.due[learners, questions] = day + days_until_due(after, self.weights, REST_MINUTES)
        self.shuffle[learners, questions] = self.random.random(len(learners))
        days, everyone = np.full(len(right), day), np.ones_like(right)
        self.log.append(
            (learners, questions, self.topics[questions], days, right, ~right, everyone)
        )

    def refit(self) -> None:
        if sum(len(step[0]) for step in self.log) >= next_fit_at(self.fitted_on):
            log = Log(*map(np.concatenate, zip(*self.log, strict=True)))
            self.weights = fit(examples(log, replay(log))).weights or DEFAULT_WEIGHTS
            self.fitted_on = len(log.day)

    def _places(self, learners, questions):
        pair, topic = (learners, questions), (learners, self.topics[questions])
        return pair, (questions,), (learners,), topic, (questions,)


def in_random_order(course: Course, learner: int, now: float):
    """Through the whole bank, shuffled anew for each pass."""
    meetings = course.state(learner, course.ids).card.meetings
    return np.argsort(meetings + course.shuffle[learner])[:SESSION_LENGTH]


def by_plain_fsrs(course: Course, learner: int, now: float):
    """Misses, then what has fallen to 90%, then new questions, then whatever is lowest."""
    card = course.state(learner, course.ids).card
    recall = fsrs.recall(card.stability, now - card.day)
    due = np.floor(card.day + np.maximum(np.rint(card.stability), 1)) <= now
    tier = np.select([card.meetings == 0, card.missed > 0, due], [2, 0, 1], 3)
    return np.lexsort((np.where(tier == 2, 0, recall), tier))[:SESSION_LENGTH]


def by_formula_5(course: Course, learner: int, now: float):
    """The utility strategy as Courselight offers it, with no ratings given."""
    ready = course.state(learner, course.ids).card.day < np.floor(now)
    return _session(course, learner, ready, np.inf, lambda offer: utility(offer.state, 0, 0, now))


def by_our_model(course: Course, learner: int, now: float, exam: float = EXAM):
    ready = np.floor(course.due[learner]) <= now
    if now >= (opening := np.floor(exam) - FINAL_WEEK.days):
        ready |= course.state(learner, course.ids).card.day < opening
    return _session(course, learner, ready, exam, lambda offer: worth(offer, course.weights, now))


def _session(course: Course, learner: int, ready, exam: float, priority: Callable):
    """What is ready, filled up as "Practise anyway" would."""

    def planned(ids, length: int) -> list[int]:
        offer = Candidates(ids, course.state(learner, ids), np.full(len(ids), exam))
        return plan(offer, priority(offer), length)

    card = course.state(learner, course.ids).card
    repeats = course.ids[(card.meetings > 0) & (ready | (card.missed > 0))]
    new = course.ids[card.meetings == 0][:SESSION_LENGTH]
    chosen = planned(np.concatenate([repeats, new]), SESSION_LENGTH)
    if room := SESSION_LENGTH - len(chosen):
        chosen += planned(np.setdiff1d(course.ids, chosen), room)
    return chosen


CHOICES = {
    "Random order": in_random_order,
    "Formula 5": by_formula_5,
    "Plain FSRS": by_plain_fsrs,
    "Ours, no exam date": lambda course, learner, now: by_our_model(course, learner, now, np.inf),
    "Ours": by_our_model,
}


def simulate(kind: type[Learners], questions: int, choose: Callable, seed: int) -> float:
    """The mean chance of a right answer over the whole bank, on exam day."""
    random = np.random.default_rng(seed)
    learners = kind(LEARNERS, questions, random)
    away = np.arange(DAYS)[:, None] // 7 == random.integers(DAYS // 7, size=LEARNERS)
    attending = (random.random((DAYS, LEARNERS)) < ATTENDANCE) & ~away
    course = Course(questions, random)
    for day in range(DAYS):
        present = np.flatnonzero(attending[day])
        for now in day + np.array(SESSIONS):
            for asked in np.transpose([choose(course, learner, now) for learner in present]):
                right = random.random(len(present)) < learners.chance((present, asked), now)
                learners.practise((present, asked), now, right)
                course.record(present, asked, now, right)
        if choose not in (in_random_order, by_formula_5, by_plain_fsrs):
            course.refit()
    return float(learners.chance(np.s_[:, :], EXAM).mean())


@click.command()
@click.option("--seed", "seeds", multiple=True, default=(1, 2, 3), help="One for each class.")
def main(seeds: tuple[int, ...]) -> None:
    click.echo(
        f"Simulated: {len(seeds)} classes of {LEARNERS}, {DAYS} days, "
        f"{len(SESSIONS) * SESSION_LENGTH} answers on each day attended.\n"
        "Share right on exam day: the mean of the classes, and their range of leads over random."
    )
    for kind in (HalfLives, Traces):
        for questions in BANKS:
            click.echo(f"{kind.__name__}, {questions} questions")
            shares = {
                name: [simulate(kind, questions, choose, seed) for seed in seeds]
                for name, choose in CHOICES.items()
            }
            for name, own in shares.items():
                leads = np.subtract(own, shares["Random order"])
                click.echo(f"  {name:<20}{mean(own):.3f}  {min(leads):+.3f} to {max(leads):+.3f}")


if __name__ == "__main__":
    main()

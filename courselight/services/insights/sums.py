"""From the memory model's predictions to figures about topics, questions and exams."""

from dataclasses import dataclass
from datetime import date, tzinfo

import numpy as np

from courselight.analytics.memory.replay import Floats, Ids
from courselight.analytics.topic_knowledge import Met
from courselight.services.insights.reports import (
    ALL_TOPICS,
    BANDS,
    ExamForecast,
    History,
    Slipping,
)
from courselight.services.practice.recall import ClassMemory
from courselight.services.practice.settings import ExamDay

_MOST_QUESTIONS = 6


@dataclass(frozen=True)
class Curves:
    days: list[date]
    people: Ids
    topic_ids: list[int]  # ending in `ALL_TOPICS`
    shares: Floats  # by day, person and topic; 0 until the person has met the topic

    @classmethod
    def of(cls, days: list[date], memory: ClassMemory, recalled: Floats) -> "Curves":
        topics, sizes = np.unique(memory.topics, return_counts=True)
        overall = recalled.sum(axis=2, keepdims=True) / max(sizes.sum(), 1)
        shares = np.concatenate([recalled / sizes, overall], axis=2)
        return cls(days, memory.people, [*topics.tolist(), ALL_TOPICS], shares)

    def own(self, row: int) -> History:
        return self._history(self.shares[:, row])

    def mean(self, people: list[int], fewest: int) -> History:
        """Over those of `people` who had met the topic by then, if they are enough."""
        theirs = self.shares[:, np.isin(self.people, people)]
        counts = (theirs > 0).sum(axis=1)
        means = theirs.sum(axis=1) / np.maximum(counts, 1)
        return self._history(np.where(counts >= fewest, means, np.nan))

    def _history(self, shares: Floats) -> History:
        rounded = np.where(np.isnan(shares), None, shares.round(3)).T.tolist()  # type: ignore[call-overload]
        return History(days=self.days, shares=dict(zip(self.topic_ids, rounded, strict=True)))


def slipping_topics(met: Met, fewest: int) -> list[Slipping]:
    return sorted(_slipping(met, "topic", fewest), key=lambda one: -one.forgotten)


def slipping_questions(met: Met, fewest: int) -> list[Slipping]:
    """Those that the most students are expected to have lost."""
    questions = _slipping(met, "question", fewest)
    return sorted(questions, key=lambda one: -one.forgotten * one.students)[:_MOST_QUESTIONS]


def _slipping(met: Met, by: str, fewest: int) -> list[Slipping]:
    learnt = met.only(met.learnt)
    ids, places = np.unique(getattr(learnt, by), return_inverse=True)
    forgotten = np.bincount(places, 1 - learnt.recall) / np.bincount(places)
    students = np.bincount(np.unique(places << 32 | learnt.learner) >> 32)
    return [
        Slipping(id=id_, students=count, forgotten=share)
        for id_, count, share in zip(ids.tolist(), students.tolist(), forgotten, strict=True)
        if count >= fewest
    ]


def exam_forecast(
    memory: ClassMemory, people: list[int], exam: ExamDay, zone: tzinfo
) -> ExamForecast | None:
    """If nobody practises again. None if none of its questions is open yet."""
    covered = np.array([exam.covers(topic) for topic in memory.topics.tolist()], bool)
    if not covered.any():
        return None
    theirs, recall = np.isin(memory.people, people), memory.recall(exam.moment(zone))
    # Products, as picking the cells would copy a matrix of hundreds of megabytes.
    by_student = (recall @ covered)[theirs] / covered.sum()
    by_question = (theirs @ recall)[covered] / theirs.sum()
    bands, topics = np.digitize(by_student, BANDS), memory.topics[covered]
    return ExamForecast(
        exam_id=exam.id,
        recall=by_student.mean(),
        seen=memory.seen[theirs][:, covered].mean(),
        students_by_band=np.bincount(bands, minlength=len(BANDS) + 1).tolist(),
        topics={topic: by_question[topics == topic].mean() for topic in np.unique(topics).tolist()},
    )

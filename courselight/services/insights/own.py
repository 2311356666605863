"""A student's knowledge by topic: today's as it is this minute, and the past from the job."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from courselight.services.access import Permission, Viewer, analysed_ids
from courselight.services.features import Feature
from courselight.services.insights.reports import (
    ALL_TOPICS,
    STALE_AFTER,
    WHOLE_CLASS,
    History,
    read_report,
    request_reports,
)
from courselight.services.practice.recall import class_memory
from courselight.services.practice.settings import practice_settings
from courselight.services.practice.topics import topic_titles
from courselight.services.site import Site
from courselight.store.tables.insights import KnowledgeHistory


@dataclass(frozen=True)
class TopicKnowledge:
    """Without a key, of all topics together."""

    key: str | None
    title: str | None
    questions: int
    seen: int
    own: dict[date, float | None]  # ending today
    of_class: dict[date, float | None]  # empty unless the instructor allows it

    @property
    def today(self) -> float:
        return self.own[max(self.own)] or 0.0

    @property
    def class_today(self) -> float | None:
        return self.of_class[max(self.of_class)] if self.of_class else None


def own_knowledge(site: Site, viewer: Viewer) -> list[TopicKnowledge]:
    """All topics together, then each that has open questions. Empty before the first answer."""
    viewer.require(Permission.PRACTISE, Feature.PRACTICE)
    course, now = viewer.course, site.now()
    with site.database.read() as session:
        memory = class_memory(session, course.id, now, [viewer.person_id])
        if not memory.seen.any():
            return []
        titles = topic_titles(session, course.id)
        stored = session.get(KnowledgeHistory, (course.id, viewer.person_id))
        students = analysed_ids(session, course.id)
        report = read_report(session, course.id, WHOLE_CLASS, students)
        compare = practice_settings(session, course.id).show_class_figures
    if report is None or report.made_at < now - STALE_AFTER:
        request_reports(site, course.id)
    past = History.model_validate(stored.history) if stored else History()
    of_class = report.figures.knowledge_for_students if report and compare else History()
    today, seen = course.day_of(now), memory.seen[0]
    recall = memory.recall(now)[0] * seen

    def knowledge(topic_id: int, key: str | None, title: str | None) -> TopicKnowledge:
        among = np.full(len(seen), True) if key is None else memory.topics == topic_id
        own = past.of(topic_id) | {today: float(recall[among].mean())}
        counts = int(among.sum()), int(seen[among].sum())
        return TopicKnowledge(key, title, *counts, own, of_class.of(topic_id))

    open_topics = set(memory.topics.tolist())
    topics = [knowledge(*topic) for topic in titles if topic.id in open_topics]
    return [knowledge(ALL_TOPICS, None, None), *topics]

"""The materials and deadlines of one simulated course, in Moodle's words."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import polars as pl

from courselight.demo.subjects import Subject
from courselight.records import schemas

# Every week's section holds these: kind, title and share of the week's clicks.
MATERIALS = (
    ("page", "Overview", 0.24),
    ("resource", "Lecture slides", 0.16),
    ("url", "Lecture video", 0.14),
    ("forum", "Discussion", 0.22),
    ("quiz", "Self-check", 0.24),
)


@dataclass(frozen=True)
class Syllabus:
    course: str
    subject: Subject
    start: datetime  # midnight on a Monday, in the course's zone
    weeks: int

    @property
    def end(self) -> datetime:
        return self.start + timedelta(weeks=self.weeks)

    def items(self) -> pl.DataFrame:
        """One row for each week and material, in that order."""
        sections = self.subject.sections
        topics = [sections[week % len(sections)] for week in range(self.weeks)]
        rows = pl.DataFrame(
            {
                "course": self.course,
                "item": f"{kind}-{week}",
                "title": f"{title}: {topic}",
                "kind": kind,
                "section": f"Week {week}: {topic}",
                "visible": True,
            }
            for week, topic in enumerate(topics, 1)
            for kind, title, _ in MATERIALS
        )
        return schemas.conform(rows.with_row_index("position"), schemas.ITEMS)

    def assessments(self) -> pl.DataFrame:
        """Quizzes and assignments take turns on every other Friday; an exam ends the course."""
        weeks = range(2, self.weeks, 2)
        plan = [
            (("quiz", "assignment")[turn % 2], f" {turn // 2 + 1}", week, 60 / len(weeks))
            for turn, week in enumerate(weeks)
        ]
        rows = pl.DataFrame(
            {
                "course": self.course,
                "assessment": f"{kind}-due-{week}",
                "title": f"{kind.capitalize()}{number}",
                "due_at": self.start + timedelta(weeks=week - 1, days=4, hours=17),
                "weight": round(weight, 2),
                "kind": kind,
            }
            for kind, number, week, weight in [*plan, ("exam", "", self.weeks, 40.0)]
        )
        return schemas.conform(rows, schemas.ASSESSMENTS)

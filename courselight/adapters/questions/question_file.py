"""What a question file holds. Apart from the readers, so that pages need not load those."""

from collections import defaultdict
from dataclasses import dataclass, field

from courselight.practice.questions.content import Content
from courselight.practice.questions.details import Details
from courselight.practice.questions.pictures import Picture


@dataclass(frozen=True)
class FileQuestion:
    content: Content
    details: Details
    topic: str
    id: str = ""
    id_is_universal: bool = False
    key: str = ""


@dataclass(frozen=True)
class Skipped:
    name: str
    reason: str
    place: str
    excerpt: str  # of its text, where that is not its name already


@dataclass
class QuestionFile:
    format: str
    questions: list[FileQuestion] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    # What was left out of questions that are still marked the same, with their names.
    notes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    pictures: dict[str, Picture] = field(default_factory=dict)  # by name

"""What a reminder says."""

from dataclasses import dataclass

from babel.lists import format_list

from courselight.i18n import _, current_locale, ngettext
from courselight.practice.reminding import Wording
from courselight.services.outbox.letters import Letter
from courselight.services.reminders.figures import Figures
from courselight.store.tables.courses import Course
from courselight.store.tables.reminders import Subscription

_MOST_TOPICS_NAMED = 3


@dataclass(frozen=True)
class Occasion:
    session_length: int  # of the session that waits
    news: dict[str, int]  # new questions, by their topic's title


def reminder(
    course: Course, reader: Subscription, occasion: Occasion, figures: Figures, stop_link: str
) -> Letter:
    length = occasion.session_length
    ready = ngettext(
        "A session of %d question is ready for you.",
        "A session of %d questions is ready for you.",
        length,
    )
    social = reader.wording is Wording.SOCIAL and _social(figures, reader.person_id)
    paragraphs = (
        _news(occasion.news),
        " ".join(filter(None, (ready % length, social or _time(figures, length)))),
        _("Open Courselight from %s and go to Practice.") % course.title,
        course.lms_url,
        _("You asked for these messages. To stop them, open %s") % stop_link,
    )
    subject = _("New questions in %s") if occasion.news else _("Time to practise %s")
    return Letter(subject % course.title, "\n\n".join(filter(None, paragraphs)))


def _news(news: dict[str, int]) -> str | None:
    if not news:
        return None
    count, topics = sum(news.values()), list(news)
    if len(topics) > _MOST_TOPICS_NAMED:
        topics[_MOST_TOPICS_NAMED:] = [_("more")]
    sentence = ngettext(
        "There is %(count)d new question on %(topics)s.",
        "There are %(count)d new questions on %(topics)s.",
        count,
    )
    return sentence % {"count": count, "topics": format_list(topics, locale=current_locale())}


def _social(figures: Figures, person_id: int) -> str:
    sentences = []
    if classmates := figures.classmates_this_week(person_id):
        sentences.append(_("%d of your classmates practised in the last seven days.") % classmates)
    if figures.passed_before:
        passed, of = figures.passed_before
        sentences.append(
            _("Of %(of)d earlier students who practised here and finished, %(passed)d passed.")
            % {"of": of, "passed": passed}
        )
    return " ".join(sentences)


def _time(figures: Figures, length: int) -> str | None:
    if figures.seconds_an_answer is None:
        return None
    minutes = max(round(figures.seconds_an_answer * length / 60), 1)
    sentence = ngettext(
        "At your class's pace, it takes about %d minute.",
        "At your class's pace, it takes about %d minutes.",
        minutes,
    )
    return sentence % minutes

"""Retention in plain words, from the periods and constants that the deleting code itself uses."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from babel.dates import format_timedelta

from courselight.i18n import N_, _, current_locale, ngettext
from courselight.services import launch_sessions
from courselight.services.canvas.live_events import LONGEST_WAIT
from courselight.services.jobs.pruning import KEPT_FOR
from courselight.services.outbox.upkeep import UNSENT_TEXT_KEPT_FOR
from courselight.services.privacy.inventory import Keeping
from courselight.services.privacy.retention import NOTICE, Periods, fate_of, periods
from courselight.services.site import Site
from courselight.services.uploads.reading import FILE_KEPT_FOR, REPORT_KEPT_FOR
from courselight.store.tables.jobs import JobState
from courselight.store.tables.retention import DeletionNotice, Subject

# What is tidied away whatever the admin sets.
AUTOMATIC = (Keeping.SESSIONS, Keeping.UPLOADS, Keeping.MESSAGES, Keeping.INBOX, Keeping.JOBS)

SUBJECT_NAMES = {
    Subject.COURSES: N_("Courses"),
    Subject.PAST_TERMS: N_("Imported past terms"),
    Subject.ENROLMENTS: N_("Enrolments across the catalogue"),
    Subject.LOG: N_("The log of who looked at whom"),
}
_RULES = {
    Subject.COURSES: N_("Deleted %s after the course ended or was last used, whichever is later."),
    Subject.PAST_TERMS: N_("Deleted %s after the course ended."),
    Subject.ENROLMENTS: N_("Deleted %s after the course ended. Kept if it has no end date."),
    Subject.LOG: N_("Each entry is deleted after %s, or with its course."),
}


@dataclass(frozen=True)
class CourseRetention:
    rule: str
    earliest: datetime | None  # if nobody opens the course again


def months_in_words(months: int) -> str:
    years, rest = divmod(months, 12)
    if rest:
        return ngettext("%d month", "%d months", months) % months
    return ngettext("%d year", "%d years", years) % years


def rule_in_words(subject: Subject, months: int | None) -> str:
    if months is None:
        return _("Kept until an admin erases it.")
    return _(_RULES[subject]) % months_in_words(months)


def retention_in_words(site: Site, course_id: int | None = None) -> dict[Keeping, str]:
    """How long each `Kind.keeping` lasts: on the whole site, or for someone in one course."""
    with site.database.read() as session:
        chosen = periods(session)
        fate = fate_of(session, course_id) if course_id else None
    words = _automatic() | {
        Keeping.WITH_COURSE: _with_course(chosen, past_terms_too=fate is None),
        Keeping.WITH_PERSON: _("Deleted with the last of the person's courses."),
        Keeping.CATALOGUE: rule_in_words(Subject.ENROLMENTS, chosen[Subject.ENROLMENTS].months),
        Keeping.LOG: rule_in_words(Subject.LOG, chosen[Subject.LOG].months),
        Keeping.UNTIL_REMOVED: _("Kept until it is withdrawn, replaced or removed."),
    }
    if fate and fate.kept:
        words[Keeping.WITH_COURSE] = _("An admin has chosen to keep this course's data.")
    return words


def course_retention(site: Site, course_id: int) -> CourseRetention:
    with site.database.read() as session:
        fate = fate_of(session, course_id)
    rule = retention_in_words(site, course_id)[Keeping.WITH_COURSE]
    return CourseRetention(rule, fate.earliest(site.now()) if fate else None)


def announced_deletion(site: Site, course_id: int) -> datetime | None:
    """Also one that a visit has just called off, until the daily job withdraws it."""
    with site.database.read() as session:
        notice = session.get(DeletionNotice, course_id)
        return notice.delete_at if notice else None


def _with_course(chosen: Periods, *, past_terms_too: bool) -> str:
    live, past = (chosen[subject].months for subject in (Subject.COURSES, Subject.PAST_TERMS))
    sentences = [rule_in_words(Subject.COURSES, live)]
    if past_terms_too and (live or past):
        sentences.append(_("Imported past terms: %s") % rule_in_words(Subject.PAST_TERMS, past))
    if live or (past and past_terms_too):
        sentences.append(_("A deletion is announced %s ahead.") % _span(NOTICE))
    return " ".join(sentences)


def _automatic() -> dict[Keeping, str]:
    return {
        Keeping.SESSIONS: _("Deleted when they end, after %s at most.")
        % _span(launch_sessions.SESSION_LIFE),
        Keeping.UPLOADS: _(
            "A file is deleted once read, or after %(file)s. Its report goes after %(report)s."
        )
        % {"file": _span(FILE_KEPT_FOR), "report": _span(REPORT_KEPT_FOR)},
        Keeping.MESSAGES: _(
            "The text is deleted once it is sent, or after %s. The rest goes with the course."
        )
        % _span(UNSENT_TEXT_KEPT_FOR),
        Keeping.INBOX: _("Deleted once read, or after %s.") % _span(LONGEST_WAIT),
        Keeping.JOBS: _("Deleted after %(done)s, or %(failed)s if the job failed.")
        % {"done": _span(KEPT_FOR[JobState.DONE]), "failed": _span(KEPT_FOR[JobState.FAILED])},
    }


def _span(length: timedelta) -> str:
    """In days or hours, never rounded to weeks or months."""
    unit = "hour" if length % timedelta(days=1) else "day"
    return format_timedelta(length, unit, threshold=10**6, locale=current_locale())  # type: ignore[arg-type]

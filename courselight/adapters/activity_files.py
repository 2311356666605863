"""Reading an uploaded activity file, whichever LMS wrote it."""

from pathlib import Path
from zoneinfo import ZoneInfo

from courselight.adapters.activity_reading import ActivityFile as ActivityFile
from courselight.adapters.activity_reading import ReadingOptions as ReadingOptions
from courselight.adapters.activity_upload import LARGEST_FILE, SAME_COURSE, Choice, QuestionError
from courselight.adapters.canvas.activity_file import read_canvas_activity
from courselight.adapters.moodle.logs_file.columns import is_moodle_log
from courselight.adapters.moodle.logs_file.reader import log_entries, read_moodle_logs
from courselight.adapters.saved.formats import read_saved_table
from courselight.errors import InputError
from courselight.i18n import _


def read_activity_file(path: Path, name: str, options: ReadingOptions) -> ActivityFile:
    """Moodle's Logs report or Canvas's course activity report. Messages call the file `name`.

    Raises `QuestionError` for what only a person can settle, and `InputError` for the rest.
    """
    if path.stat().st_size > LARGEST_FILE:
        cause = _("%(file)s is larger than %(limit)d MB. Split it, and upload each part.")
        raise InputError(cause % {"file": name, "limit": LARGEST_FILE >> 20})
    file = _read(path, name, options)
    if len(file.lms_course_ids) > 1:
        raise InputError(_("%s holds several courses. Download it from within the course.") % name)
    if options.answers.get(SAME_COURSE) != "yes" and (sign := _sign_of_other_course(file, options)):
        raise QuestionError(
            _("%(file)s seems to be from another course: %(sign)s") % {"file": name, "sign": sign},
            Choice(
                key=SAME_COURSE,
                label=_("Does it belong to this course?"),
                options={"yes": _("Yes, use it")},
            ),
        )
    return file


def _read(path: Path, name: str, options: ReadingOptions) -> ActivityFile:
    table = read_saved_table(path, name, LARGEST_FILE)
    if table.rows.is_empty():
        raise InputError(_("%s has no rows under its header.") % name)
    if not is_moodle_log(table):
        return read_canvas_activity(table, options)
    entries = log_entries(table, options)
    del table  # half of a large log's memory
    return read_moodle_logs(entries, options)


def _sign_of_other_course(file: ActivityFile, options: ReadingOptions) -> str | None:
    # Canvas launches give a hash instead of the number that files have.
    ours, theirs = options.lms_course_id or "", min(file.lms_course_ids, default=None)
    if theirs and ours.isdecimal() and theirs != ours:
        sign = _("it names course %(theirs)s, and this is course %(ours)s.")
        return sign % {"theirs": theirs, "ours": ours}
    if file.events.is_empty():
        return None
    learners, roster = set(file.events["learner"].unique()), options.roster.keys()
    # Staff are in both courses, and a roster may hold only those who have launched so far.
    if 2 * len(learners & roster) < min(len(learners), len(roster)):
        sign = _("only %(known)d of its %(all)d people are on the roster.")
        return sign % {"known": len(learners & roster), "all": len(learners)}
    times, zone = file.events["time"].sort(), ZoneInfo(options.timezone)
    first, last = times[0], times[-1]
    if last < (options.starts_at or last) or first > (options.ends_at or first):
        sign = _("it runs from %(first)s to %(last)s, outside the course's dates.")
        return sign % {"first": first.astimezone(zone).date(), "last": last.astimezone(zone).date()}
    return None

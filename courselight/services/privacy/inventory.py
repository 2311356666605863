"""Each kind of data held. Every table belongs to exactly one kind, and a test sees to that."""

from dataclasses import dataclass
from enum import Enum, auto

from courselight.i18n import N_
from courselight.services.features import Feature


class Keeping(Enum):
    """What ends a kind's stay. `retention_wording` puts each into words, with today's periods."""

    WITH_COURSE = auto()
    WITH_PERSON = auto()
    CATALOGUE = auto()
    LOG = auto()
    MESSAGES = auto()
    SESSIONS = auto()
    UPLOADS = auto()
    INBOX = auto()
    JOBS = auto()
    UNTIL_REMOVED = auto()


class Need(Enum):
    """What the LMS must allow. `lms_permissions` has each LMS's own names for it."""

    ROSTER = auto()
    CONTENTS = auto()
    CLICKS = auto()
    LIVE_EVENTS = auto()
    MARKS = auto()
    RESULTS = auto()
    CATALOGUE = auto()
    GRADEBOOK = auto()
    MESSAGES = auto()


@dataclass(frozen=True, kw_only=True)
class Kind:
    """Its text is marked with `N_`, and is fit for students to read."""

    key: str
    title: str
    holds: str
    purpose: str
    source: str
    tables: tuple[str, ...]
    keeping: Keeping = Keeping.WITH_COURSE
    needs: tuple[Need, ...] = ()
    feature: Feature | None = None  # the only one that adds to it
    personal: bool = True


_WORKED_OUT = N_("Worked out by Courselight.")

KINDS = (
    Kind(
        key="identity",
        title=N_("Identity"),
        holds=N_("Name, email address and the LMS's ids, where the LMS gives them."),
        purpose=N_("To recognise a person, show staff who is who, and address messages."),
        source=N_("Launches and class lists from the LMS."),
        tables=("people",),
        keeping=Keeping.WITH_PERSON,
        needs=(Need.ROSTER,),
    ),
    Kind(
        key="membership",
        title=N_("Course membership"),
        holds=N_("Role, groups, dates of joining, leaving and last access, and the outcome."),
        purpose=N_("To decide who may see what, and who counts in a class's figures."),
        source=N_("Launches and class lists from the LMS, and instructors' corrections."),
        tables=("memberships",),
        needs=(Need.ROSTER,),
    ),
    Kind(
        key="activity",
        title=N_("Activity in the LMS"),
        holds=N_("When each item was opened or posted to. No text of posts and no IP addresses."),
        purpose=N_("To notice who may need help, and to describe study habits."),
        source=N_("The LMS's log or analytics, or a file that staff upload."),
        tables=("event_weeks", "activity_days"),
        needs=(Need.CLICKS,),
    ),
    Kind(
        key="live_events",
        title=N_("Activity waiting to be read"),
        holds=N_("Clicks that Canvas has sent since the course was last read."),
        purpose=N_("To lose no click between two readings."),
        source=N_("Canvas Live Events."),
        tables=("canvas_events",),
        keeping=Keeping.INBOX,
        needs=(Need.LIVE_EVENTS,),
    ),
    Kind(
        key="coursework",
        title=N_("Coursework and marks"),
        holds=N_("When work was handed in, marked and released, and its mark. Not the work."),
        purpose=N_("To notice missing work and falling marks, and to show progress."),
        source=N_("The LMS's gradebook, assignments and quizzes."),
        tables=("submissions",),
        needs=(Need.MARKS,),
    ),
    Kind(
        key="results",
        title=N_("Final results"),
        holds=N_("The final grade in a finished course, and whether it was completed."),
        purpose=N_("To check and adapt the warning model, and to find a course's key weeks."),
        source=N_("The LMS's gradebook, for courses that have ended."),
        tables=("final_grades",),
        needs=(Need.RESULTS,),
    ),
    Kind(
        key="audit_groups",
        title=N_("Groups for the fairness audit"),
        holds=N_("Whatever the institution supplies, such as age band or disability."),
        purpose=N_("To compare the warning model's errors between groups. Never a model input."),
        source=N_("A file of past terms that an admin imports."),
        tables=("audit_groups",),
    ),
    Kind(
        key="warnings",
        title=N_("Estimates of who may need help"),
        holds=N_("A weekly estimate with its reasons, and whether key weeks were kept to."),
        purpose=N_("To help staff offer support in time. It never affects a grade."),
        source=_WORKED_OUT,
        tables=("predictions", "path_flags"),
        feature=Feature.WARNINGS,
    ),
    Kind(
        key="follow_ups",
        title=N_("Notes and follow-ups"),
        holds=N_("Staff's notes and contacts, students' corrections, and staff's list settings."),
        purpose=N_("To coordinate support, and to put wrong data right."),
        source=N_("Written by staff and students."),
        tables=("follow_ups", "list_preferences"),
        feature=Feature.WARNINGS,
    ),
    Kind(
        key="practice",
        title=N_("Practice answers"),
        holds=N_("Sessions, answers with their times and scores, and reports of faulty questions."),
        purpose=N_("To give feedback, and to show staff what the class finds hard."),
        source=N_("Given in Courselight."),
        tables=("practice_sessions", "practice_steps", "answers", "question_flags"),
        feature=Feature.PRACTICE,
    ),
    Kind(
        key="memory",
        title=N_("Estimates of what is remembered"),
        holds=N_("How well each question and topic is known, and when it is due again."),
        purpose=N_("To bring each question back before it is forgotten."),
        source=_WORKED_OUT,
        tables=(
            *("memories", "learner_tallies", "topic_tallies"),
            *("knowledge_histories", "class_reports"),
        ),
        feature=Feature.PRACTICE,
    ),
    Kind(
        key="practice_choices",
        title=N_("Practice choices"),
        holds=N_("Daily time, ratings of importance, reminders, and a competition nickname."),
        purpose=N_("To fit practice to what each student asked for."),
        source=N_("Chosen in Courselight."),
        tables=("daily_times", "importance_ratings", "reminder_subscriptions", "competitors"),
        feature=Feature.PRACTICE,
    ),
    Kind(
        key="quizzes",
        title=N_("Quizzes and exams"),
        holds=N_("Attempts with their answers and scores, and extra time or attempts."),
        purpose=N_("To run and mark exercises, self-tests and exams."),
        source=N_("Given in Courselight. Staff grant extensions."),
        tables=("quiz_attempts", "quiz_attempt_questions", "quiz_extensions"),
        feature=Feature.PRACTICE,
    ),
    Kind(
        key="grades",
        title=N_("Grades sent to the LMS"),
        holds=N_("The score in each of Courselight's gradebook columns, and when it was sent."),
        purpose=N_("To deliver grades for work that an instructor chose to grade."),
        source=N_("Marked answers. No estimate goes into a grade."),
        tables=("scores", "grade_columns"),
        needs=(Need.GRADEBOOK,),
        feature=Feature.PRACTICE,
    ),
    Kind(
        key="styles",
        title=N_("Study habits and learning styles"),
        holds=N_("Questionnaire scores, corrections, and habits compared with the class."),
        purpose=N_("To suggest ways to study, and to show staff how material suits the class."),
        source=N_("Questionnaires, and activity in the LMS."),
        tables=("style_scores", "style_profiles"),
        feature=Feature.STYLES,
    ),
    Kind(
        key="enrolments",
        title=N_("Enrolments across the catalogue"),
        holds=N_(
            "Who took which course, and on how many days they were active, by the LMS's id. "
            "This includes people who have never opened Courselight."
        ),
        purpose=N_("To learn which courses follow which."),
        source=N_("The LMS's class lists, or a file that an admin imports."),
        tables=("listed_enrolments", "rankings"),
        keeping=Keeping.CATALOGUE,
        needs=(Need.CATALOGUE,),
        feature=Feature.RECOMMENDATIONS,
    ),
    Kind(
        key="wishes",
        title=N_("Interests in next courses"),
        holds=N_("Stated interests, and courses that were saved or turned down."),
        purpose=N_("To fit suggestions to what each student asked for."),
        source=N_("Chosen in Courselight."),
        tables=("reactions", "stated_interests"),
        keeping=Keeping.WITH_PERSON,
        feature=Feature.RECOMMENDATIONS,
    ),
    Kind(
        key="messages",
        title=N_("Messages"),
        holds=N_("Who was written to, by whom and when. The text, encrypted, until it is sent."),
        purpose=N_("To deliver each message once."),
        source=N_("Written by staff, or by Courselight as a reminder or a notice."),
        tables=("outgoing_messages",),
        keeping=Keeping.MESSAGES,
        needs=(Need.MESSAGES,),
    ),
    Kind(
        key="looks",
        title=N_("Who looked at whom"),
        holds=N_("Who opened or downloaded students' data, when, and whose they could see."),
        purpose=N_("To let students and the institution check how the data is used."),
        source=N_("Recorded by Courselight."),
        tables=("looks", "audiences", "audience_members"),
        keeping=Keeping.LOG,
    ),
    Kind(
        key="opt_outs",
        title=N_("Opting out of analysis"),
        holds=N_("That a person opted out, and when. Their ids outlast their courses for it."),
        purpose=N_("To keep them out of every analysis, in later courses too."),
        source=N_("Chosen in Courselight."),
        tables=("opt_outs",),
        keeping=Keeping.UNTIL_REMOVED,
    ),
    Kind(
        key="erasures",
        title=N_("Erasures"),
        holds=N_("The date, and keyed hashes of the erased ids. No name."),
        purpose=N_("To stop the LMS from bringing back what was erased."),
        source=N_("Recorded by Courselight."),
        tables=("erasures", "erased_ids"),
        keeping=Keeping.UNTIL_REMOVED,
    ),
    Kind(
        key="sessions",
        title=N_("Sign-ins"),
        holds=N_("Who is signed in, with their role and language. No IP addresses."),
        purpose=N_("To keep a person signed in, and others out."),
        source=N_("Launches, and the admin console."),
        tables=("launch_sessions", "admin_sessions", "sign_in_attempts", "used_nonces"),
        keeping=Keeping.SESSIONS,
    ),
    Kind(
        key="uploads",
        title=N_("Files on their way"),
        holds=N_(
            "Uploaded files with a report on each, and prepared exports of courses. "
            "The files are encrypted."
        ),
        purpose=N_("To carry a file to the job that reads it, or to the admin who asked for it."),
        source=N_("Uploaded by staff or an admin. Exports are made by Courselight."),
        tables=("uploads", "upload_chunks"),
        keeping=Keeping.UPLOADS,
    ),
    Kind(
        key="access",
        title=N_("Accounts and access to the LMS"),
        holds=N_("Admins' names and password hashes, and encrypted keys and tokens."),
        purpose=N_("To let admins in, and to read from the LMS."),
        source=N_("Entered by an admin, or granted by a teacher in Canvas."),
        tables=(
            *("admins", "platforms", "deployments", "tool_keys", "service_tokens", "invitations"),
            *("moodle_tokens", "moodle_databases", "canvas_sites", "canvas_tokens", "canvas_turns"),
        ),
        keeping=Keeping.UNTIL_REMOVED,
    ),
    Kind(
        key="courses",
        title=N_("Courses and their contents"),
        holds=N_("Titles, dates, items, deadlines, settings, and how far each source was read."),
        purpose=N_("To give activity and marks their context."),
        source=N_("The LMS, and instructors' settings."),
        tables=(
            *("courses", "items", "assessments", "sources", "feeds", "course_syncs"),
            *("past_courses", "concept_edits", "link_edits", "course_links"),
        ),
        needs=(Need.CONTENTS,),
        personal=False,
    ),
    Kind(
        key="questions",
        title=N_("Question banks"),
        holds=N_("Topics, questions, images, quizzes and exam dates."),
        purpose=N_("To have something to practise."),
        source=N_("Written or imported by staff."),
        tables=(
            *("topics", "questions", "question_versions", "images", "quizzes", "exam_dates"),
            *("practice_options", "indexed_questions", "question_features", "checked_versions"),
            "question_arrivals",
        ),
        feature=Feature.PRACTICE,
        personal=False,
    ),
    Kind(
        key="class_figures",
        title=N_("Figures on whole classes"),
        holds=N_("Totals and fitted weights for a course, which name nobody."),
        purpose=N_("To fit the models to a course, and to draw its map."),
        source=_WORKED_OUT,
        tables=(
            *("question_tallies", "memory_fits", "style_runs", "run_profiles", "course_maps"),
            "class_weeks",
        ),
        personal=False,
    ),
    Kind(
        key="models",
        title=N_("Learnt models"),
        holds=N_("Weights and scorecards, which name nobody."),
        purpose=N_("To make the estimates, and to show how good they are."),
        source=_WORKED_OUT,
        tables=(
            *("warning_models", "warning_model_files", "warning_model_choices"),
            "style_selections",
        ),
        keeping=Keeping.UNTIL_REMOVED,
        personal=False,
    ),
    Kind(
        key="catalogue",
        title=N_("The course catalogue"),
        holds=N_("Titles, descriptions and dates of courses, and the teacher that each names."),
        purpose=N_("To suggest next courses, and to offer past terms for import."),
        source=N_("The LMS's catalogue, or a file that an admin imports."),
        tables=("catalogues", "listings", "past_listings", "ended_courses"),
        keeping=Keeping.UNTIL_REMOVED,
        needs=(Need.CATALOGUE,),
    ),
    Kind(
        key="jobs",
        title=N_("Background jobs"),
        holds=N_("What ran for which course, and how it went."),
        purpose=N_("To finish work after a crash, and to show admins what failed."),
        source=N_("Recorded by Courselight."),
        tables=("jobs", "periodic_jobs", "job_pauses"),
        keeping=Keeping.JOBS,
        personal=False,
    ),
    Kind(
        key="monitoring",
        title=N_("The service's health"),
        holds=N_("Which parts are alive, totals of requests by page, and a mark of the secret."),
        purpose=N_("To tell admins when the service is unwell or wrongly set up."),
        source=N_("Recorded by Courselight."),
        tables=("pulses", "request_counts", "secret_marks"),
        keeping=Keeping.UNTIL_REMOVED,
        personal=False,
    ),
    Kind(
        key="site_settings",
        title=N_("Site settings"),
        holds=N_("Features that are off, retention periods, and announced deletions."),
        purpose=N_("To run the site as its admins chose."),
        source=N_("Set by an admin."),
        tables=("disabled_features", "retention_periods", "deletion_notices", "kept_courses"),
        keeping=Keeping.UNTIL_REMOVED,
        personal=False,
    ),
)

KIND_OF_TABLE = {table: kind for kind in KINDS for table in kind.tables}

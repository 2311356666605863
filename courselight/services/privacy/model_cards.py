"""What each learnt model is for, and its limits. `model_results` adds how it does on this site."""

from dataclasses import dataclass

from courselight.i18n import N_
from courselight.services.features import Feature


@dataclass(frozen=True)
class Figure:
    measure: str
    model: float | None
    baseline: float | None


@dataclass(frozen=True)
class Trial:
    data: str
    baseline: str
    figures: tuple[Figure, ...]


@dataclass(frozen=True, kw_only=True)
class Card:
    """Its text is marked with `N_`. A test holds the figures of `trial` against `doc`."""

    key: str
    title: str
    feature: Feature
    purpose: str
    inputs: str
    method: str
    oversight: str
    limits: tuple[str, ...]
    trial: Trial | None
    doc: str


WARNINGS = Card(
    key="warnings",
    title=N_("Early warnings"),
    feature=Feature.WARNINGS,
    purpose=N_(
        "Estimates each student's chance of failing or withdrawing, so that staff know whom to "
        "look at first. It is not for grades, admission or sanctions."
    ),
    inputs=N_(
        "Activity, work handed in and marks, mostly beside the class, and whether the course is "
        "being repeated. No demographics."
    ),
    method=N_(
        "Logistic regression and boosted trees, corrected by the site's finished courses where "
        "that helps. Counting active days serves instead where it did better."
    ),
    oversight=N_(
        "Staff see the reasons, can set a student aside, and send every message themselves. "
        "Students can say that something is wrong, or opt out. An admin can go back to an "
        "earlier model."
    ),
    limits=(
        N_(
            "The shipped model learnt from adults in nine-month courses at one distance university."
        ),
        N_("It cannot see study outside the LMS, illness or agreed extensions."),
        N_("Its reasons are associations, not causes. Whether contact helps was not measured."),
        N_("Its errors may differ between groups, which shows only if groups are imported."),
    ),
    trial=Trial(
        N_(
            "Six courses of 2014 in the Open University Learning Analytics Dataset (Kuzilek, "
            "Hlosta and Zdrahal, 2017), with a model trained on 2013 alone. The shipped model "
            "was then trained on both years."
        ),
        N_("Counting active days"),
        (
            Figure(N_("AUC on day 28, mean of courses"), 0.761, 0.703),
            Figure(N_("AUC on day 140, mean of courses"), 0.918, 0.819),
        ),
    ),
    doc="reference/warning-model.md",
)

COURSE_MAP = Card(
    key="course_map",
    title=N_("Key weeks on the course map"),
    feature=Feature.WARNINGS,
    purpose=N_(
        "Shows staff what those who passed did each week, and flags students who did not keep "
        "up in the weeks that mattered most. It does not make the weekly list."
    ),
    inputs=N_("Activity and results in up to four finished courses, and this class's activity."),
    method=N_("Statistical tests choose the key weeks, and a fixed rule flags students."),
    oversight=N_("Instructors see the rule and can edit the map. A flag sets nothing in motion."),
    limits=(
        N_("It is about level with counting active days."),
        N_("It flags nobody before the first key week, or where much of the class is idle."),
    ),
    trial=Trial(
        N_(
            "Six courses of 2014 in the Open University Learning Analytics Dataset, learnt from "
            "those of 2013."
        ),
        N_("Fewest active days"),
        (
            Figure(N_("Precision on day 56"), 0.762, 0.733),
            Figure(N_("Precision on day 140"), 0.776, 0.805),
        ),
    ),
    doc="reference/course-map.md",
)

MEMORY = Card(
    key="memory",
    title=N_("Memory"),
    feature=Feature.PRACTICE,
    purpose=N_(
        "Predicts whether a student would answer a question rightly now, to plan practice and "
        "to show what is being forgotten. It marks nothing."
    ),
    inputs=N_("The student's earlier answers and their times, and the class's on each question."),
    method=N_(
        "A logistic model over FSRS. A course gets weights of its own only if they beat the "
        "defaults on its latest answers."
    ),
    oversight=N_(
        "Students choose topics and how long to practise. Instructors can choose another strategy."
    ),
    limits=(
        N_("It was tested as a predictor. That planning with it improves retention was not shown."),
        N_("It knows only answers given in Courselight, and counts only full marks as right."),
    ),
    trial=Trial(
        N_("FORGET-SE (Sha, Nunes and Chen, 2026): 186 students over a term, by topic."),
        N_("A constant"),
        (Figure(N_("Log loss (lower is better)"), 0.566, 0.684),),
    ),
    doc="reference/practice.md",
)

STYLES = Card(
    key="styles",
    title=N_("Learning styles"),
    feature=Feature.STYLES,
    purpose=N_(
        "Places students on the four Felder-Silverman scales, to suggest ways to study. It hides "
        "no material, and feeds no warning or grade."
    ),
    inputs=N_("Twelve shares of activity beside the class. It learns from questionnaire scores."),
    method=N_(
        "A classifier serves a scale only after it beats chance on students whom it had not "
        "seen. Otherwise fixed rules describe habits."
    ),
    oversight=N_("Students see the reasons, and their own correction replaces the estimate."),
    limits=(
        N_("There is no good evidence that matching teaching to a style helps."),
        N_("Activity rarely predicts a questionnaire, and the rules for habits are conventions."),
        N_("Before release it was measured on simulated labels only, so no figure is given."),
    ),
    trial=None,
    doc="reference/study-habits.md",
)

NEXT_COURSES = Card(
    key="next_courses",
    title=N_("Next courses"),
    feature=Feature.RECOMMENDATIONS,
    purpose=N_("Suggests five courses to a student. It enrols nobody and bars nobody."),
    inputs=N_(
        "Courses taken and when, days of study, stated interests, and the catalogue. No marks, "
        "outcomes or demographics."
    ),
    method=N_(
        "A blend of sequence networks, co-enrolment, similar text and popularity. Popularity "
        "alone serves where the blend did not beat it."
    ),
    oversight=N_(
        "Admins choose what is offered, instructors pin courses and state prerequisites, and "
        "students can turn a suggestion down."
    ),
    limits=(
        N_("It predicts what students chose, not what would be good for them."),
        N_("It can repeat past patterns of choice, those that differ between groups included."),
    ),
    trial=Trial(
        N_(
            "Canvas Network: 6,717 learners and 238 courses, with each learner's last course "
            "left out. It has no times, which flatters sequence models."
        ),
        N_("The course that most often follows"),
        (Figure(N_("Recall@10"), 0.632, 0.487),),
    ),
    doc="reference/next-courses.md",
)

CARDS = (WARNINGS, COURSE_MAP, MEMORY, STYLES, NEXT_COURSES)

"""The dimensions, the twelve features, and the rules that map habits to dimensions."""

from courselight.i18n import N_

LARGEST_SCORE = 11  # of the Index of Learning Styles
FEWEST_LABELLED = 40  # students, before any classifier is tried

# A negative score or leaning points to the first pole.
DIMENSIONS = {
    "active_reflective": (N_("Active"), N_("Reflective")),
    "sensing_intuitive": (N_("Sensing"), N_("Intuitive")),
    "visual_verbal": (N_("Visual"), N_("Verbal")),
    "sequential_global": (N_("Sequential"), N_("Global")),
}

MEANINGS = {
    "active_reflective": N_("Joining in, or reading and reviewing."),
    "sensing_intuitive": N_("Facts and details, or concepts and exploring."),
    "visual_verbal": N_("Videos and pictures, or texts."),
    "sequential_global": N_("Working down into each part, or returning to the overview."),
}

FEATURES = {
    "navigation_deep": N_("Opening subpages and folders"),
    "navigation_skip_overview": N_("Visiting the course overview"),
    "forum_visit": N_("Visiting forums"),
    "forum_post": N_("Posting in forums"),
    "video_pictures": N_("Opening videos and pictures"),
    "content_text_stay": N_("Time on texts"),
    "feedback_no": N_("Answering polls and surveys"),
    "no_connections_links": N_("Time on outside links"),
    "quiz_revision": N_("Reviewing quizzes"),
    "ques_detail": N_("Time on quizzes and questions of detail"),
    "ques_facts": N_("Time on questions of fact"),
    "ques_concepts": N_("Time on questions of concept"),
}

# The side that more of a habit counts towards. These are conventions, not findings.
RULES = {
    "active_reflective": {
        "forum_post": -1,
        "feedback_no": -1,
        "forum_visit": 1,
        "quiz_revision": 1,
    },
    "sensing_intuitive": {
        "ques_facts": -1,
        "ques_detail": -1,
        "ques_concepts": 1,
        "no_connections_links": 1,
    },
    "visual_verbal": {"video_pictures": -1, "content_text_stay": 1},
    "sequential_global": {"navigation_deep": -1, "navigation_skip_overview": 1},
}

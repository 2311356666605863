"""The paper's terms in a teacher's words."""

from courselight.analytics.knowledge.graph import ConceptClass, Relation
from courselight.analytics.knowledge.lesson import EARLIER_STUDY, RESULT
from courselight.i18n import N_

ACTIVITIES = {
    "resource": N_("Reading"),
    "download": N_("Files"),
    "upload": N_("Assignments"),
    "quiz": N_("Quizzes"),
    "questionnaire": N_("Surveys"),
    "data_sampling": N_("Databases"),
    "experiment": N_("Exercises"),
    "interaction": N_("Discussion"),
    "cooperation": N_("Group work"),
}

CONCEPT_CLASSES = {
    ConceptClass.KEY_POINT: N_("Key point"),
    ConceptClass.DIFFICULTY: N_("Hard part"),
    ConceptClass.THEORETICAL_BASIS: N_("Theory"),
    ConceptClass.APPLICATION_BACKGROUND: N_("Application"),
    ConceptClass.CONTEXT: N_("Context"),
    ConceptClass.RELATED_CONTENT: N_("Related content"),
}

VARIABLES = {
    **ACTIVITIES,
    **{kind.value: name for kind, name in CONCEPT_CLASSES.items()},
    EARLIER_STUDY: N_("Earlier activity"),
    RESULT: N_("Final mark"),
}

# As seen from a link's source, and from its target.
RELATIONS = {
    Relation.IS_PREREQUISITE_TO: (N_("Leads to"), N_("Builds on")),
    Relation.CONTAINS: (N_("Includes"), N_("Is part of")),
    Relation.IS_UPPER_TO: (N_("Is broader than"), N_("Is narrower than")),
}

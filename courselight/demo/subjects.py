"""What the simulated courses teach."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Subject:
    series: str
    title: str
    sections: tuple[str, ...]  # one a week


SUBJECTS = (
    Subject(
        "statistics",
        "Introduction to Statistics",
        (
            "Data and variables",
            "Describing data",
            "Probability",
            "Random variables",
            "Sampling",
            "Confidence intervals",
            "Hypothesis tests",
            "Comparing two groups",
            "Categorical data",
            "Correlation",
            "Regression",
            "Designing a study",
            "Reporting results",
            "Revision",
        ),
    ),
    Subject(
        "biology",
        "Cell Biology",
        (
            "The chemistry of life",
            "Inside the cell",
            "Membranes and transport",
            "Enzymes and energy",
            "Respiration and photosynthesis",
            "From gene to protein",
            "Copying DNA",
            "The cell cycle",
            "Meiosis",
            "Signalling",
            "The cytoskeleton",
            "Stem cells",
            "Cancer",
            "Revision",
        ),
    ),
)

"""A simulated class in which one scale follows forum use and the others are random."""

from datetime import timedelta

import numpy as np
import polars as pl

from courselight.analytics.styles.vocabulary import DIMENSIONS
from tests.support.warnings import START

ITEMS = {
    "Discussion": "forum",
    "Notes": "page",
    "Film": "resource:video",
    "Further reading": "url",
    "Lab files": "folder",
    "Answers": "page",
}
SILENT = "0"  # never clicks
SKIPPER = "1"  # has opened neither the notes nor the film


def write_habits(folder, students=12):
    """Gives each learner's scores, which are also in the bundle."""
    random = np.random.default_rng(0)
    learners = [str(number) for number in range(students)]
    clicks = random.integers(10, 90, (students, len(ITEMS)))
    scores = random.choice([-7, 7], (students, len(DIMENSIONS)))
    scores[:, 0] = np.where(clicks[:, 0] > 50, -7, 7)
    tables = {
        "courses": [{"title": "Biology", "start": START, "end": START + timedelta(weeks=14)}],
        "enrolments": [{"learner": who, "name": f"Fictional {who}"} for who in learners],
        "items": [
            {"item": title, "title": title, "kind": kind, "visible": title != "Answers"}
            for title, kind in ITEMS.items()
        ],
        "events": [
            {"learner": who, "time": START, "item": item, "kind": kind.split(":")[0], "count": n}
            for who, counts in zip(learners, clicks.tolist(), strict=True)
            for (item, kind), n in zip(ITEMS.items(), counts, strict=True)
            if who != SILENT and not (who == SKIPPER and item in ("Notes", "Film", "Answers"))
        ],
        "styles": [
            {"learner": who, "dimension": dimension, "score": score}
            for who, own in zip(learners, scores.tolist(), strict=True)
            for dimension, score in zip(DIMENSIONS, own, strict=True)
        ],
    }
    folder.mkdir(exist_ok=True)
    for name, rows in tables.items():
        pl.DataFrame(rows).with_columns(course=pl.lit("BIO")).write_parquet(
            folder / f"{name}.parquet"
        )
    return dict(zip(learners, scores.tolist(), strict=True))


def score_file(scores):
    lines = [["student", *DIMENSIONS], *([who, *map(str, own)] for who, own in scores.items())]
    return "\n".join(map(",".join, lines))

"""The OR and AND rule on OULAD, beside counting active days; and the time that learning takes."""

import argparse
from dataclasses import fields, replace
from datetime import timedelta
from pathlib import Path
from time import process_time

import numpy as np
import polars as pl

from courselight.adapters.bundle.tables import read_records
from courselight.analytics.knowledge.behaviour import behaviour_of
from courselight.analytics.knowledge.clusters import clusters_of, mix_of, nearest_cluster
from courselight.analytics.knowledge.learn import learn
from courselight.analytics.knowledge.rule import apply_rule, keeping_of
from courselight.records.periods import BEGINNING, Period

OULAD = Path(__file__).resolve().parents[2] / "shared" / "data" / "oulad"
DAYS = (28, 56, 84, 140, 210)
MOST_RUNS = 4


def one_course(records, course):
    tables = {field.name: getattr(records, field.name) for field in fields(records)}
    return replace(records, **{name: rows.filter(course=course) for name, rows in tables.items()})


def as_it_stood(records, now):
    """The students then enrolled, and their clicks until then."""
    enrolled = records.enrolments.filter(
        (pl.col("left_at") > now).fill_null(True), (pl.col("enrolled_at") < now).fill_null(True)
    )
    activity = records.activity.filter(pl.col("day") < now.date())
    known = replace(records, enrolments=enrolled, activity=activity)
    return behaviour_of(known, [Period(BEGINNING, now)])


def fewest(days, count):
    """Each student's chance of being among the `count` least active, with ties drawn by lot."""
    cut = np.sort(days)[max(count - 1, 0)]
    return (days < cut) + (days == cut) * (count - (days < cut).sum()) / (days == cut).sum()


def score(records, term):
    tested = records.courses.filter(pl.col("course").str.ends_with(term))
    earlier = records.courses.filter(pl.col("start") < tested["start"].min()).to_dicts()
    runs = [
        behaviour_of(one_course(records, course["course"]), [Period(BEGINNING, course["end"])])
        for course in earlier
    ]
    mixes = dict(enumerate(map(mix_of, runs)))
    clusters = clusters_of(mixes)
    print("Clusters:", *([earlier[run]["course"] for run in cluster] for cluster in clusters))

    for course in tested.to_dicts():
        own = one_course(records, course["course"])
        series = [run for run, past in enumerate(earlier) if past["series"] == course["series"]]
        for day in DAYS:
            now = as_it_stood(own, course["start"] + timedelta(day))
            chosen = series or nearest_cluster(mix_of(now), clusters, mixes)[:MOST_RUNS]
            began = process_time()
            lesson = learn([runs[run].stretched_to(now.teaching) for run in chosen], {})
            spent = process_time() - began
            if lesson is None:
                continue
            flagged = apply_rule(keeping_of(now, lesson.weeks), lesson.key_intervals).flagged
            if day == DAYS[-1]:
                print(
                    course["course"],
                    "from",
                    [earlier[run]["course"] for run in chosen],
                    [(stage.first, stage.last) for stage in lesson.key_intervals],
                    f"flags {flagged.sum()} on day {day},",
                    f"learnt in {spent:.2f} s of CPU",
                )
            failed, count = ~now.passed, int(flagged.sum())
            recency = 0.5 ** ((day // 7 - np.arange(day // 7)) / 2)
            yield {
                "day": day,
                "courses flagging": count > 0,
                "students": len(failed),
                "not passing": failed.sum(),
                "flagged": count,
                "rule": (failed & flagged).sum(),
                "active days": failed @ fewest(now.active.sum(axis=1), count),
                "recent days": failed @ fewest(now.active[:, : day // 7] @ recency, count),
            }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--test", default="2014B", help="ending of the course ids to score")
    term = parser.parse_args().test
    if not OULAD.is_dir():
        print("Skipped: ../shared/data/oulad is not there")
        return
    totals = pl.DataFrame(score(read_records(OULAD), term)).group_by("day").sum().sort("day")
    print("Precision / recall, with each baseline flagging as many in each course as the rule")
    for row in totals.to_dicts():
        found = {name: row.pop(name) for name in ("rule", "active days", "recent days")}
        figures = (
            f"{name} {right / row['flagged']:.3f} / {right / row['not passing']:.3f}"
            for name, right in found.items()
            if row["flagged"]
        )
        print(*(f"{name} {value}" for name, value in row.items()), *figures, sep=", ")


if __name__ == "__main__":
    main()

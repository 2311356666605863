"""Each learner's next courses, in order, with the reasons."""

import numpy as np
import polars as pl

from courselight.analytics.courses.history import Places
from courselight.analytics.courses.replay import batches, stacked
from courselight.analytics.courses.signals import SHORTLIST, Signals
from courselight.analytics.courses.training import Progress, Recommender
from courselight.analytics.courses.variety import SHOWN, interests_in, varied

SUGGESTIONS = pl.Schema(
    {
        "learner": pl.String(),
        "rank": pl.Int64(),  # from 1
        "course": pl.String(),  # the run to enrol in
        "category": pl.String(),
        "reason": pl.String(),
        "source": pl.String(),  # the learner's own run that the reason rests on, if any
    }
)


def suggest(recommender: Recommender, top: int, progress: Progress) -> pl.DataFrame:
    signals = recommender.signals
    history, grounds, runs = signals.history, recommender.grounds, _runs_to_offer(signals)
    everyone, parts = np.arange(len(history.learners)), []
    for batch in batches(len(everyone), history.courses):
        progress(batch.start / len(everyone))
        ranked = _ranked(recommender, everyone[batch], top)
        lines, ranks = np.nonzero(ranked >= 0)
        learners, courses = everyone[batch][lines], ranked[lines, ranks]
        reasons, sources = grounds.of(learners, courses)
        columns = {"who": learners, "rank": ranks + 1, "place": courses, "from": sources}
        parts.append(pl.DataFrame(columns).with_columns(reason=pl.Series(reasons, dtype=pl.String)))
    if not parts:
        return SUGGESTIONS.to_frame()
    own = history.rows.select(who="learner", source="run", **{"from": "course"})
    rows = pl.concat(parts).join(own, ["who", "from"], "left", maintain_order="left")
    rows = rows.join(runs, "place", maintain_order="left")
    return rows.with_columns(history.learners.gather(rows["who"])).select(SUGGESTIONS.names())


def for_newcomers(recommender: Recommender) -> pl.DataFrame:
    """What to go by for a learner who was not ranked. For each run: its `standing` in popularity
    from 0, a `reason` that holds for anyone, and the runs `related` to it, each with a reason."""
    signals, grounds = recommender.signals, recommender.grounds
    offers = _runs_to_offer(signals)
    run_at = dict(offers.select("place", "course").iter_rows())
    related = [
        [(run_at[other], reason.value) for other, reason in grounds.related(place, signals.offered)]
        for place in range(signals.catalogue.size)
    ]
    runs = signals.catalogue.runs
    places = runs["place"].to_numpy()
    spare = ~runs["course"].is_in(offers["course"].implode()).to_numpy()
    return runs.select("course").with_columns(
        standing=np.argsort(np.lexsort((spare, -signals.popularity[30][places]))),
        reason=pl.Series(grounds.general[places]),
        related=pl.Series([related[place] for place in places], dtype=pl.List(pl.List(pl.String))),
    )


def _runs_to_offer(signals: Signals) -> pl.DataFrame:
    """For each course on offer, the run that people are joining, or else the nearest in time."""
    history = signals.history
    joining = history.rows.select(course="run", weight=history.freshness(14))
    demand = joining.group_by("course").agg(pl.sum("weight").round())
    return (
        signals.catalogue.running(history.now)
        .filter("offered")
        .join(demand, "course", "left")
        .sort(
            -pl.col("weight").fill_null(0),
            (pl.col("start") - history.now).abs(),
            "course",
            nulls_last=True,
        )
        .unique("place", keep="first", maintain_order=True)
        .select("place", "course")
        .join(signals.catalogue.courses.select("place", "category"), "place")
    )


def _ranked(recommender: Recommender, learners: Places, top: int) -> Places:
    """Filled up with -1."""
    signals = recommender.signals
    lists = signals.shortlists(learners, max(SHORTLIST, top))
    order = np.argsort(-recommender.blend.scores(stacked(lists), lists.real), kind="stable")
    ranked = np.take_along_axis(np.where(lists.real, lists.courses, -1), order, 1)
    category = np.array([*signals.catalogue.courses["category"], None], object)
    theirs = category[signals.history.latest(learners, 10)].tolist()
    for line, (offered, taken) in enumerate(zip(category[ranked].tolist(), theirs, strict=True)):
        ranked[line] = ranked[line, varied(offered, interests_in(taken), min(top, SHOWN))]
    return ranked[:, :top]

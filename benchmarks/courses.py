"""Course recommendations: accuracy and training time, with the whole catalogue ranked.

`python -m benchmarks.courses [PART]`, where PART is `public` (the default), `ablations`, `timed`
or `scale`. Times are seconds of CPU, on one thread.
"""

import resource
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from time import process_time

import numpy as np
import polars as pl
import torch

from courselight.adapters.bundle.offerings import read_offerings
from courselight.analytics.courses.catalogue import Catalogue
from courselight.analytics.courses.crm_slie import CrmSlie, Design
from courselight.analytics.courses.history import History
from courselight.analytics.courses.suggestions import suggest
from courselight.analytics.courses.training import train
from courselight.demo.enrolling import simulate_enrolments

PUBLIC = Path("../shared/data/canvas_network")
PAPER = Design(size=64, length=20)
ABLATIONS = {
    "as in the blend": Design(),
    "no position codes": replace(Design(), position_codes=False),
    "no crossing": replace(Design(), inner=False, hadamard=False),
    "inner product only": replace(Design(), hadamard=False),
    "Hadamard product only": replace(Design(), inner=False),
    **{f"length {length}": replace(Design(), length=length) for length in (5, 20, 30)},
    **{f"size {size}": replace(Design(), size=size) for size in (64, 128)},
}


def public_split(folder):
    """The courses, all but each learner's last enrolment, and that last one."""
    runs, enrolments = read_offerings(folder)
    last = pl.col("learner").is_last_distinct()
    return runs, enrolments.filter(~last), enrolments.filter(last)


def served(runs, past, top=10):
    catalogue, started = Catalogue(runs), process_time()
    recommender = train(catalogue, History.of(past, catalogue, None), lambda share: None)
    trained = process_time()
    rows = suggest(recommender, top, lambda share: None)
    return rows, trained - started, process_time() - trained


def recall(rows, wanted, top):
    hits = wanted.join(rows.filter(pl.col("rank") <= top), ["learner", "course"], "semi")
    return hits.height / wanted.height


def auc_of(rows, wanted):
    """The share of a learner's ranking that comes after the course taken: none if it is absent."""
    after = (pl.max("rank") - pl.col("rank")) / (pl.max("rank") - 1)
    shares = rows.with_columns(share=after.over("learner")).join(wanted, ["learner", "course"])
    return shares["share"].sum() / wanted.height


def crm_slie_alone(runs, past, wanted, design, epochs):
    catalogue = Catalogue(runs)
    history = History.of(past, catalogue, None)
    torch.manual_seed(0)
    network, started = CrmSlie(catalogue, design), process_time()
    network.learn(history, epochs, 1, np.random.default_rng(0))
    seconds = process_time() - started
    learners = np.arange(len(history.learners))
    scores = network.scores(
        history, learners, np.tile(np.arange(catalogue.size), (len(learners), 1))
    )
    scores[history.learner, history.course] = -np.inf
    places = (
        history.learners.to_frame()
        .join(wanted, "learner", maintain_order="left")
        .join(catalogue.runs, "course", maintain_order="left")["place"]
    )
    ranks = (scores > scores[learners, places][:, None]).sum(1)
    auc = np.mean(1 - ranks / (np.isfinite(scores).sum(1) - 1))
    return (
        f"Recall@5 {np.mean(ranks < 5):.3f}  Recall@10 {np.mean(ranks < 10):.3f}  "
        f"AUC {auc:.3f}  training {seconds:.0f} s"
    )


def public(folder=PUBLIC):
    runs, past, wanted = public_split(Path(folder))
    rows, training, ranking = served(runs, past)
    whole = served(runs, past, top=runs.height)[0]
    print(
        f"what serves  Recall@5 {recall(rows, wanted, 5):.3f}  "
        f"Recall@10 {recall(rows, wanted, 10):.3f}  AUC {auc_of(whole, wanted):.3f}  "
        f"training {training:.0f} s  ranking {ranking:.0f} s"
    )
    print("CRM-SLIE    ", crm_slie_alone(runs, past, wanted, PAPER, epochs=4))
    print(f"transitions  Recall@10 {baselines(past, wanted)[0]:.3f}")


def ablations(folder=PUBLIC):
    split = public_split(Path(folder))
    for name, design in ABLATIONS.items():
        print(f"{name:22}", crm_slie_alone(*split, design, epochs=3), flush=True)


def simulated(courses, categories, students, seed):
    random = np.random.default_rng(seed)
    category = np.arange(courses) // (courses // categories)
    words = category[:, None] * 40 + random.integers(100, size=(courses, 12))
    runs = pl.DataFrame(
        {
            "course": [f"c{number}" for number in range(courses)],
            "category": category.astype(str),
            "description": [" ".join(f"word{word}" for word in line) for line in words],
        }
    )
    now = datetime(2026, 9, 1, tzinfo=UTC)
    return runs, simulate_enrolments(runs["course"], categories, students, now, seed)


def baselines(past, wanted):
    """Recall@10 of first-order transitions, and of the latest twentieth's popularity."""
    taken = dict(past.group_by("learner", maintain_order=True).agg("course").iter_rows())
    follows = defaultdict(Counter)
    for courses in taken.values():
        for before, after in pairwise(courses):
            follows[before][after] += 1
    popular = [one for one, _ in Counter(past["course"].tail(past.height // 20)).most_common()]
    hits = []
    for learner, course in wanted.select("learner", "course").iter_rows():
        nexts = [one for one, _ in follows[taken[learner][-1]].most_common()]
        rankings = (dict.fromkeys(nexts + popular), popular)
        hits.append([course in [c for c in r if c not in taken[learner]][:10] for r in rankings])
    return np.mean(hits, axis=0)


def timed(seed="1"):
    runs, enrolments = simulated(240, 10, 8000, int(seed))
    results = []
    for share in (0.6, 0.7, 0.8, 0.9):
        past, future = enrolments[: int(share * enrolments.height)], enrolments
        future = future[past.height :].join(past, "learner", "semi", maintain_order="left")
        wanted = future.unique("learner", keep="first")
        results.append([recall(served(runs, past)[0], wanted, 10), *baselines(past, wanted)])
        print(f"cut {share}: Recall@10 of blend, transitions, popularity", np.round(results[-1], 3))
    print(f"mean over {enrolments.height:,} simulated enrolments", np.mean(results, 0).round(3))


def scale():
    runs, enrolments = simulated(10_050, 50, 200_000, seed=1)
    rows, training, ranking = served(runs, enrolments, top=20)
    print(
        f"{runs.height:,} courses, {rows['learner'].n_unique():,} simulated students, "
        f"{enrolments.height:,} enrolments: training {training:.0f} s, ranking {ranking:.0f} s, "
        f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GB"
    )


def main(part="public", *arguments):
    torch.set_num_threads(1)
    {"public": public, "ablations": ablations, "timed": timed, "scale": scale}[part](*arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Learning styles: the methods on the paper's kind of data, explanations, and false finds.

Times are CPU seconds. Name some of `methods`, `explanations` and `oulad` to run only those.
"""

import sys
from pathlib import Path
from time import process_time

import numpy as np
import polars as pl
from sklearn.datasets import make_multilabel_classification

from courselight.adapters.bundle.tables import Bundle
from courselight.analytics.styles import methods
from courselight.analytics.styles.features import behaviour, tally_events
from courselight.analytics.styles.profiles import examples_of, read_course, serving_models
from courselight.analytics.styles.scoring import score
from courselight.analytics.styles.selection import Labelled, labelled_sets, select
from courselight.analytics.styles.shapley import background_of, explain
from courselight.analytics.styles.vocabulary import DIMENSIONS

OULAD = Path(__file__).parents[2] / "shared" / "data" / "oulad"
COURSE = "AAA-2013J"
UNSEEN = 2000
SEEDS = 3
KERNEL_STUDENTS = 200


def synthetic(rows, seed):
    """Students to learn from, and further ones from the same generator to score on."""
    counts, labels = make_multilabel_classification(
        rows + UNSEEN, 12, n_classes=8, random_state=seed
    )
    features, labels, row = counts / 20, labels.astype(bool), np.arange(rows + UNSEEN)
    everyone = Labelled(list(DIMENSIONS), features, labels, row * 0, row % 5)
    return everyone.only(row < rows), everyone.only(row >= rows)


def compare_methods():
    for rows in 99, 1000:
        results, seconds = {}, []
        for seed in range(SEEDS):
            seen, unseen = synthetic(rows, seed)
            began = process_time()
            verdicts = select([seen])
            seconds.append(process_time() - began)
            chances = {"Majority guess": [np.tile(seen.labels.mean(axis=0), (UNSEEN, 1))]}
            for method in methods.METHODS:
                predict = methods.train(method, seen.features, seen.labels)
                chances[method] = [predict(unseen.features, pair) for pair in range(4)]
            chances["Selected"] = [chances[v.method][n] for n, v in enumerate(verdicts.values())]
            for name, pairs in chances.items():
                free = score(unseen.labels, np.hstack(pairs) > 0.5)
                one_pole = score(unseen.labels, methods.asserted(np.hstack(pairs)))
                figures = free.hamming_loss, free.micro_f1, free.macro_f1, one_pole.micro_f1
                results.setdefault(name, []).append(figures)
        print(f"{rows} rows: Hamming loss, micro F1, macro F1, micro F1 with one pole at most")
        for name, figures in results.items():
            print(f"  {name:24}", *(f"{mean:.3f}" for mean in np.mean(figures, axis=0)))
        print(f"  Selection took at most {max(seconds):.1f} s")


def compare_explanations():
    import shap

    seen, _ = synthetic(1000, seed=0)
    students, background = seen.features, background_of(seen.features)
    for method in "Logistic regression", methods.NETWORK, "Gradient boosting":
        predict = methods.train(method, students, seen.labels)

        def output(features, predict=predict):
            return methods.leaning(predict(features, 0))

        began = process_time()
        _, ours = explain(output, students, background, [[column] for column in range(12)])
        our_time, began = process_time() - began, process_time()
        np.random.seed(0)
        kernel = shap.KernelExplainer(output, background)
        theirs = kernel.shap_values(students[:KERNEL_STUDENTS], silent=True)
        their_time = (process_time() - began) * len(students) / KERNEL_STUDENTS
        same = np.abs(ours[:KERNEL_STUDENTS]).argmax(axis=1) == np.abs(theirs).argmax(axis=1)
        print(
            f"{method}: 1,000 students in {our_time:.2f} s; KernelExplainer {their_time:.0f} s, "
            f"scaled from {KERNEL_STUDENTS}; {their_time / our_time:.0f} times faster; "
            f"same top feature for {same.mean():.1%}"
        )


def find_signals():
    if not OULAD.is_dir():
        print(f"{OULAD} is missing")
        return
    bundle = Bundle(OULAD, COURSE)
    events = bundle.of_students("events")
    course = behaviour(tally_events(events, bundle.table("items", required=False)))

    def judge(second_pole):
        scores = {
            learner: dict(zip(DIMENSIONS, np.where(sides, 7, -7), strict=True))
            for learner, sides in zip(course.learners, second_pole, strict=True)
        }
        sets = labelled_sets(examples_of(COURSE, course, scores))
        return sets, select(sets)

    clicks = dict(events.filter(kind="forumng").group_by("learner").agg(pl.sum("count")).rows())
    forum = np.array([clicks.get(learner, 0) for learner in course.learners])
    random = np.random.default_rng(0)
    planted = random.random((len(forum), 4)) < 0.5
    planted[:, 0] = (forum <= np.median(forum)) ^ (random.random(len(forum)) < 0.1)
    sets, verdicts = judge(planted)
    readings = read_course(course.learners, course, serving_models(sets, verdicts)).values()
    named = np.mean(["forum_visit" in own[0].strongest[0].features for own in readings])
    print(
        f"{COURSE}, {len(forum)} students, planted on forum use: a model serves "
        f"{[name for name, verdict in verdicts.items() if verdict.serves]}, AUC "
        f"{verdicts['active_reflective'].auc:.2f}; the forum is the first reason for {named:.0%}"
    )
    for share in 0.5, 0.15:
        draws = (np.random.default_rng(seed).random(planted.shape) < share for seed in range(1, 21))
        quiet = sum(not any(one.serves for one in judge(draw)[1].values()) for draw in draws)
        print(f"Random labels, {share:.0%} on one pole: only habits in {quiet} of 20 runs")


PARTS = {"methods": compare_methods, "explanations": compare_explanations, "oulad": find_signals}


def main():
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()


if __name__ == "__main__":
    main()

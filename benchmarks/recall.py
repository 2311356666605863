"""Recall for a whole class, beside a loop over py-fsrs's cards."""

import tempfile
import time
from collections.abc import Callable
from datetime import timedelta

import click
import fsrs
from sqlalchemy import select

from benchmarks.answer_history import PAST_ANSWERS, QUESTIONS, STUDENTS, make_class
from courselight.analytics.memory.state import in_days
from courselight.services.practice.recall import ClassMemory, class_memory
from courselight.services.site import Site, open_site
from courselight.settings import Settings
from courselight.store.tables.practice import Memory


def milliseconds(action: Callable[[], object]) -> float:
    """Of processor time, in the best of five runs."""

    def once() -> float:
        begin = time.process_time()
        action()
        return 1000 * (time.process_time() - begin)

    return min(once() for _ in range(5))


def compare(site: Site, course_id: int) -> None:
    exam, scheduler = site.now() + timedelta(days=30), fsrs.Scheduler()

    def read_ours() -> ClassMemory:
        with site.database.read() as session:
            return class_memory(session, course_id, site.now())

    def read_cards() -> list[fsrs.Card]:
        columns = Memory.stability, Memory.difficulty, Memory.due_at, Memory.answered_at
        with site.database.read() as session:
            rows = session.connection().execute(select(Memory.question_id, *columns)).all()
        return [fsrs.Card(key, fsrs.State.Review, None, *state) for key, *state in rows]

    def loop(cards: list[fsrs.Card]) -> list[float]:
        return [scheduler.get_card_retrievability(card, exam) for card in cards]

    def report(what: str, ours: Callable[[], object], theirs: Callable[[], object]) -> None:
        own, peer = milliseconds(ours), milliseconds(theirs)
        click.echo(f"{what:<48}{own:7.1f} ms, py-fsrs {peer:7.1f} ms, {peer / own:5.1f} times")

    memory, cards = read_ours(), read_cards()
    answered = memory.forecast.of_cards
    report(f"The {len(cards):,} cards", lambda: answered(in_days(exam)), lambda: loop(cards))
    report(
        f"All {memory.seen.size:,} pairs, beside the cards alone",
        lambda: memory.recall(exam),
        lambda: loop(cards),
    )
    report(
        "The same, with reading the database",
        lambda: read_ours().recall(exam),
        lambda: loop(read_cards()),
    )


def main() -> None:
    click.echo(f"Simulated: {STUDENTS} students, {QUESTIONS} questions, {PAST_ANSWERS} answers")
    with tempfile.TemporaryDirectory() as folder:
        site = open_site(Settings(data_dir=folder, database_url=None, broker_url=None))
        compare(site, make_class(site)[0].course_id)
        site.database.close()


if __name__ == "__main__":
    main()

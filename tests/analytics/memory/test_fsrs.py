from datetime import UTC, datetime, timedelta

import fsrs as reference
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from courselight.analytics.memory import fsrs

SCHEDULER = reference.Scheduler(enable_fuzzing=False)
gaps_in_minutes = st.one_of(st.integers(0, 3000), st.integers(0, 600_000))


@given(st.lists(st.tuples(gaps_in_minutes, st.booleans()), min_size=1, max_size=30))
def test_state_and_recall_equal_those_of_the_fsrs_package(history):
    now, card, state = datetime(2030, 1, 1, tzinfo=UTC), reference.Card(card_id=1), None
    for minutes, correct in history:
        now += timedelta(minutes=minutes)
        rating = reference.Rating.Good if correct else reference.Rating.Again
        card, _ = SCHEDULER.review_card(card, rating, now)
        state = (
            fsrs.next_state(state, minutes / 1440, correct) if state else fsrs.first_state(correct)
        )

        assert state == pytest.approx((card.stability, card.difficulty), rel=1e-9)
        expected = SCHEDULER.get_card_retrievability(card, now + timedelta(days=9))
        assert fsrs.recall(state.stability, 9) == pytest.approx(expected, rel=1e-9)


def test_a_whole_class_at_once_equals_one_answer_at_a_time():
    random = np.random.default_rng(0)
    first, second = random.random((2, 6, 8)) < 0.6
    days = random.exponential(3, (6, 8))

    together = fsrs.next_state(fsrs.first_state(first), days, second)

    for cell in np.ndindex(days.shape):
        alone = fsrs.next_state(fsrs.first_state(first[cell]), days[cell], second[cell])
        assert alone == pytest.approx((together.stability[cell], together.difficulty[cell]))


def test_recall_falls_with_every_hour_and_is_ninety_percent_at_the_stability():
    curve = fsrs.recall(2.0, np.arange(100) / 24)

    assert curve[0] == 1
    assert curve[48] == pytest.approx(0.9)
    assert (np.diff(curve) < 0).all()

"""Reading the memory model's state from its tables."""

from collections.abc import Sequence
from itertools import chain, islice
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    ColumnElement,
    Connection,
    Double,
    Select,
    and_,
    bindparam,
    func,
    literal_column,
    select,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from courselight.analytics.memory.prediction import DEFAULT_WEIGHTS, Weights
from courselight.analytics.memory.state import Ability, Card, Ease, Grasp, State, Traits
from courselight.store.tables.memory_model import LearnerTally, MemoryFit, QuestionTally, TopicTally
from courselight.store.tables.practice import Memory
from courselight.store.tables.questions import Question

AnySelect = Select[*tuple[Any, ...]]


class _InDays(FunctionElement[float]):
    """`analytics.memory.state.in_days`, in SQL: parsing each time in Python costs far more."""

    type = Double()
    inherit_cache = True


@compiles(_InDays, "sqlite")
def _on_sqlite(element: _InDays, compiler: SQLCompiler, **options: Any) -> str:
    return f"(julianday({compiler.process(element.clauses, **options)}) - 2440587.5)"


@compiles(_InDays, "postgresql")
def _on_postgresql(element: _InDays, compiler: SQLCompiler, **options: Any) -> str:
    return f"(date_part('epoch', {compiler.process(element.clauses, **options)}) / 86400)"


def in_days(column: Any) -> ColumnElement[float]:
    return _InDays(column)


def _or_defaults(part: Any, columns: Sequence[Any]) -> list[ColumnElement[float]]:
    pairs = zip(columns, part(), strict=True)
    return [
        func.coalesce(column, literal_column(repr(default)), type_=Double)
        for column, default in pairs
    ]


def _named(part: Any, table: type) -> list[ColumnElement[float]]:
    return _or_defaults(part, [getattr(table, field) for field in part._fields])


CARD = _or_defaults(
    Card,
    [
        Memory.stability,
        Memory.difficulty,
        Memory.rights + Memory.wrongs,
        Memory.rights,
        Memory.wrongs,
        Memory.missed.cast(Memory.rights.type),
        in_days(Memory.answered_at),
    ],
)
EASE, TRAITS = _named(Ease, QuestionTally), _named(Traits, QuestionTally)
ABILITY, GRASP = _named(Ability, LearnerTally), _named(Grasp, TopicTally)
STATE = [*CARD, *EASE, *ABILITY, *GRASP, *TRAITS]

_EMPTY: Sequence[Any] = State()
_WEIGHTS = select(MemoryFit.weights).where(MemoryFit.course_id == bindparam("course"))


def with_state(questions: AnySelect, person: Any) -> AnySelect:
    """Joins to a query of `Question` the tables that `STATE` reads for `person`."""
    own_ability = and_(
        LearnerTally.course_id == Question.course_id, LearnerTally.person_id == person
    )
    own_grasp = and_(TopicTally.person_id == person, TopicTally.topic_id == Question.topic_id)
    return (
        questions.select_from(Question)
        .outerjoin(Memory, and_(Memory.person_id == person, Memory.question_id == Question.id))
        .outerjoin(QuestionTally, QuestionTally.question_id == Question.id)
        .outerjoin(LearnerTally, own_ability)
        .outerjoin(TopicTally, own_grasp)
    )


def state_of(values: Any) -> State:
    """From the columns of `STATE`: one row of numbers, or an array for each."""
    columns = iter(values)
    return State._make([part._make(islice(columns, len(part))) for part in _EMPTY])


def read_columns(connection: Connection, query: AnySelect, **values: Any) -> NDArray[np.float64]:
    """The result of a query that selects only numbers, as a row for each of its columns."""
    with connection.execute(query, values) as result:
        numbers = np.fromiter(chain.from_iterable(cast(Any, result.cursor)), np.float64)
    return numbers.reshape(-1, len(query.selected_columns)).T.copy()


def course_weights(connection: Connection, course_id: int) -> Weights:
    return connection.scalar(_WEIGHTS, {"course": course_id}) or DEFAULT_WEIGHTS

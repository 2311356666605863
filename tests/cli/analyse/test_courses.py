import csv

import pytest
from click.testing import CliRunner

from courselight.cli.analyse import command

COURSES = """course,title,series,category,end,visible,open
S1,Statistics 1,stats,Maths,2026-01-01,,
S1b,Statistics 1,stats,Maths,2027-01-01,,
S2,Statistics 2,,Maths,,,
OLD,Ended,,Maths,2026-01-01,,
HID,Hidden,,Maths,,no,
SHUT,Closed,,Maths,,,no
ART,Drawing,,Art,,,
"""


@pytest.fixture
def analyse(tmp_path):
    def run(enrolments, courses=COURSES):
        (tmp_path / "courses.csv").write_text(courses)
        (tmp_path / "enrolments.csv").write_text("course,learner,enrolled_at\n" + enrolments)
        out = tmp_path / "out"
        result = CliRunner().invoke(command, ["courses", str(tmp_path), "--out", str(out)])
        if result.exit_code:
            return str(result.exception) + result.output
        return list(csv.DictReader(out.read_text().splitlines()))

    return run


def test_never_suggests_a_course_that_is_taken_ended_hidden_or_closed(analyse):
    rows = analyse("S1,ana,2025-09-01\nART,bo,2026-06-01\n")

    assert [(row["rank"], row["course"]) for row in rows if row["learner"] == "ana"] == [
        ("1", "S2"),
        ("2", "ART"),
    ]
    assert {row["course"] for row in rows if row["learner"] == "bo"} == {"S1b", "S2"}


@pytest.mark.parametrize(
    ("people", "reason"),
    [(5, "Often taken after Statistics 1"), (4, "A course that you have not taken yet")],
)
def test_a_reason_about_others_rests_on_five_people(analyse, people, reason):
    others = "".join(f"S1,{n},2025-09-01\nART,{n},2026-06-01\n" for n in range(people))

    rows = analyse(others + "S1,ana,2025-09-01\n")

    assert [r["reason"] for r in rows if (r["learner"], r["course"]) == ("ana", "ART")] == [reason]


def test_courses_joined_at_one_moment_are_not_said_to_follow_each_other(analyse):
    others = "".join(f"S1,{n},2025-09-01\nART,{n},2025-09-01\n" for n in range(6))

    rows = analyse(others + "S1,ana,2025-09-01\n")

    assert "Often taken by students of Statistics 1" in {row["reason"] for row in rows}
    assert not any("after" in row["reason"] for row in rows)


@pytest.mark.parametrize(
    ("courses", "enrolments"),
    [
        ("course\n", ""),
        ("course\nA\n", ""),
        ("course\nA\n", "A,ana,\n"),
        ("course\nA\nB\n", "".join(f"A,{n},\nB,{n},\n" for n in range(200))),
    ],
    ids=["empty catalogue", "no learners", "one course", "everything taken"],
)
def test_nothing_to_suggest_gives_an_empty_table(analyse, courses, enrolments):
    assert analyse(enrolments, courses) == []


def test_an_unknown_course_is_named(analyse):
    assert "is not in the courses table" in analyse("NOPE,ana,2026-01-01\n")

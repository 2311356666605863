from dataclasses import fields
from datetime import UTC, date, datetime

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from courselight.adapters.bundle.tables import read_records, read_table
from courselight.errors import InputError
from courselight.records import schemas
from tests.support.bundles import TABLES, write_bundle


def assert_same(records, expected):
    for field in fields(records):
        one, other = getattr(records, field.name), getattr(expected, field.name)
        assert_frame_equal(one, other, check_row_order=field.name != "activity")


def test_days_are_cut_in_each_course_s_zone_and_only_students_count(tmp_path):
    records = read_records(write_bundle(tmp_path))
    assert set(records.activity.drop("kind").rows()) == {
        ("BIO", "007", date(2026, 2, 2), "p1", 3),
        ("BIO", "007", date(2026, 2, 3), "q1", 1),
        ("BIO", "8", date(2026, 2, 17), "p1", 2),
        ("BIO", "9", date(2026, 3, 30), None, 5),
        ("ART", "8", date(2026, 2, 13), "a1", 3),
    }
    assert records.courses["start"].to_list() == [
        datetime(2026, 2, 1, 23, tzinfo=UTC),
        datetime(2026, 2, 2, 5, tzinfo=UTC),
    ]


def test_required_columns_alone_give_tables_of_the_full_shape(tmp_path):
    least = {"courses": "course\nA", "enrolments": "course,learner\nA,1"}
    records = read_records(write_bundle(tmp_path, **dict.fromkeys(TABLES) | least))
    for field in fields(records):
        assert getattr(records, field.name).schema == getattr(schemas, field.name.upper())
    assert read_table(tmp_path, "courses").select("timezone", "visible", "open").row(0) == (
        "UTC",
        True,
        True,
    )
    assert read_table(tmp_path, "styles", required=False).is_empty()


def test_parquet_with_its_own_types_reads_as_the_csv_does(tmp_path):
    saved, typed = write_bundle(tmp_path / "csv"), tmp_path / "parquet [1]"
    typed.mkdir()
    for name in TABLES:
        table = read_table(saved, name).with_columns(pl.col("course").cast(pl.Categorical))
        if name == "assessments":
            local = pl.col("due_at").dt.convert_time_zone("Europe/Madrid")
            table = table.with_columns(local.dt.replace_time_zone(None).dt.cast_time_unit("ns"))
        table.write_parquet(typed / f"{name}.parquet")
    assert_same(read_records(typed), read_records(saved))


def test_a_table_saved_by_a_spreadsheet_reads_as_the_clean_one(tmp_path):
    submissions = (
        "Marks, spring;;\r\n\r\nScore;Course;Learner;Assessment;Submitted at;gradedAt;Note\r\n"
        "78,5;BIO;007;essay;26.02.2026 18:00;13.03.2026 10:00;\r\n"
        "40;BIO;8;essay;28.02.2026 01:00;02.03.2026 10:00;late\r\n"
        ";BIO;007;final;25.05.2026 11:00;;\r\n;;;;;;\r\n"
    )
    assert_same(
        read_records(write_bundle(tmp_path / "saved", submissions=submissions)),
        read_records(write_bundle(tmp_path / "clean")),
    )


def test_a_mark_is_released_when_graded_only_if_the_column_is_absent(tmp_path):
    absent = read_table(write_bundle(tmp_path), "submissions")
    assert absent["released_at"].to_list() == absent["graded_at"].to_list()
    write_bundle(tmp_path, submissions=TABLES["submissions"].replace("score", "score,released_at"))
    assert read_table(tmp_path, "submissions")["released_at"].to_list() == [None] * 3


def test_answers_keep_their_order_and_studying_is_neither_right_nor_wrong(tmp_path):
    rows = "".join(
        f"BIO,8,q,2026-03-0{day},{word}\n" for day, word in ((3, "TRUE"), (1, ""), (2, 0))
    )
    write_bundle(tmp_path, answers="course,learner,question,time,correct\n" + rows)
    assert read_table(tmp_path, "answers")["correct"].to_list() == [True, None, False]


@pytest.mark.parametrize(
    ("table", "old", "new", "message"),
    [
        ("courses", "Europe/Madrid", "Madrid", 'row 2: timezone "Madrid" is not the name'),
        ("courses", "B,2026", "B,2027", "row 2.*ends before it starts"),
        ("enrolments", "withdrawn", "gone", 'row 3: outcome "gone" is not one of'),
        ("enrolments", "BIO,9", "BIO,8", "row 4.*in an earlier row too"),
        ("enrolments", "BIO,9", "BIO,", "row 4: learner is empty"),
        ("events", "ART", "GEO", 'row 9: course "GEO" is not in the courses table'),
        ("events", "007", "7", 'row 2: learner "7" is not in enrolments.*leading zeros'),
        ("events", ",,5", ",,-5", "row 7.*not a whole number"),
        ("events", "time", "when", 'no column "time"'),
        ("submissions", "78.5", "785", "row 2.*from 0 to 100"),
    ],
)
def test_bad_input_is_refused_by_file_row_and_cause(tmp_path, table, old, new, message):
    write_bundle(tmp_path, **{table: TABLES[table].replace(old, new)})
    with pytest.raises(InputError, match=rf"{table}\.csv.*{message}"):
        read_records(tmp_path)


def test_missing_doubled_and_damaged_files_are_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*nowhere"):
        read_records(tmp_path / "nowhere")
    with pytest.raises(InputError, match=r"no enrolments\.parquet or enrolments\.csv"):
        read_records(write_bundle(tmp_path, enrolments=None))
    (write_bundle(tmp_path) / "events.parquet").write_text("not Parquet")
    with pytest.raises(InputError, match="are the same table"):
        read_records(tmp_path)
    (tmp_path / "events.csv").unlink()
    with pytest.raises(InputError, match=r"Cannot read .*events\.parquet"):
        read_records(tmp_path)


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_nul_that_pads_a_text_is_dropped(tmp_path, suffix):
    courses = pl.DataFrame({"course": ["BIO"], "title": ["Biology \0"]})
    getattr(courses, f"write_{suffix}")(tmp_path / f"courses.{suffix}")
    assert read_table(tmp_path, "courses")["title"].to_list() == ["Biology"]


def test_parquet_bytes_are_text_and_lists_are_refused(tmp_path):
    pl.DataFrame({"course": [b" BIO"]}).write_parquet(tmp_path / "courses.parquet")
    assert read_table(tmp_path, "courses")["course"].to_list() == ["BIO"]
    pl.DataFrame({"course": [["BIO"]]}).write_parquet(tmp_path / "courses.parquet")
    with pytest.raises(InputError, match='lists or records in the column "course"'):
        read_table(tmp_path, "courses")


def test_a_parquet_file_with_any_byte_of_its_footer_lost_is_read_or_refused(tmp_path):
    pl.DataFrame({"course": ["BIO"]}).write_parquet(file := tmp_path / "courses.parquet")
    whole, refused = file.read_bytes(), 0
    footer = len(whole) - 8 - int.from_bytes(whole[-8:-4], "little")
    for place in range(footer, footer + 80):
        file.write_bytes(whole[:place] + b"\0" + whole[place + 1 :])
        try:
            read_table(tmp_path, "courses")
        except InputError:
            refused += 1
    assert refused

"""Uploads, from the form through the job to the page that reports on them."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook

from benchmarks.limits.cases import MB, Case
from courselight.adapters.activity_upload import LARGEST_FILE
from courselight.adapters.questions import limits
from tests.support.bundles import TABLES
from tests.support.moodle_logs import HEADER, view
from tests.support.question_files import moodle, options, qti, rule
from tests.support.workbooks import ods_cell, ods_of, ods_row

_QUESTION = moodle("cloze", "Which part makes ATP? {1:MC:=this~that~neither}")[6:-7]
_QTI = qti("multiple_choice_question", "Which?", options("abc"), rule("a"))
_LOG_HEADER, _LOG_ROW = (",".join(row) + "\n" for row in (HEADER, view("14/10/2026 09:30:05")))


def questions(campus, path):
    url = f"{campus.home}/questions/files"
    return campus.upload(campus.instructor, url, path, "read_question_upload")


def activity(campus, path):
    url, job = f"{campus.home}/data", "read_activity_upload"
    return campus.upload(campus.instructor, f"{url}/uploads", path, job, url, timezone="UTC")


def scores(campus, path):
    return campus.upload(campus.instructor, f"{campus.home}/habits/scores", path)


def bundle(campus, path):
    url, job = "/admin/past-terms/", "import_uploaded_bundle"
    return campus.upload(campus.admin, f"{url}bundles", path, job, url, platform=1)


def repeated(text, times, start="", end=""):
    def pieces():
        at_once = MB // len(text) + 1
        yield start.encode()
        for done in range(0, times, at_once):
            yield text.encode() * min(at_once, times - done)
        yield end.encode()

    return pieces


def written(pieces):
    def make(path):
        with path.open("wb") as file:
            file.writelines(pieces())

    return make


def packed(parts, empty_files=0):
    """A part is a text, or a function that gives its pieces."""

    def make(path):
        with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content in parts.items():
                with archive.open(name, "w") as part:
                    part.writelines(content() if callable(content) else [content.encode()])
            for number in range(empty_files):
                archive.mkdir(str(number))

    return make


def blanks(megabytes):
    return repeated(" ", megabytes * MB, end=" ")


def workbook(rows, stray=None):
    def make(path):
        book = Workbook()
        for row in rows():
            book.active.append(row)
        if stray:
            book.active[stray] = "x"
        book.save(path)

    return make


def repeated_in_ods(columns, rows):
    content = ods_row(map(ods_cell, HEADER)) + ods_row([ods_cell("x", columns)], rows)
    return lambda path: path.write_bytes(ods_of(content))


def with_events(name, pieces):
    return packed(
        {f"{table}.csv": TABLES[table] for table in ("courses", "enrolments")} | {name: pieces}
    )


def parquet_rows(count):
    def pieces():
        import polars as pl  # after the fork, which its threads would not survive

        pl.select(count=pl.repeat(True, count)).write_parquet(table := BytesIO())
        yield table.getvalue()

    return pieces


def in_quiz(text, times):
    return written(repeated(text, times, "<quiz>", "</quiz>"))


def nested(depth):
    return in_quiz(_QUESTION + "<a>" * (depth - 1) + "</a>" * (depth - 1), 1)


def one_text(html):
    return in_quiz(moodle("cloze", html + "{1:SA:=a}")[6:-7], 1)


def log(size):
    return written(repeated(_LOG_ROW, size // len(_LOG_ROW) - 1, _LOG_HEADER))


def score_rows(count):
    return written(repeated("5,3\n", count, "student,visual_verbal\n"))


def small_log():
    return [HEADER, view()]


_READ, _SAVED = "New 1 Changed", "HTTP 303"
_MANY_FILES = "more than 20,000 files"

PAST = [
    Case("Question file: 256 MB", questions, "larger than 256 MB", written(blanks(256)), 10),
    Case("Question text: 100 MB", questions, "larger than 100 MB", written(blanks(100))),
    Case("Question XML: 3 million tags", questions, "3,000,000 XML", in_quiz("<a/>", 3_000_000)),
    Case(
        "Question XML: attributes",
        questions,
        "3,000,000 XML",
        in_quiz('<a b="" c="" d="" e="" f="" g=""/>', 2_000_000),
    ),
    Case("Question XML: 64 levels", questions, "more than 64 deep", nested(1_000_000)),
    Case(
        "Question text: 2 million lines",
        questions,
        "2,000,000 lines",
        written(repeated("\n", 2_000_001)),
    ),
    Case(
        "Questions: 50,000 in GIFT",
        questions,
        "50,000 questions",
        written(repeated("Q?{T}\n\n", 900_000)),
    ),
    Case("Questions: 50,000 in XML", questions, "50,000 questions", in_quiz(_QUESTION, 200_000)),
    Case(
        "Questions: 50,000 in CSV",
        questions,
        "50,000 questions",
        written(repeated("Q?,a\n", 1_900_000, "Question,Answer\n")),
    ),
    Case(
        "Question zip: 512 MB unpacked", questions, "more than 512 MB", packed({"a": blanks(512)})
    ),
    Case(
        "Question zip: 100 MB of XML",
        questions,
        "100 MB of XML",
        packed({"quiz.xml": repeated(" ", 100 * MB, _QTI)}),
    ),
    Case("Question zip: 20,000 files", questions, _MANY_FILES, packed({}, 200_000)),
    Case(
        "Question workbook: 100 MB unpacked",
        questions,
        "more than 100 MB",
        packed({"xl/workbook.xml": blanks(100)}),
    ),
    Case("Imported text: 4,000 tags", questions, "too much markup", one_text("<div>" * 500_000)),
    Case("Imported text: length", questions, "too long", one_text("a *b* " * 1_000_000)),
    Case(
        "Imported question: 100 parts",
        questions,
        "more than 100 options",
        one_text("{1:SA:=a}" * 1_000_000),
    ),
    Case(
        "Imported question: 100 options",
        questions,
        "more than 100 options",
        written(repeated("~b ", 3_000_000, "Q? {=a ", "}")),
    ),
    Case("Activity file: 512 MB", activity, "larger than 512 MB", written(blanks(512)), 15),
    Case("Activity workbook: 512 MB unpacked", activity, "than 512 MB", packed({"a": blanks(512)})),
    Case("Workbook: a cell in XFD", activity, "beyond column 1,000", workbook(small_log, "XFD9")),
    Case("Workbook: repeated cells", activity, "than 512 MB", repeated_in_ods(1000, 1_000_000)),
    Case("Workbook: 10,000 repeats", activity, "is repeated", repeated_in_ods(1, 10_001)),
    Case("CSV: 1,000 columns", activity, "beyond column 1,000", written(repeated("a,", 30_000))),
    Case(
        "CSV: 10 million missing cells",
        activity,
        "mostly empty",
        written(repeated("\n", 20_000_000, _LOG_HEADER)),
    ),
    Case("Scores: 2 MB", scores, "larger than 2 MB", written(blanks(2))),
    Case("Scores: 16 MB unpacked", scores, "more than 16 MB", packed({"a": blanks(400)})),
    Case("Scores: 40,000 rows", scores, "over 40000 rows", score_rows(500_000)),
    Case(
        "Bundle: 1,024 MB unpacked", bundle, "than 1024 MB", with_events("events.csv", blanks(1024))
    ),
    Case("Bundle: 20,000 files", bundle, _MANY_FILES, packed({}, 200_000)),
    Case(
        "Bundle: 30 million rows",
        bundle,
        "over 30 million rows",
        with_events("events.parquet", parquet_rows(30_000_001)),
    ),
]

BELOW = [
    Case(
        "Question XML: 50,000 questions",
        questions,
        "New 50,000",
        in_quiz(_QUESTION, limits.MOST_QUESTIONS),
        30,
    ),
    Case(
        "Question XML: 99 MB, 3 million tags",
        questions,
        _READ,
        written(repeated(f"<a>{'x' * 60}</a>\n", 1_499_000, f"<quiz>{_QUESTION}", "</quiz>")),
        10,
        1536,
    ),
    Case("Question XML: 64 levels", questions, _READ, nested(limits.DEEPEST_XML)),
    Case(
        "Question text: 2 million lines",
        questions,
        _READ,
        written(repeated("// a\n", limits.MOST_LINES - 1, end="Q?{T}\n")),
        10,
    ),
    Case(
        "Question zip: 511 MB, 20,000 files",
        questions,
        _READ,
        packed({"quiz.xml": _QTI, "video": blanks(511)}, 19_998),
    ),
    Case("Imported text: 4,000 tags", questions, _READ, one_text("<div>" * 3999)),
    Case("Activity file: 512 MB", activity, "clicks", log(LARGEST_FILE), 120, 4096),
    Case(
        "Activity workbook: 20,000 rows",
        activity,
        "20,000",
        workbook(lambda: [HEADER, *[view()] * 20_000]),
        10,
    ),
    Case("Workbook: a cell in Z1048576", activity, "clicks", workbook(small_log, "Z1048576")),
    Case("Scores: 40,000 rows", scores, _SAVED, score_rows(40_000)),
]

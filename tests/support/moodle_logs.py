"""Small Logs files in the form that Moodle writes. The people in them are fictional."""

import csv
from datetime import UTC, datetime

from courselight.adapters.activity_files import ReadingOptions, read_activity_file

HEADER = [
    "Time",
    "User full name",
    "Affected user",
    "Event context",
    "Component",
    "Event name",
    "Description",
    "Origin",
    "IP address",
]
AUTUMN = {
    "starts_at": datetime(2026, 9, 7, tzinfo=UTC),
    "ends_at": datetime(2026, 12, 18, tzinfo=UTC),
    "timezone": "Europe/Madrid",
}


def view(time="14/10/26, 09:30:05", user=5, name="Ada Quill", item=2, description=None):
    if description is None:
        description = (
            f"The user with id '{user}' viewed the 'page' activity with course module id '{item}'."
        )
    context, event = f"Page: Topic {item}", "Course module viewed"
    return [time, name, "-", context, "Page", event, description, "web", "192.0.2.1"]


def write_log(path, rows, header=HEADER, **dialect):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, **dialect).writerows([header, *rows])
    return path


def read(path, **options):
    return read_activity_file(path, path.name, ReadingOptions(**AUTUMN | options))

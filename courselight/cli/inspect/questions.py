"""`courselight inspect questions`."""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from courselight.adapters.questions.question_file import QuestionFile

_PROGRESS_EVERY = 5000  # questions


@click.command("questions")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(file: Path, as_json: bool) -> None:
    """Say which questions an import of FILE would bring, and which it would skip and why.

    FILE is Moodle XML, GIFT, Aiken, QTI 1.2 (a Canvas quiz or course export), or the
    spreadsheet template as CSV or xlsx.
    """
    from courselight.adapters.questions.reading import read_question_file

    summary = _summary(read_question_file(file, str(file), _show_progress))
    click.echo(json.dumps(summary, indent=2) if as_json else _in_words(summary))


def _show_progress(done: int, total: int) -> None:
    if done and done % _PROGRESS_EVERY == 0:
        click.echo(f"Read {done:,} of {total:,} questions", err=True)


def _summary(file: "QuestionFile") -> dict[str, Any]:
    return {
        "format": file.format,
        "imported": Counter(question.content.type for question in file.questions),
        "skipped": [asdict(question) for question in file.skipped],
        "topics": Counter(question.topic for question in file.questions),
        "notes": dict(file.notes),
    }


def _in_words(summary: dict[str, Any]) -> str:
    imported, skipped = summary["imported"], summary["skipped"]
    lines = [f"{summary['format']}: {imported.total():,} to import, {len(skipped):,} to skip"]
    lines += [f"  {kind}: {count:,}" for kind, count in imported.items()]
    lines += ["Skipped {name} ({place}): {reason}".format(**question) for question in skipped]
    lines += [f"Note on {len(names):,}: {note}" for note, names in summary["notes"].items()]
    return "\n".join(lines)

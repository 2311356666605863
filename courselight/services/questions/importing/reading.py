"""Reading an uploaded question file: once for its preview, and again to store it."""

from collections import Counter
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from courselight.adapters.questions.question_file import QuestionFile
from courselight.adapters.questions.reading import read_question_file
from courselight.i18n import _
from courselight.practice.markdown import to_line
from courselight.practice.questions.content import images_of
from courselight.services.jobs.attempts import report_progress
from courselight.services.questions.importing.plan import Effect, Step, plan_import
from courselight.services.questions.saving import Entry, save_questions
from courselight.services.site import Site
from courselight.services.uploads.reading import Asking, read_upload
from courselight.store.tables.uploads import Upload

_AT_ONCE = 250  # questions to a transaction, so that students' answers wait for none for long
_MOST_LISTED = 200  # of the changes and notes. Skipped questions are all listed.
_EXCERPT_LENGTH = 200
_READING_SHARE = 0.4


def read_question_upload(site: Site, course_id: int, upload_id: int) -> None:
    read_upload(site, upload_id, partial(_read, site, course_id))


def _read(site: Site, course_id: int, upload: Upload, path: Path) -> dict[str, Any] | Asking:
    options = upload.options
    share = _READING_SHARE if options.get("confirmed") else 0.9

    def show_progress(done: int, total: int) -> None:
        step = _("Reading question %(done)d of %(total)d") % {"done": done + 1, "total": total}
        report_progress(share * done / total, step)

    file = read_question_file(path, upload.name, show_progress)
    steps = plan_import(site, course_id, file)
    if not options.get("confirmed"):
        return Asking(_report(file, steps))
    if options.get("undo"):
        steps = [
            replace(step, effect=Effect.UPDATES) if step.effect is Effect.UNDOES else step
            for step in steps
        ]
    entries = [
        _as_draft(step.entry)
        if options.get("drafts") and step.effect is Effect.ADDS
        else step.entry
        for step in steps
        if step.effect in (Effect.ADDS, Effect.UPDATES)
    ]
    _store(site, course_id, entries, file)
    return _report(file, steps)


def _as_draft(entry: Entry) -> Entry:
    return replace(entry, details=entry.details.model_copy(update={"draft": True}))


def _store(site: Site, course_id: int, entries: list[Entry], file: QuestionFile) -> None:
    """An attempt that is cut short is finished by the next, which finds these in the bank."""
    unstored = dict(file.pictures)
    for start in range(0, len(entries), _AT_ONCE):
        step = _("Saving question %(done)d of %(total)d") % {
            "done": start + 1,
            "total": len(entries),
        }
        report_progress(_READING_SHARE + (1 - _READING_SHARE) * start / len(entries), step)
        portion = entries[start : start + _AT_ONCE]
        names = {name for entry in portion if unstored for name in images_of(entry.content)}
        pictures = [unstored.pop(name) for name in names if name in unstored]
        save_questions(site, course_id, portion, pictures)


def _report(file: QuestionFile, steps: list[Step]) -> dict[str, Any]:
    added = [step.entry for step in steps if step.effect is Effect.ADDS]
    counts = Counter(step.effect for step in steps)
    return {
        "format": file.format,
        "counts": {effect.value: counts[effect] for effect in Effect},
        "types": Counter(entry.content.type for entry in added).most_common(),
        "topics": list(Counter(entry.topic for entry in added).items()),
        "updates": _changes(steps, Effect.UPDATES),
        "undoes": _changes(steps, Effect.UNDOES),
        "skipped": [asdict(question) for question in file.skipped],
        "notes": [
            {"text": note, "count": len(names), "names": names[:_MOST_LISTED]}
            for note, names in file.notes.items()
        ],
    }


def _changes(steps: list[Step], effect: Effect) -> list[dict[str, str]]:
    listed = [step for step in steps if step.effect is effect][:_MOST_LISTED]
    return [
        {"before": step.before, "after": to_line(step.entry.content.stem)[:_EXCERPT_LENGTH]}
        for step in listed
    ]

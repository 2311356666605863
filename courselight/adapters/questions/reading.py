"""Every question of a file, either read or named with the reason why not."""

import re
from collections.abc import Callable
from html import unescape
from itertools import islice
from pathlib import Path, PurePath

from pydantic import ValidationError

from courselight.adapters.questions.files import list_questions
from courselight.adapters.questions.limits import MOST_QUESTIONS, refuse_over
from courselight.adapters.questions.listed import Listed
from courselight.adapters.questions.question_file import FileQuestion, QuestionFile, Skipped
from courselight.adapters.questions.wording import Extras
from courselight.errors import InputError
from courselight.i18n import N_, _
from courselight.practice.questions.base import MOST_PARTS
from courselight.practice.questions.content import Content, lacks_description
from courselight.practice.questions.details import Details
from courselight.practice.questions.pictures import Picture

_LONGEST_NAME = _LONGEST_TOPIC = 255
_LONGEST_EXCERPT = 80
_TAG = re.compile(r"</?[a-zA-Z][^<>]*(?:>|$)")
_ENDINGS = re.compile(r"(?:\.(?:aiken|csv|gift|imscc|ods|qti|tsv|txt|xlsx?|xml|zip)){1,3}$", re.I)
_UNDESCRIBED = N_("An image has no description for students who cannot see it. Add one afterwards.")


def read_question_file(
    path: Path, file: str, progress: Callable[[int, int], None] = lambda done, total: None
) -> QuestionFile:
    """Raises an `InputError` only for a fault of the whole file."""
    with list_questions(path, file) as (format, questions):
        listing = list(islice(questions, MOST_QUESTIONS + 1))
        refuse_over(MOST_QUESTIONS, len(listing), file, _("holds more than %s questions"))
        if not listing:
            raise InputError(_("%s holds no questions.") % file)
        result, decoded = QuestionFile(format), dict[bytes, Picture]()
        universal: dict[str, FileQuestion] = {}
        usual_topic = _topic_named_by(file)
        for done, listed in enumerate(listing):
            progress(done, len(listing))
            extras = Extras(decoded)
            try:
                question = _read(listed, extras, usual_topic)
                _refuse_copy(question, universal)
            except InputError as error:
                name, excerpt = _name(listed), _excerpt(listed)
                shown = "" if excerpt == name else excerpt
                result.skipped.append(Skipped(name, str(error), listed.place, shown))
            else:
                result.questions.append(question)
                if lacks_description(question.content):
                    extras.notes.add(_(_UNDESCRIBED))
                for note in sorted(extras.notes):
                    result.notes[note].append(_name(listed))
    result.pictures = {picture.name: picture for picture in decoded.values()}
    return result


def _topic_named_by(file: str) -> str:
    """Only the endings go, so that "Week 1.1.gift" and "Week 1.2.gift" are two topics."""
    return _tidy(_ENDINGS.sub("", PurePath(file).name)) or _("Imported questions")


def _read(listed: Listed, extras: Extras, usual_topic: str) -> FileQuestion:
    try:
        content = listed.read(extras)
    except ValidationError as error:
        raise InputError(_reason(error)) from None
    details = Details.model_validate({"name": _tidy(listed.name)[:_LONGEST_NAME], **listed.flags})
    topic = (_tidy(listed.topic) or usual_topic)[-_LONGEST_TOPIC:].strip()
    return FileQuestion(content, details, topic, listed.id, listed.id_is_universal, listed.key)


def _refuse_copy(question: FileQuestion, universal: dict[str, FileQuestion]) -> None:
    """A Canvas course export has a question once in its bank, and once in each quiz."""
    if question.id_is_universal:
        first = universal.setdefault(question.id, question)
        if first is not question and _unshuffled(first) == _unshuffled(question):
            raise InputError(_("It is a copy of one that is imported into “%s”.") % first.topic)


def _unshuffled(question: FileQuestion) -> Content:
    return question.content.model_copy(update={"shuffle": False})


def _reason(error: ValidationError) -> str:
    fault = error.errors()[0]
    match fault["type"], fault["loc"][:1]:
        case "value_error", _:
            return str(fault["ctx"]["error"])
        case "string_too_short", ("prompt",):
            return _("It has no question text.")
        case "string_too_short", _:
            return _("One of its answers is empty.")
        case "string_too_long", _:
            return _("One of its texts has more than %d characters.") % int(
                fault["ctx"]["max_length"]
            )
        case "too_short", _:
            return _("It has too few answers or parts.")
        case "too_long", _:
            return _("It has more than %d options or parts.") % MOST_PARTS
        case _, ("fraction",):
            return _("An answer is worth more than 100%, or less than -100%.")
    return _("Its “%s” is out of range.") % " ".join(map(str, fault["loc"]))


def _name(listed: Listed) -> str:
    return _tidy(listed.name)[:_LONGEST_NAME] or _excerpt(listed) or listed.place


def _excerpt(listed: Listed) -> str:
    words = _tidy(unescape(_TAG.sub(" ", listed.text[:2000])))
    return words if len(words) <= _LONGEST_EXCERPT else words[: _LONGEST_EXCERPT - 1] + "…"


def _tidy(text: str) -> str:
    return " ".join(text.replace("\0", "").split())

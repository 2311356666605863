"""What a page needs to know of activity files: their limit, and the questions they can raise."""

from pydantic import BaseModel

from courselight.errors import InputError

LARGEST_FILE = 512 << 20  # bytes

# Keys of answers.
DATE_ORDER = "date_order"  # "dmy", "mdy" or "ymd"
SAME_COURSE = "same_course"  # "yes"
COLUMN = "column."  # followed by a field; the answer is a header, or empty for none


class Choice(BaseModel):
    """One field of a form. The chosen key of `options` is the answer under `key`."""

    key: str
    label: str
    options: dict[str, str]
    suggested: str | None = None
    required: bool = True


class Question(BaseModel):
    text: str
    choices: list[Choice]


class QuestionError(InputError):
    """Reading the file again with the answers to `question` gets further."""

    def __init__(self, text: str, *choices: Choice) -> None:
        super().__init__(text)
        self.question = Question(text=text, choices=list(choices))

"""What a question file may hold. docs/limits.md states the same figures."""

from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.questions.base import MOST_PARTS

LARGEST_FILE = 256 << 20  # bytes
LARGEST_TEXT = 100 << 20  # bytes of XML or text, in all
LARGEST_UNPACKED = 512 << 20  # bytes
MOST_QUESTIONS = 50_000
MOST_LINES = 2_000_000
MOST_XML_TAGS = 3_000_000  # with their attributes, each of which takes as much memory
DEEPEST_XML = 64

# In one prompt, option or feedback. Cleaning HTML takes time by the square of its nesting.
LONGEST_WORDING = 200_000  # characters
MOST_HTML_TAGS = 4000


def refuse_over(limit: int, amount: int, file: str, excess: str) -> None:
    """`excess` is such as "holds more than %s questions"."""
    if amount > limit:
        advice = _("%(file)s %(excess)s. Export fewer questions at a time.")
        raise InputError(advice % {"file": file, "excess": excess % f"{limit:,}"})


def refuse_many_parts(signs: int, to_a_part: int = 1) -> None:
    """Before any part is read, as the question would be refused only after all of them."""
    if signs > MOST_PARTS * to_a_part:
        raise InputError(_("It has more than %d options or parts.") % MOST_PARTS)


def refuse_larger(limit: int, size: int, file: str, excess: str) -> None:
    """The same for bytes, with the limit given in megabytes."""
    refuse_over(limit >> 20, -(-size >> 20), file, excess)

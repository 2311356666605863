import json

from hypothesis import example, given
from hypothesis import strategies as st

from courselight.text import cleaned, cleaned_json

PIECES = st.sampled_from(["\0", "\u202d", "\u202e", "\u200f", "\\", "u0000", "u202e", "é", '"'])


def test_right_to_left_writing_keeps_its_marks_and_isolates():
    assert cleaned("\u2067דבר\u200f\u2069\0\u202e 38%") == "\u2067דבר\u200f\u2069 38%"


@given(st.lists(PIECES).map("".join), st.booleans())
@example("\\u0000\\\0", True)
def test_json_is_cleaned_as_its_strings_would_be(text, in_ascii):
    body = json.dumps([text], ensure_ascii=in_ascii).encode()
    assert json.loads(cleaned_json(body)) == [cleaned(text)]

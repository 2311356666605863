from courselight.practice.authoring.changes import expand_gaps
from courselight.practice.authoring.preview import preview_of
from courselight.practice.authoring.sheet import Sheet


def test_gaps_past_the_limit_are_refused_and_stay_as_typed():
    sheet = Sheet(prompt="[[=a]] " * 300)
    expand_gaps(sheet)
    expand_gaps(sheet)
    assert (len(sheet.rows("gaps")), sheet["prompt"].count("[[=a]]")) == (101, 199)
    assert preview_of("gaps", sheet).notes == ["Gaps: Give at most 100."]

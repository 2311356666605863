"""Moodle XML, with the defaults that Moodle's own import gives to what is left out."""

from collections.abc import Callable, Iterator
from functools import partial

from courselight.adapters.questions import listed
from courselight.adapters.questions.limits import refuse_many_parts
from courselight.adapters.questions.listed import Listed
from courselight.adapters.questions.moodle import rules, tags, xml_dragging
from courselight.adapters.questions.moodle.cloze import read_cloze
from courselight.adapters.questions.moodle.xml_fields import Source, fraction_of, written_in
from courselight.adapters.questions.numbers import number
from courselight.adapters.questions.safe_xml import Element, text_in
from courselight.adapters.questions.wording import AUTO, Extras, Wording
from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.questions.choices import MultipleChoice, Option, SingleChoice, TrueFalse
from courselight.practice.questions.content import Content
from courselight.practice.questions.gaps import Gaps
from courselight.practice.questions.matching import Distractor, Matching, Pair
from courselight.practice.questions.numeric import Numeric, Unit
from courselight.practice.questions.sequencing import Sequencing
from courselight.practice.questions.short_answer import Accepted, ShortAnswer

_VERDICTS = ("correctfeedback", "partiallycorrectfeedback", "incorrectfeedback")
_LONGEST_STOCK_VERDICT = 50  # "<p>Your answer is partially correct.</p>", in any language
_UNUSABLE = {
    "essay": listed.ESSAY,
    "description": listed.NO_QUESTION,
    **dict.fromkeys(("calculated", "calculatedsimple", "calculatedmulti"), listed.CALCULATED),
}


def list_moodle_xml(root: Element) -> Iterator[Listed]:
    topic = ""
    for element in root.iter("question"):
        if element.get("type") == "category":
            topic = rules.topic_of(text_in(element, "category/text"))
            continue
        id_number = text_in(element, "idnumber")
        own_tags = {written_in(tag) for tag in element.iterfind("tags/tag")}
        hidden = {"draft": True} if text_in(element, "hidden", "0") != "0" else {}
        yield Listed(
            partial(_read, element, own_tags),
            listed.line(element.sourceline),
            name=written_in(element.find("name")),
            text=written_in(element.find("questiontext")),
            topic=topic,
            id=id_number,
            key=tags.key_in(id_number),
            flags=tags.flags_in(own_tags) | hidden,
        )


def _read(element: Element, own_tags: set[str], extras: Extras) -> Content:
    kind = element.get("type", "")
    if kind in _UNUSABLE:
        raise InputError(_(_UNUSABLE[kind]))
    if kind not in _READERS:
        raise listed.unknown_type(kind)
    refuse_many_parts(len(element), to_a_part=10)
    if any(map(written_in, element.iterchildren("hint"))):
        extras.notes.add(_("Hints for a second try are left out."))
    if any(
        len(written_in(one)) > _LONGEST_STOCK_VERDICT for one in element.iterchildren(*_VERDICTS)
    ):
        extras.notes.add(_(listed.VERDICT_LEFT_OUT))
    return tags.with_settings(_READERS[kind](Source.of(element, extras)), own_tags)


def _answers(source: Source) -> list[Element]:
    return [answer for answer in source.element.iterchildren("answer") if written_in(answer)]


def _choice(source: Source) -> SingleChoice | MultipleChoice:
    options = tuple(
        Option(text=source.text(one), fraction=fraction_of(one), feedback=source.feedback(one))
        for one in _answers(source)
    )
    shuffle = source.flag("shuffleanswers", default=False)
    if source.flag("single", default=True):
        return SingleChoice(**source.common, options=options, shuffle=shuffle)
    return MultipleChoice(**source.common, options=rules.adding_up(options), shuffle=shuffle)


def _true_false(source: Source) -> TrueFalse:
    answers = source.element.findall("answer")
    if [written_in(one).lower() for one in answers] == ["false", "true"]:
        answers.reverse()
    right = [fraction_of(one) == 1 for one in answers]
    if right not in ([True, False], [False, True]):
        raise InputError(_("It needs the answers true and false, one of them with full marks."))
    true, false = map(source.feedback, answers)
    return TrueFalse(**source.common, answer=right[0], true_feedback=true, false_feedback=false)


def _short_answer(source: Source) -> ShortAnswer:
    answers = tuple(
        Accepted(text=written_in(one), fraction=fraction_of(one), feedback=source.feedback(one))
        for one in _answers(source)
    )
    case_sensitive = source.flag("usecase", default=False)
    return ShortAnswer(**source.common, answers=answers, case_sensitive=case_sensitive)


def _numeric(source: Source) -> Numeric:
    element = source.element
    answers = tuple(
        rules.accepted_number(
            written_in(one), text_in(one, "tolerance"), fraction_of(one), source.feedback(one)
        )
        for one in _answers(source)
    )
    units = tuple(
        Unit(name=name, multiplier=number(text_in(unit, "multiplier", "1")))
        for unit in element.iterfind("units/unit")
        if (name := text_in(unit, "unit_name"))
    )
    graded = text_in(element, "unitgradingtype", "0") if units else "0"
    return Numeric(
        **source.common,
        answers=answers,
        units=units,
        unit_penalty=0 if graded == "0" else number(text_in(element, "unitpenalty", "0.1")),
        unit_penalty_of="question" if graded == "2" else "answer",
    )


def _matching(source: Source) -> Matching:
    partner = Wording(source.extras, AUTO)
    rows = [
        (source.text(row), partner(written_in(row.find("answer"))))
        for row in source.element.iterfind("subquestion")
    ]
    return Matching(
        **source.common,
        pairs=tuple(Pair(left=left, right=right) for left, right in rows if left),
        distractors=tuple(Distractor(text=right) for left, right in rows if right and not left),
        shuffle=source.flag("shuffleanswers", default=True),
    )


def _cloze(source: Source) -> Gaps:
    prompt, gaps = read_cloze(source.written_prompt, source.prompt_wording)
    return Gaps(prompt=prompt, gaps=gaps, explanation=source.explanation)


def _ordering(source: Source) -> Sequencing:
    element = source.element
    return rules.ordering(
        source.common,
        [source.text(one) for one in _answers(source)],
        (text_in(element, "selecttype") or text_in(element, "logical")).upper(),
        int(number(text_in(element, "selectcount") or text_in(element, "studentsee", "6"))),
        text_in(element, "gradingtype").upper(),
        source.extras,
    )


_READERS: dict[str, Callable[[Source], Content]] = {
    "multichoice": _choice,
    "truefalse": _true_false,
    "shortanswer": _short_answer,
    "numerical": _numeric,
    "matching": _matching,
    "match": _matching,
    "cloze": _cloze,
    "multianswer": _cloze,
    "ordering": _ordering,
    "gapselect": xml_dragging.words_into_text,
    "ddwtos": xml_dragging.words_into_text,
    "ddimageortext": xml_dragging.labels_onto_image,
    "ddmarker": xml_dragging.markers_onto_image,
}

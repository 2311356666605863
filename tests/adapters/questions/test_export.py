"""Export and then import: every response earns what it earned before."""

from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from courselight.adapters.questions.moodle.xml_export import is_export_of, write_moodle_xml
from courselight.adapters.questions.moodle.xml_obstacles import difference, obstacle
from courselight.adapters.questions.question_file import FileQuestion
from courselight.practice.markdown import render, to_plain
from courselight.practice.questions.choices import MultipleChoice, Option, SingleChoice, TrueFalse
from courselight.practice.questions.content import images_of
from courselight.practice.questions.details import Details
from courselight.practice.questions.figures import Circle, Polygon, Rectangle
from courselight.practice.questions.gaps import (
    ChoiceGap,
    Gaps,
    MultipleChoiceGap,
    NumberGap,
    TextGap,
)
from courselight.practice.questions.image_areas import Area, ImageAreas
from courselight.practice.questions.matching import Distractor, Matching, Pair
from courselight.practice.questions.numeric import AcceptedNumber, Numeric, Unit
from courselight.practice.questions.order_grading import Grading
from courselight.practice.questions.pictures import read_picture
from courselight.practice.questions.sequencing import Sequencing
from courselight.practice.questions.short_answer import Accepted, ShortAnswer
from tests.support.question_files import only, png

PICTURE = read_picture(png())
PIECES = [*"ab é中~=#{}%:&<>\"'/,;", "&amp;", "]]>", "{1:SA:=x}", r"\(x_{1}<2\)", " **b** ", "\\"]
words = st.lists(st.sampled_from(PIECES), max_size=4).map(lambda parts: f"w{''.join(parts)}z")
texts = words | words.map(lambda text: f"{text} ![a map]({PICTURE.reference})")
feedback = st.just("") | texts
fractions = st.sampled_from([1, 0.5, 1 / 3, 0.37, 0, -0.25])
amounts = st.integers(-5000, 5000).map(lambda number: number / 100)
pixels = st.integers(1, 100)


def distinct(strategy, least=2):
    return st.lists(strategy, min_size=least, max_size=4, unique_by=to_plain)


@st.composite
def one_of(draw):
    options = [
        Option(text=text, fraction=draw(fractions) if place else 1, feedback=draw(feedback))
        for place, text in enumerate(draw(distinct(texts)))
    ]
    return {"options": options, "shuffle": draw(st.booleans())}


@st.composite
def some_of(draw):
    offered = draw(distinct(texts))
    right = draw(st.integers(1, len(offered)))
    options = [
        Option(text=text, fraction=1 / right if place < right else -abs(draw(fractions)))
        for place, text in enumerate(offered)
    ]
    return {"options": options, "all_or_nothing": draw(st.booleans())}


@st.composite
def typed_words(draw):
    answers = [
        Accepted(text=text, fraction=draw(fractions) if place else 1, feedback=draw(feedback))
        for place, text in enumerate(draw(distinct(words, 1)))
    ]
    return {"answers": answers, "case_sensitive": draw(st.booleans()), "exact": draw(st.booleans())}


@st.composite
def typed_number(draw):
    low, high = sorted(draw(st.lists(amounts, min_size=2, max_size=2, unique=True)))
    answers = [
        AcceptedNumber(value=draw(amounts), tolerance=abs(draw(amounts))),
        AcceptedNumber(low=low, high=high, low_excluded=draw(st.booleans()), fraction=0.5),
        AcceptedNumber(fraction=draw(fractions), feedback=draw(feedback)),
    ]
    return {"answers": answers, "decimal_comma": draw(st.booleans())}


def built(model, fields, **more):
    return st.builds(lambda given, **rest: model(**given, **rest), fields, **more)


@st.composite
def gapped(draw):
    weight = st.sampled_from([1, 2, 0.5, 1 / 3])
    kinds = {TextGap: typed_words, NumberGap: typed_number, ChoiceGap: one_of}
    kinds[MultipleChoiceGap] = some_of
    gap = st.one_of(built(model, fields(), weight=weight) for model, fields in kinds.items())
    gaps = draw(st.lists(gap, min_size=1, max_size=3))
    prompt = " ".join(f"{draw(texts)} [[{place}]]" for place in range(1, len(gaps) + 1))
    return Gaps(prompt=prompt, gaps=gaps)


@st.composite
def paired(draw):
    on_image, groups = draw(st.booleans()), st.integers(1, draw(st.integers(1, 2)))
    spare, *partners = draw(distinct(texts))
    pairs = [
        Pair(left=f"Left {place}", right=text, group=draw(groups), at=(9, 9) if on_image else None)
        for place, text in enumerate(partners)
    ]
    figure = PICTURE.figure() if on_image else None
    distractors = [Distractor(text=spare, group=pairs[0].group)]
    return Matching(prompt="?", pairs=pairs, distractors=distractors, figure=figure)


shapes = st.one_of(
    st.builds(Circle, x=pixels, y=pixels, radius=pixels),
    st.builds(Rectangle, x=pixels, y=pixels, width=pixels, height=pixels),
    st.builds(Polygon, points=st.lists(st.tuples(pixels, pixels), min_size=3, max_size=5)),
)
labels = st.sampled_from(["a", "b<", "c"])
common = {"prompt": texts, "explanation": feedback}
questions = st.one_of(
    built(SingleChoice, one_of(), **common),
    built(MultipleChoice, some_of(), **common),
    built(ShortAnswer, typed_words(), **common),
    built(TrueFalse, st.just({}), answer=st.booleans(), true_feedback=feedback, **common),
    built(
        Numeric,
        typed_number(),
        units=st.sampled_from([[], [Unit(name="m"), Unit(name="cm", multiplier=100)]]),
        unit_penalty=st.sampled_from([0, 0.2]),
        unit_penalty_of=st.sampled_from(["answer", "question"]),
        **common,
    ),
    built(Sequencing, st.just({}), items=distinct(texts), grading=st.from_type(Grading), **common),
    built(
        ImageAreas,
        st.just({"figure": PICTURE.figure()}),
        areas=st.lists(st.builds(Area, label=labels, shapes=st.tuples(shapes)), min_size=1),
        distractors=st.lists(labels, max_size=2),
        **common,
    ),
    gapped(),
    paired(),
)


def respond(part, random):
    if hasattr(part, "gaps"):
        return {"gaps": [respond(gap, random) for gap in part.gaps]}
    if hasattr(part, "options"):
        places = range(len(part.options))
        some = random.sample(places, random.randint(1, len(places)))
        return {"option": some[0], "options": some}
    if hasattr(part, "case_sensitive"):
        text = random.choice(part.answers).text
        return {"text": random.choice([text, text.upper(), text.replace(",", " , "), "no"])}
    if hasattr(part, "units"):
        exact, span, _any = part.answers
        edge = random.choice([exact.value + exact.tolerance, span.low, span.high])
        text = f"{edge + random.choice([0, 0.01, -0.01]):.2f}{random.choice(['', ' m', ' cm'])}"
        return {"text": text.replace(".", random.choice(".,"))}
    if hasattr(part, "items"):
        return {"order": random.sample(range(len(part.items)), len(part.items))}
    if hasattr(part, "areas"):
        return {"points": [[random.uniform(0, 99), random.uniform(0, 99)] for _ in part.labels]}
    return {"answer": random.random() < 0.5}


def marks_of_pairs(content, right):
    """Moodle's matching has one list of bare words, so some come back as drop-downs."""
    if content.type == "gaps":
        best = [[one.fraction for one in gap.options].index(1) for gap in content.gaps]
        given = [{"option": one} if hit else {} for one, hit in zip(best, right, strict=True)]
        return content.mark({"gaps": given})
    partners = [one.right if hit else None for one, hit in zip(content.pairs, right, strict=True)]
    return content.mark({"partners": partners})


def exported(content, details=None, topic="Cells"):
    question = FileQuestion(content, details or Details(), topic, key="k1")
    return b"".join(write_moodle_xml([question], {PICTURE.name: PICTURE}.get))


@settings(
    max_examples=150,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(questions)
def test_a_question_comes_back_with_the_same_marks_words_and_images(read, before):
    file, random = read(exported(before)), Random(0)
    after = only(file)
    assert images_of(after) == images_of(before) == file.pictures.keys()
    assert to_plain(after.explanation) == to_plain(before.explanation)
    assert is_export_of(after, before, file.pictures.get)
    if after.type == before.type:
        assert to_plain(after.prompt) == to_plain(before.prompt)
    for _response in range(20):
        if before.type == "matching":
            right = [random.random() < 0.5 for _pair in before.pairs]
            assert marks_of_pairs(after, right) == pytest.approx(marks_of_pairs(before, right))
        else:
            response = respond(before, random)
            assert after.mark(response) == pytest.approx(before.mark(response), abs=1e-5)


def test_topic_name_key_and_secrecy_come_back(read):
    details = Details(name="A <name>", draft=True, exam_only=True)
    content = TrueFalse(prompt="Is **$x^2$** even?", answer=True)
    (back,) = read(exported(content, details, "Cells / In/out")).questions
    assert (back.details, back.topic, back.key) == (details, "Cells / In/out", "k1")
    assert "<strong><math" in render(back.content.prompt)
    assert is_export_of(back.content, content, {}.get)
    assert not is_export_of(back.content, content.model_copy(update={"answer": False}), {}.get)


def test_a_sequence_has_the_setting_without_which_moodles_import_stops():
    assert b"<shownumcorrect>1<" in exported(Sequencing(prompt="?", items=["a", "b"]))


def test_what_moodle_lacks_is_named():
    options = [Option(text="a", fraction=1), Option(text="b", fraction=0.37)]
    assert "Nearest grade" in difference(SingleChoice(prompt="?", options=options))
    assert "nothing" in difference(MultipleChoice(prompt="?", options=options, all_or_nothing=True))
    gap = NumberGap(answers=[AcceptedNumber(value=1)], units=[Unit(name="m")])
    content = Gaps(prompt="Far -- [[1]]", gaps=[gap])
    assert obstacle(content).encode() in exported(content)
    assert b"cloze" not in exported(content)


def test_a_figure_without_places_keeps_its_description(read):
    pairs = [Pair(left="1", right="Nucleus"), Pair(left="2", right="Wall")]
    labelled = Matching(prompt="?", pairs=pairs, figure=PICTURE.figure('A "cell" & its wall'))
    assert 'A "cell" & its wall' in to_plain(only(read(exported(labelled))).prompt)

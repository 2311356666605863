"""Items in which options are chosen, ordered or pointed at."""

from courselight.adapters.questions.numbers import number
from courselight.adapters.questions.qti.item import Item, html_of, strange_rules, value_of
from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.questions.choices import MultipleChoice, Option, SingleChoice, TrueFalse
from courselight.practice.questions.figures import Polygon, Rectangle, Shape
from courselight.practice.questions.image_areas import Area, ImageAreas
from courselight.practice.questions.order_grading import Grading
from courselight.practice.questions.sequencing import Sequencing


def no_right_answer() -> InputError:
    return InputError(_("No answer is marked as right, as in a survey."))


def single_choice(item: Item) -> SingleChoice | TrueFalse:
    response = item.responses[0]
    labels = item.labels(response)
    outcomes = {ident: item.outcome({ident}) for ident in labels}
    best = max((outcome.points for outcome in outcomes.values()), default=0)
    if best <= 0:
        raise no_right_answer()
    options = tuple(
        Option(
            text=labels[ident],
            fraction=max(outcome.points / best, -1),
            feedback=item.feedback(outcome.feedback),
        )
        for ident, outcome in outcomes.items()
        if labels[ident] or outcome.points > 0
    )
    by_text = {option.text.lower(): option for option in options}
    right_and_wrong = sorted(option.fraction for option in options) == [0, 1]
    if right_and_wrong and by_text.keys() == {"true", "false"}:
        return TrueFalse(
            **item.common,
            answer=by_text["true"].fraction == 1,
            true_feedback=by_text["true"].feedback,
            false_feedback=by_text["false"].feedback,
        )
    return SingleChoice(**item.common, options=options, shuffle=item.shuffles(response))


def multiple_choice(item: Item) -> MultipleChoice:
    response = item.responses[0]
    labels = item.labels(response)
    earning = [rule for rule in item.rules if rule.earns]
    right = {ident for rule in earning for ident in rule.wanted()}
    if not right or not right <= labels.keys():
        raise no_right_answer()
    fractions = {ident: (1 if ident in right else -1) / len(right) for ident in labels}
    if item.type == "multiple_answers_question":
        # Canvas writes a rule for all or nothing, but gives and takes a share for each option.
        all_or_nothing = item.metadata.get("scoring_algorithm") == "AllOrNothing"
    elif len(earning) == 1 and not earning[0].adds:
        all_or_nothing = True
        others = (right ^ {ident} for ident in labels)
        if any(item.outcome(chosen).points > 0 for chosen in others):
            raise strange_rules()
    else:
        all_or_nothing, fractions = False, _added_up(item, list(labels))
    options = tuple(
        Option(
            text=text,
            fraction=fractions[ident],
            feedback=item.own_feedback(response.get("ident", ""), ident),
        )
        for ident, text in labels.items()
        if text or ident in right
    )
    return MultipleChoice(
        **item.common,
        options=options,
        shuffle=item.shuffles(response),
        all_or_nothing=all_or_nothing,
    )


def _added_up(item: Item, idents: list[str]) -> dict[str, float]:
    for rule in item.rules:
        if rule.points and not (rule.adds and [test.tag for test in rule.test] == ["varequal"]):
            raise strange_rules()
    points = {ident: item.outcome({ident}).points for ident in idents}
    total = sum(value for value in points.values() if value > 0)
    if not total:
        raise no_right_answer()
    # Respondus writes percentages here, whatever it declares as the most.
    declared = item.element.find("resprocessing/outcomes/decvar[@maxvalue]")
    if declared is not None and round(total) != 100:
        total = min(total, number(declared.get("maxvalue", ""))) or total
    return {ident: value / total for ident, value in points.items()}


def ordering(item: Item) -> Sequencing:
    labels = item.labels(item.responses[0])
    orders = [rule.wanted() for rule in item.rules if rule.earns]
    if len(orders) != 1 or sorted(orders[0]) != sorted(labels):
        raise strange_rules()
    ends = "".join(
        f"<p>{(_('First: %s') if end.get('position') == 'top' else _('Last: %s')) % text}</p>"
        for end in item.element.iterfind(".//render_extension/material")
        if (text := html_of(end))
    )
    return Sequencing(
        prompt=item.wording(item.prompt_html + ends),
        explanation=item.explanation,
        items=tuple(labels[ident] for ident in orders[0]),
        grading=Grading.ALL_OR_NOTHING,
    )


def hot_spot(item: Item) -> ImageAreas:
    """New Quizzes gives the corners as shares of the image's width and height."""
    image = item.responses[0].find(".//matimage")
    spots = list(item.responses[0].iter("response_label"))
    if image is None or len(spots) != 1 or item.type != "hot_spot_question":
        raise strange_rules()
    figure = item.wording.picture(image.get("uri", "")).figure()
    shares = [number(share) for share in value_of(spots[0]).split(",")]
    xs = [share * figure.width for share in shares[::2]]
    ys = [share * figure.height for share in shares[1::2]]
    shape: Shape
    if spots[0].get("rarea") == "rectangle" and len(shares) == 4:
        shape = Rectangle(x=min(xs), y=min(ys), width=abs(xs[1] - xs[0]), height=abs(ys[1] - ys[0]))
    elif spots[0].get("rarea") == "bounded" and len(xs) == len(ys):
        shape = Polygon(points=tuple(zip(xs, ys, strict=True)))
    else:
        raise InputError(_("Its hot spot is neither a rectangle nor a polygon."))
    return ImageAreas(**item.common, figure=figure, areas=(Area(shapes=(shape,)),))

"""An attempt, from its first question to its result."""

from datetime import datetime

from flask import get_template_attribute, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from courselight.errors import InputError
from courselight.services.access import Viewer
from courselight.services.quizzes import papers, turns
from courselight.services.quizzes.outcomes import open_attempt, own_outcome
from courselight.services.site import Site
from courselight.web.course.quizzes.area import blueprint, for_takers, to_attempt
from courselight.web.course.quizzes.refilling import refilled
from courselight.web.forms import by_script

blueprint.add_app_template_filter(refilled)

_NOT_ANSWERS = {"csrf_token", "stamp", "go"}
_LATEST_STAMP = 2**52  # scripts count exactly up to twice this


@blueprint.get("/attempts/<int:attempt_id>")
@for_takers
def attempt(site: Site, viewer: Viewer, attempt_id: int) -> ResponseReturnValue:
    found, quiz = open_attempt(site, viewer, attempt_id)
    clock = _clock(site, found.deadline)
    if by_script():
        return {"closed": found.closed_at is not None, **clock}
    if found.closed_at:
        outcome = own_outcome(site, viewer, found, quiz)
        return render_template("quizzes/outcome.html", attempt=found, quiz=quiz, outcome=outcome)
    if found.mode.marks_at_once:
        return _turn_page(turns.show_turn(site, viewer, attempt_id))
    questions = papers.paper_questions(site, found)
    end = found.length + 1  # the page for handing in
    at = request.args.get("at", 0, int)
    if not 1 <= at <= end:
        # Where they last worked, as after a relaunch.
        at = max(questions, key=lambda question: question.stamp).position
    return render_template(
        "quizzes/paper.html", attempt=found, quiz=quiz, questions=questions, at=at, clock=clock
    )


@blueprint.post("/attempts/<int:attempt_id>/<int:position>/save")
@for_takers
def save(site: Site, viewer: Viewer, attempt_id: int, position: int) -> ResponseReturnValue:
    fields = {name: sent for name, sent in request.form.lists() if name not in _NOT_ANSWERS}
    stamp = request.form.get("stamp", 0, int)
    try:
        saved = papers.save_answer(
            site, viewer, attempt_id, position, fields, stamp if 0 < stamp < _LATEST_STAMP else None
        )
    except papers.ClosedError:
        if by_script():
            raise
        return to_attempt(attempt_id)
    if by_script():
        return vars(saved) | _clock(site, saved.deadline)
    return to_attempt(attempt_id, request.form.get("go", position, int))


@blueprint.post("/attempts/<int:attempt_id>/hand-in")
@for_takers
def hand_in(site: Site, viewer: Viewer, attempt_id: int) -> ResponseReturnValue:
    papers.hand_in(site, viewer, attempt_id)
    return {} if by_script() else to_attempt(attempt_id)


@blueprint.get("/attempts/<int:attempt_id>/<int:position>")
@for_takers
def feedback(site: Site, viewer: Viewer, attempt_id: int, position: int) -> ResponseReturnValue:
    turn = turns.show_turn(site, viewer, attempt_id, position)
    return _turn_page(turn) if turn.marked else to_attempt(attempt_id)


@blueprint.post("/attempts/<int:attempt_id>/<int:position>")
@for_takers
def check(site: Site, viewer: Viewer, attempt_id: int, position: int) -> ResponseReturnValue:
    """Replies as a practice session does, so that the same script serves both."""
    try:
        fields = request.form.to_dict(flat=False)
        turn = turns.check_answer(site, viewer, attempt_id, position, fields)
    except InputError as error:
        if by_script():
            raise
        return _turn_page(turns.show_turn(site, viewer, attempt_id), str(error)), 400
    if by_script():
        return {"html": get_template_attribute("quizzes/_turn.html", "reply")(turn)}
    return redirect(url_for(".feedback", attempt_id=attempt_id, position=position), 303)


def _turn_page(turn: turns.Turn, error: str = "") -> str:
    return render_template("quizzes/turn.html", turn=turn, error=error)


def _clock(site: Site, deadline: datetime | None) -> dict[str, int | None]:
    """The page counts down by the server's time, as a device's clock may be wrong."""
    ends = papers.milliseconds(deadline) if deadline else None
    return {"now": papers.milliseconds(site.now()), "deadline": ends}

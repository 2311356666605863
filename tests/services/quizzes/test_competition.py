import pytest

from courselight.errors import InputError
from courselight.services.competition.standings import standings
from courselight.services.competition.taking_part import join, leave, start_round
from courselight.services.questions.saving import Entry, save_questions
from tests.support.questions import make_question
from tests.support.quizzes import RIGHT, WRONG


def test_there_is_no_competition_unless_it_is_allowed_and_no_round_without_joining(site, room):
    student = room.person()
    assert standings(site, student) is None
    with pytest.raises(InputError, match="no competition"):
        join(site, student)
    room.choose(competition=True)
    with pytest.raises(InputError, match="Join"):
        start_round(site, student)


def test_standings_need_five_students_who_joined(site, room):
    room.stock(2), room.choose(competition=True)
    *students, fifth, onlooker = [room.person() for _ in range(6)]
    for player in (*students, room.teacher, room.person(test_user=True)):
        join(site, player)
        second = WRONG if player in students[1:] else RIGHT
        room.drill(player, start_round(site, player), RIGHT, second)
    assert standings(site, onlooker).places == standings(site, room.teacher).places == []

    join(site, fifth), join(site, fifth)
    own = standings(site, fifth)
    ranked = [(place.rank, place.points) for place in own.places]
    assert ranked == [(1, 20), (2, 10), (2, 10), (2, 10), (5, 0)]
    assert [place.nickname for place in own.places if place.own] == [own.nickname]
    leave(site, students[0])
    assert standings(site, fifth).places == []


def test_a_question_gives_points_once_whatever_is_tried(site, room):
    room.stock(2), room.stock(2, "Sealed", exam_only=True), room.choose(competition=True)
    student = room.person()
    join(site, student)
    attempt_id = room.drill(student, start_round(site, student), WRONG)
    assert start_round(site, student) == attempt_id
    room.drill(student, attempt_id, RIGHT, RIGHT), room.drill(student, attempt_id, RIGHT, RIGHT)
    leave(site, student), join(site, student)
    save_questions(site, room.course.id, [Entry("Cells", make_question("New"), key="Cells 1")])
    with pytest.raises(InputError, match="no questions"):
        start_round(site, student)
    assert standings(site, student).points == 10

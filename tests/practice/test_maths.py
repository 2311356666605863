from courselight.practice.maths import to_mathml


def test_brackets_may_be_left_open():
    assert to_mathml("(x" * 100, display=False).count(">(</mo>") == 100

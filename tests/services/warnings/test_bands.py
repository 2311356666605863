import polars as pl

from courselight.services.warnings.bands import with_bands


def bands(risks, **columns):
    defaults = {"risk": risks, "enough_data": True, "reasons": '[{"code": "inactive"}]'}
    return with_bands(pl.DataFrame(defaults | columns))["band"].to_list()


def test_a_fifth_of_a_struggling_class_is_listed():
    risks = [0.99 - place / 100 for place in range(20)]
    assert bands(risks) == ["high"] * 2 + ["medium"] * 2 + ["low"] * 16


def test_a_class_that_is_doing_well_has_no_list():
    assert set(bands([0.3 - place / 100 for place in range(20)])) == {"low"}


def test_students_with_the_same_risk_share_a_band():
    assert bands([0.9] * 3 + [0.1] * 7) == ["high"] * 3 + ["low"] * 7


def test_nobody_is_listed_without_a_reason_or_enough_data():
    assert bands(
        [0.9, 0.8, 0.7], reasons=["[]", "[{}]", "[{}]"], enough_data=[True, False, True]
    ) == ["low", "unknown", "high"]

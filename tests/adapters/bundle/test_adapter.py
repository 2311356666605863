import shutil
from datetime import UTC, datetime

import pytest

from courselight.adapters.bundle.adapter import BundleAdapter
from courselight.errors import InputError
from courselight.records.periods import Period
from tests.adapters.contract import AdapterContract, Subject
from tests.support.bundles import write_bundle

TERM = Period(datetime(2026, 2, 2, tzinfo=UTC), datetime(2026, 6, 1, tzinfo=UTC))


class TestFullBundle(AdapterContract):
    @pytest.fixture
    def subject(self, tmp_path):
        folder = write_bundle(tmp_path / "bundle")

        def click(learner, time):
            with (folder / "events.csv").open("a") as events:
                events.write(f"BIO,{learner},{time.isoformat()},p1,page,1\n")

        return Subject(
            open=lambda: BundleAdapter(folder, "BIO"),
            window=TERM,
            students={"007", "9"},
            items={"p1", "q1"},
            assessments={"essay", "final"},
            submissions={("007", "essay"), ("8", "essay"), ("007", "final")},
            clicks={"007": 4, "8": 2, "9": 5},
            click=click,
            break_down=lambda: shutil.rmtree(folder),
        )


class TestBundleOfEnrolmentsAlone(AdapterContract):
    @pytest.fixture
    def subject(self, tmp_path):
        absent = dict.fromkeys(["items", "events", "assessments", "submissions"])
        folder = write_bundle(tmp_path / "bundle", **absent)
        return Subject(
            open=lambda: BundleAdapter(folder, "ART"),
            window=TERM,
            students={"8"},
            break_down=lambda: (folder / "enrolments.csv").write_text("course\nART\n"),
        )


def test_a_course_that_the_bundle_lacks_is_named(tmp_path):
    with pytest.raises(InputError, match='no course "GEO"'):
        BundleAdapter(write_bundle(tmp_path), "GEO")

from pathlib import Path

import pytest

from courselight.adapters.bundle.archive import unpack_bundle
from courselight.errors import InputError
from tests.support.question_files import zipped


def test_parquet_that_would_abort_the_worker_is_refused(tmp_path):
    """The sample is our own table with a few bytes changed, so that it asks for 2**61 bytes."""
    damaged = Path(__file__).with_name("damaged.parquet").read_bytes()
    (tmp_path / "upload").write_bytes(zipped({"enrolments.parquet": damaged}))
    with pytest.raises(InputError, match=r"terms\.zip holds a damaged Parquet file"):
        unpack_bundle(tmp_path / "upload", "terms.zip", tmp_path)

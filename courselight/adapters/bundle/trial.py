"""Parquet that is read on trial in a process of its own, as some damage makes Polars abort."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import polars as pl


def safe_to_read(files: list[Path], most_rows: int) -> bool:
    """Whether each gives rows or an error. One with over `most_rows` is only counted."""
    command = [sys.executable, "-P", __file__, str(most_rows), *map(str, files)]
    return not files or subprocess.run(command, capture_output=True).returncode >= 0


def _read(file: str, most_rows: int) -> None:
    with suppress(pl.exceptions.PolarsError, pl.exceptions.PanicException):
        rows = pl.scan_parquet(file, glob=False)
        if rows.select(pl.len()).collect().item() <= most_rows:
            rows.sink_batches(lambda batch: None, lazy=False)


if __name__ == "__main__":
    for name in sys.argv[2:]:
        _read(name, int(sys.argv[1]))

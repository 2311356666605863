"""What every analysis shares: its progress and its CSV."""

from pathlib import Path

import click
import polars as pl

from courselight.errors import InputError
from courselight.services.spreadsheets import FORMULA_SIGN

# Text that a spreadsheet would run. Ids such as `-17`, `+4420` or `@ana` can call nothing, and are
# left alone so that they still match their source.
_FORMULA = rf"^'*\s*([=\uff1d]|{FORMULA_SIGN}.*[^\w.@\-])"
# Where the list separator is a semicolon or a tab, a cell can also begin after one of those.
_INNER_FORMULA = rf'([;\t\r\n])([ "]*{FORMULA_SIGN})'


def report(progress: str) -> None:
    click.echo(progress, err=True)


def write_csv(rows: pl.DataFrame, file: Path) -> None:
    """Write all of `rows` or nothing. A formula gets an apostrophe in front, so it stays text."""
    text = pl.col(pl.String).str.replace_all(_INNER_FORMULA, "$1'$2")
    safe = pl.when(text.str.contains(f"(?s){_FORMULA}")).then("'" + text).otherwise(text)
    content = rows.with_columns(safe.name.keep()).write_csv(float_scientific=False).encode()
    try:
        # Renaming over a device or a pipe, such as /dev/stdout, would replace it.
        with click.open_file(file, "wb", atomic=file.is_file() or not file.exists()) as stream:
            stream.write(content)
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
    report(f"Wrote {rows.height:,} rows to {file}")

"""Which column of a Logs file is which. Headers are translated, so the cells have to tell."""

from collections.abc import Callable
from functools import partial

import polars as pl

from courselight.adapters.activity_columns import answered_columns, column_question, plain_header
from courselight.adapters.activity_names import name_key
from courselight.adapters.activity_reading import ReadingOptions
from courselight.adapters.moodle.log_rows import ACTS
from courselight.adapters.moodle.logs_file.descriptions import ACTOR
from courselight.adapters.saved.table import ROW, SavedTable
from courselight.errors import InputError
from courselight.i18n import N_, _

_LABELS = {
    "time": N_("Time"),
    "name": N_("User full name"),
    "context": N_("Event context"),
    "label": N_("Event name"),
    "description": N_("Description"),
    "origin": N_("Origin"),
}
_ENGLISH = {plain_header(label): field for field, label in _LABELS.items()}
_NEVER_READ = {"affecteduser", "component", "ipaddress"}
_ADDRESS = r"^(?:(?:\d{1,3}\.){3}\d{1,3}|[\da-f]*(?::[\da-f]*){2,7})$"
# In the order in which they are looked for, the most distinctive first.
_CELLS = {
    "description": ACTOR,
    "origin": r"^(?:web|ws|cli|restore)$",
    "time": r"^[^:]*\d\D+\d[^:]*[\sT]\d{1,2}[:.h]\d\d|^\d{5}[.,]\d+$|^\d{1,4}[-/.]\d\d?[-/.]\d+$",
    "context": r"^[^:]+(?:: |\uff1a)",
}
_SAMPLE = 1000


def is_moodle_log(table: SavedTable) -> bool:
    if "eventcontext" in map(plain_header, table.rows.columns):
        return True
    sample = _sample(table)
    return any(
        _share(cells, _CELLS[field]) > 0.5
        for cells in sample
        for field in ("description", "origin")
    )


def find_columns(table: SavedTable, options: ReadingOptions) -> dict[str, str]:
    """The header of each field that the file has."""
    sample = _sample(table)
    _refuse_unusable(table, sample)
    plain = {header: plain_header(header) for header in sample.columns}
    found = {_ENGLISH[one]: header for header, one in plain.items() if one in _ENGLISH}
    found |= answered_columns(table, options)

    def claim(field: str, score: Callable[[pl.Series], float]) -> None:
        free = [
            cells
            for cells in sample
            if cells.name not in found.values()
            and plain[cells.name] not in _NEVER_READ
            and _share(cells, _ADDRESS) < 0.5
        ]
        if field not in found and free and score(best := max(free, key=score)) > 0.2:
            found[field] = best.name

    for field, pattern in _CELLS.items():
        claim(field, partial(_share, pattern=pattern))
    claim("label", lambda cells: _mean(cells.is_in([act.name for act in ACTS])))
    if description := found.get("description"):
        actors = sample[description].str.extract(ACTOR)
        claim("name", lambda cells: _likeness(cells, actors))
        place = sample.columns.index(description)
        claim("label", lambda cells: sample.columns.index(cells.name) == place - 1)
    names = {name_key(name) for name in options.roster.values() if name}
    claim("name", lambda cells: _mean(pl.Series([name_key(c or "") in names for c in cells])))

    found = {field: header for field, header in found.items() if header}
    missing = [field for field in ("time", "name") if field not in found]
    if "time" in missing or (missing and not description):
        raise column_question(table, _LABELS, found, missing)
    return found


def _refuse_unusable(table: SavedTable, sample: pl.DataFrame) -> None:
    if pl.Series(sample.columns).str.contains(ACTOR).any():
        raise InputError(_("%s has no header row that names its columns.") % table.file)
    if "" in sample:
        # Moodle keeps only the Latin letters of JSON keys, so the columns overwrite each other.
        cause = _("%s: in this language Moodle's JSON loses columns. Download the log as CSV.")
        raise InputError(cause % table.file)


def _sample(table: SavedTable) -> pl.DataFrame:
    return table.rows.gather_every(table.rows.height // _SAMPLE + 1).drop(ROW)


def _share(cells: pl.Series, pattern: str) -> float:
    return _mean(cells.str.contains(pattern))


def _mean(flags: pl.Series) -> float:
    return int(flags.sum()) / flags.len()


def _likeness(cells: pl.Series, actors: pl.Series) -> float:
    """1 if each of the people who acted has a value of their own in `cells`, as with names."""
    pairs = pl.DataFrame({"cell": cells, "actor": actors.cast(pl.Int64, strict=False)})
    pairs = pairs.filter(pl.col("actor") > 0)
    counts = pairs.filter(pl.col("cell") != "-").group_by("cell", "actor").len()
    each_way = (counts.group_by(one).agg(pl.max("len"))["len"].sum() for one in ("cell", "actor"))
    return int(min(each_way)) / max(pairs.height, 1)

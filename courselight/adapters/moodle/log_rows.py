"""Which rows of Moodle's log count, and as what. The file, SQL and plugin routes all end here."""

import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from courselight.adapters.interface import OWN_LINK
from courselight.i18n import N_

# What every route can know, under the log table's names. `time` is in UTC.
LOG_COLUMNS = (
    "time",
    "userid",
    "realuserid",
    "origin",
    "eventname",
    "contextinstanceid",
    "anonymous",
)
UNDESCRIBED = "undescribed"  # the `eventname` of a click about which a file says no more

NOT_IN_PERSON = N_("done by a script or a restore")
NO_USER = N_("done by the system or by nobody signed in")
LOGGED_IN_AS = N_("done by someone logged in as another person")
NOT_AN_ACT = N_("not a study action, or a second record of one")
ANONYMOUS = N_("anonymous")


@dataclass(frozen=True)
class Act:
    event: str
    words: str
    name: str
    kind: str | None = None


ACTS = tuple(
    Act(**act)
    for act in tomllib.loads(Path(__file__).with_name("log_acts.toml").read_text("utf-8"))["acts"]
)
_KINDS = {act.event: act.kind for act in ACTS if act.kind}
_MODULE_VIEWED = r"^\\mod_(\w+)\\event\\course_module_viewed$"


@dataclass(frozen=True)
class Clicks:
    events: pl.DataFrame  # learner, time, item, kind, and any column beyond `LOG_COLUMNS`
    dropped: dict[str, int]


def clicks_of(log: pl.DataFrame, own_links: Collection[str] = ()) -> Clicks:
    """The acts among the rows of `log`, which has `LOG_COLUMNS`; an `id` passes through as text.

    `own_links` are the course module ids of Courselight's own activities. Rows of origin `ws`
    stay, as they come from the mobile app; what our own calls write is never a listed act.
    """
    event = pl.col("eventname")
    names = log["eventname"].unique().drop_nulls()
    kinds = dict(zip(names, names.str.extract(_MODULE_VIEWED), strict=True)) | _KINDS
    judged = log.with_columns(
        learner=pl.col("userid").cast(pl.String),
        item=pl.when(event.str.starts_with("\\mod_") | (event == UNDESCRIBED)).then(
            pl.col("contextinstanceid").cast(pl.String)
        ),
        kind=event.replace_strict(kinds, default=None, return_dtype=pl.String),
    ).with_columns(reason=_reason_to_drop(own_links))
    events = judged.filter(pl.col("reason").is_null()).select(
        "learner", "time", pl.exclude("learner", "reason", *LOG_COLUMNS)
    )
    return Clicks(
        events.cast({"id": pl.String}) if "id" in events else events,
        dict(judged["reason"].drop_nulls().value_counts().sort("reason").iter_rows()),
    )


def _reason_to_drop(own_links: Collection[str]) -> pl.Expr:
    rules = {
        NOT_IN_PERSON: pl.col("origin").is_in(["cli", "restore"]),
        NOT_AN_ACT: pl.col("kind").is_null() & pl.col("eventname").ne_missing(UNDESCRIBED),
        NO_USER: pl.col("userid").fill_null(0) <= 0,
        LOGGED_IN_AS: pl.col("realuserid").cast(pl.Int64).fill_null(0) != 0,
        # Moodle leaves these out of a teacher's Logs report, and the student was promised as much.
        ANONYMOUS: pl.col("anonymous").cast(pl.Boolean),
        OWN_LINK: pl.col("item").is_in(list(own_links)),
    }
    return pl.coalesce(
        pl.when(applies).then(pl.lit(reason, pl.Enum(list(rules))))
        for reason, applies in rules.items()
    )

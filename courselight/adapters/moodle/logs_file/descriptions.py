"""The ids and the event class that a row's description holds. It is English in every language."""

import polars as pl

from courselight.adapters.moodle.log_rows import ACTS

ACTOR = r"[Uu]ser with (?:the )?id (?:'|&#0?39;)?(-?[0-9]+)"

_SUBJECT = r"^The user (?:with (?:the )?id \S+ )?"


def described(descriptions: pl.Series) -> pl.DataFrame:
    """`userid`, `eventname`, `contextinstanceid` and `courseid` for each description.

    Only listed acts get an `eventname`.
    """
    text = pl.col("text")
    distinct = (
        descriptions.unique()
        .to_frame("description")
        .with_columns(text=pl.col("description").str.replace_all(r"&#0?39;|[\u2018\u2019]", "'"))
        .with_columns(
            wording=text.str.replace_many(list("0123456789"), ["0"]),
            userid=text.str.extract(ACTOR).cast(pl.Int64, strict=False),
            contextinstanceid=text.str.extract(r"module id '?([0-9]+)"),
            courseid=text.str.extract(r"the course with id '?([0-9]+)"),
        )
    )
    wordings = distinct.select(pl.col("wording").unique()).with_columns(eventname=_eventname())
    meanings = distinct.join(wordings, "wording", "left").drop("text", "wording")
    rows = descriptions.to_frame("description")
    return rows.join(meanings, "description", "left", maintain_order="left").drop("description")


def _eventname() -> pl.Expr:
    wording = pl.col("wording")
    module = wording.str.extract(r"viewed the '?(\w+)'? activity")
    return pl.coalesce(
        pl.when(wording.str.contains(_SUBJECT + act.words)).then(
            pl.format(act.event.replace("*", "{}"), module)
            if "*" in act.event
            else pl.lit(act.event)
        )
        for act in ACTS
    )

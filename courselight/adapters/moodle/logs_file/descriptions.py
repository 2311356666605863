"""The ids and the event class that a row's description holds. It is English in every language."""

import polars as pl

from courselight.adapters.moodle.log_rows import ACTS

ACTOR = r"[Uu]ser with (?:the )?id (?:'|&#0?39;)?(-?[0-9]+)"

_AT_ONCE = 62_500  # rows, which bounds memory
_SUBJECT = r"^The user (?:with (?:the )?id \S+ )?"


def described(descriptions: pl.Series) -> pl.DataFrame:
    """`userid`, `eventname`, `contextinstanceid` and `courseid` for each description.

    Only listed acts get an `eventname`.
    """
    slices = descriptions.to_frame("text").iter_slices(_AT_ONCE)
    return pl.concat(
        rows.join(_meanings(rows.unique()), "text", "left", maintain_order="left").drop("text")
        for rows in slices
    )


def _meanings(texts: pl.DataFrame) -> pl.DataFrame:
    plain = pl.col("plain")
    ids = texts.with_columns(
        plain=pl.col("text").str.replace_all(r"&#0?39;|[\u2018\u2019]", "'")
    ).select(
        "text",
        wording=plain.str.replace_all("[0-9]+", "0"),
        userid=plain.str.extract(ACTOR).cast(pl.Int64, strict=False),
        contextinstanceid=plain.str.extract(r"module id '?([0-9]+)"),
        courseid=plain.str.extract(r"the course with id '?([0-9]+)").cast(pl.Int64, strict=False),
    )
    wordings = ids.select(pl.col("wording").unique()).with_columns(eventname=_eventname())
    return ids.join(wordings, "wording").drop("wording")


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

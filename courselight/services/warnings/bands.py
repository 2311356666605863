"""From risks to bands.

A model's ranking carries over to another university and its probabilities do not. So a band is a
place in the class, and the risk itself only keeps a class that is doing well off the list.
"""

from math import ceil

import polars as pl

from courselight.store.tables.warnings import Band

# A band, the share of the class that it and those before it may hold, and the least risk in it.
_LIMITS = ((Band.HIGH, 0.1, 1 / 2), (Band.MEDIUM, 0.2, 1 / 3))


def with_bands(assessed: pl.DataFrame) -> pl.DataFrame:
    """One course's rows from `assess`, with a `band`. Nobody is listed without a reason."""
    judged = pl.col("enough_data")
    explained = judged & (pl.col("reasons") != "[]")
    place = pl.when(explained).then("risk").rank("min", descending=True)
    class_size = assessed.filter(judged).height
    limits = (
        pl.when(place <= ceil(share * class_size), pl.col("risk") >= least).then(pl.lit(band.value))
        for band, share, least in _LIMITS
    )
    rest = pl.when(judged).then(pl.lit(Band.LOW.value)).otherwise(pl.lit(Band.UNKNOWN.value))
    return assessed.with_columns(band=pl.coalesce(*limits, rest))

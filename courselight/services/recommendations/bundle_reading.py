"""Storing a bundle's catalogue and enrolments."""

from pathlib import Path
from typing import Any

import polars as pl
from sqlalchemy import delete, select

from courselight.adapters.bundle.offerings import read_offerings
from courselight.services.privacy.bars import Bars
from courselight.services.recommendations.listings import catalogue_of, replace_listings
from courselight.services.recommendations.schedule import queue_training
from courselight.services.site import Site
from courselight.services.uploads.bundles import unpacked_bundle
from courselight.services.uploads.reading import read_upload
from courselight.store.batches import batches
from courselight.store.frames import append
from courselight.store.tables.recommendations import ListedEnrolment, Listing
from courselight.store.tables.uploads import Upload

_AT_ONCE = 100  # courses in one transaction, so that pages can write in between


def read_uploaded_bundle(site: Site, upload_id: int) -> None:
    def read(upload: Upload, archive: Path) -> dict[str, Any]:
        with unpacked_bundle(site, archive, upload.name) as folder:
            runs, enrolments = read_offerings(folder)
        store_offerings(site, upload.options["deployment_id"], runs, enrolments)
        return {"courses": runs.height, "enrolments": enrolments.height}

    read_upload(site, upload_id, read)


def store_offerings(
    site: Site,
    deployment_id: int,
    runs: pl.DataFrame,
    enrolments: pl.DataFrame,
    *,
    simulated: bool = False,
) -> None:
    """They replace the deployment's catalogue and enrolments. Ids are those of the LMS."""
    courses = runs.select(
        pl.col("^(category|description|difficulty|instructor|rating|length_days|visible|open)$"),
        lms_id="course",
        title=pl.coalesce("title", "course"),
        series=pl.coalesce("series", "run " + pl.col("course")),
        starts_at="start",
        ends_at="end",
        roster_read_at=None,
    )
    with site.database.write() as session:
        catalogue = catalogue_of(session, deployment_id)
        catalogue.from_lms, catalogue.simulated, catalogue.unread = False, simulated, 0
        replace_listings(site, session, deployment_id, courses.iter_rows(named=True))
        own = select(Listing.lms_id, Listing.id).filter_by(deployment_id=deployment_id)
        ids = dict(session.execute(own).all())
    rows = enrolments.with_row_index("position").select(
        pl.col("^(learner|position|enrolled_at|active_days|weekend_days)$"),
        listing_id=pl.col("course").replace_strict(ids, default=None, return_dtype=pl.Int64),
    )
    for some in batches(sorted(ids.values()), _AT_ONCE):
        with site.database.write() as session:
            theirs = rows.filter(pl.col("listing_id").is_in(some))
            bars = Bars(site, session, deployment_id)
            out = bars.learners_kept_from_analysis(theirs["learner"].unique())
            session.execute(delete(ListedEnrolment).where(ListedEnrolment.listing_id.in_(some)))
            append(session, ListedEnrolment, theirs.filter(~pl.col("learner").is_in(out)))
    with site.database.write() as session:
        catalogue_of(session, deployment_id).read_at = site.now()
        queue_training(site, session, deployment_id)

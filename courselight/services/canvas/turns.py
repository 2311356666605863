"""One request at a time for each token, first come first served, across all processes."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from time import monotonic, sleep

from sqlalchemy import delete, select

from courselight.adapters.canvas.client import DeadTokenError
from courselight.errors import NotTakenError
from courselight.i18n import _
from courselight.services.site import Site
from courselight.store.tables.canvas import CanvasToken, CanvasTurn

_PATIENCE_SECONDS = 90
_LOOK_EVERY_SECONDS = 0.02
_LIFE = timedelta(minutes=6)  # outlasts the wait, two refreshes and two requests; frees a crash's


@contextmanager
def turn_at(site: Site, token_id: int) -> Iterator[None]:
    with site.database.write() as session:
        # The lock makes places commit in the order of their ids.
        if session.get(CanvasToken, token_id, with_for_update={"key_share": True}) is None:
            raise DeadTokenError(_("Canvas was disconnected meanwhile."))
        place = CanvasTurn(token_id=token_id, expires_at=site.now() + _LIFE)
        session.add(place)
    try:
        deadline = monotonic() + _PATIENCE_SECONDS
        while _someone_is_ahead(site, place):
            if monotonic() > deadline:
                raise NotTakenError(_("Other work kept the connection to Canvas busy."))
            sleep(_LOOK_EVERY_SECONDS)
        yield
    finally:
        done = (CanvasTurn.id == place.id) | (CanvasTurn.expires_at <= site.now())
        with site.database.write() as session:
            session.execute(delete(CanvasTurn).filter_by(token_id=token_id).where(done))


def _someone_is_ahead(site: Site, place: CanvasTurn) -> bool:
    ahead = select(CanvasTurn.id).where(
        CanvasTurn.token_id == place.token_id,
        CanvasTurn.id < place.id,
        CanvasTurn.expires_at > site.now(),
    )
    with site.database.read() as session:
        return session.scalar(ahead.limit(1)) is not None

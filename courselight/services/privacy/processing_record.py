"""What this installation does with data, as it is configured at this moment."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import exists, select

from courselight.services.features import Feature, site_features
from courselight.services.privacy.connections import Connection, connections
from courselight.services.privacy.inventory import KINDS, Kind
from courselight.services.privacy.model_results import CardInUse, cards_in_use
from courselight.services.privacy.retention_wording import retention_in_words
from courselight.services.site import Site
from courselight.store.migrate import declared_schema
from courselight.store.tables.courses import Course
from courselight.store.tables.recommendations import CourseCatalogue


@dataclass(frozen=True)
class KindInUse:
    kind: Kind
    retention: str
    held: bool  # whether any of its tables has a row


@dataclass(frozen=True)
class ProcessingRecord:
    made_at: datetime
    address: str
    database: str
    mail_host: str | None
    simulated: bool  # some of the data is, and so are figures measured on it
    features: frozenset[Feature]
    connections: list[Connection]
    kinds: list[KindInUse]
    cards: list[CardInUse]


def processing_record(site: Site) -> ProcessingRecord:
    retention, tables = retention_in_words(site), declared_schema().tables
    with site.database.read() as session:
        features = site_features(session)
        kinds = [
            KindInUse(
                kind,
                retention[kind.keeping],
                any(session.scalar(select(exists(select(tables[name])))) for name in kind.tables),
            )
            for kind in KINDS
        ]
        simulated = exists().where(Course.simulated) | exists().where(CourseCatalogue.simulated)
        is_simulated = bool(session.scalar(select(simulated)))
    return ProcessingRecord(
        made_at=site.now(),
        address=site.settings.origin,
        database="SQLite" if site.database.is_sqlite else "PostgreSQL",
        mail_host=site.settings.smtp_host,
        simulated=is_simulated,
        features=features,
        connections=connections(site),
        kinds=kinds,
        cards=cards_in_use(site),
    )

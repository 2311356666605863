"""Installations written by earlier versions open whole. A released sample is never edited."""

import json
import lzma
from collections import Counter
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image as Picture
from sqlalchemy import delete, select

from courselight.practice.questions.content import read_content
from courselight.services import admins
from courselight.services.backups.moving import move
from courselight.services.backups.restoring import restore
from courselight.services.backups.saving import back_up
from courselight.services.lti.tool_keys import signing_key
from courselight.services.outbox.letters import unsealed
from courselight.services.site import open_site
from courselight.services.uploads.chunks import read_chunks
from courselight.services.warning_models.loading import stored_model
from courselight.settings import Settings
from courselight.store.records import load_events, load_records
from courselight.store.tables.base import Base
from courselight.store.tables.courses import Membership
from courselight.store.tables.images import Image
from courselight.store.tables.outbox import OutgoingMessage
from courselight.store.tables.questions import QuestionVersion
from courselight.store.tables.sessions import DisabledFeature
from courselight.store.tables.uploads import UploadChunk
from courselight.store.tables.warning_models import ModelVersion
from courselight.web.app import create_app
from tests.support.clients import PASSWORD, admin_client, client_of, text_of
from tests.support.databases import stored_rows
from tests.support.factories import rows
from tests.support.sample_site import NOTE, UPLOAD

SAMPLES = sorted((Path(__file__).parent / "samples").glob("*/facts.json"))


class Sample:
    def __init__(self, source, folder):
        self.backup, self.facts = (
            source / "backup.zip",
            json.loads((source / "facts.json").read_text()),
        )
        packed = (source / "courselight.db.xz").read_bytes()
        (folder / "courselight.db").write_bytes(lzma.decompress(packed))
        self.folder = folder
        self.written = stored_rows(self.settings().database)

    def settings(self, url=None):
        return Settings(data_dir=self.folder, secret=self.facts["secret"], database_url=url)


@pytest.fixture(params=SAMPLES, ids=lambda file: file.parent.name)
def sample(request, tmp_path):
    return Sample(request.param.parent, tmp_path)


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_sample_opens_whole(sample, kind, new_database, compiled_templates):
    """On SQLite its database is migrated. On PostgreSQL its backup is restored."""
    settings = sample.settings(new_database(kind) if kind == "postgresql" else None)
    if kind == "postgresql":
        restore(settings, sample.backup, exact=True)
    site = replace(open_site(settings), now=lambda: datetime.fromisoformat(sample.facts["now"]))
    with closing(site.database):
        _assert_kept(sample.written, stored_rows(settings.database))
        _assert_decrypted(site, sample.written)
        _assert_loaded(site, sample.written)
        app = create_app(site)
        app.testing, app.jinja_env.bytecode_cache = True, compiled_templates
        _assert_shown(app, site, sample.facts["pages"])


def test_every_row_survives_a_move_to_postgresql_a_backup_there_and_the_way_back(
    sample, new_database, tmp_path
):
    open_site(sample.settings()).database.close()
    before = stored_rows(sample.settings().database)
    there, back, restored = map(new_database, ["postgresql", "sqlite", "sqlite"])

    moved = move(sample.settings(), there)
    move(sample.settings(there), back)
    back_up(sample.settings(there), tmp_path / "backup.zip")
    restore(sample.settings(restored), tmp_path / "backup.zip", exact=True)

    assert moved + 1 == sum(map(len, before.values()))  # the revision is a row too
    for url in (there, back, restored):
        assert stored_rows(url) == before


def test_there_is_a_sample():
    assert SAMPLES


def _assert_kept(written, now):
    """A revision that rewrites or renames on purpose says here what becomes of the old values."""
    for table, old in written.items():
        assert old, f"the sample has no row in {table}"
        if table != "alembic_version":
            kept = [{column: row[column] for column in old[0]} for row in now[table]]
            assert Counter(map(repr, kept)) == Counter(map(repr, old)), table


def _assert_decrypted(site, written):
    for table, old in written.items():
        for column in [name for name in old[0] if name.startswith("sealed_")]:
            assert all(site.vault.decrypt(row[column]) for row in old if row[column]), table
    assert signing_key(site).kid == written["tool_keys"][0]["kid"]
    assert admins.verify_password(site, "fictional", PASSWORD)
    assert unsealed(site, rows(site, OutgoingMessage, key="hello")[0].sealed_text).body == NOTE
    assert b"".join(read_chunks(site, rows(site, UploadChunk)[-1].upload_id)) == UPLOAD


def _assert_loaded(site, written):
    with site.database.read() as session:
        for mapper in Base.registry.mappers:  # each column is there, and each choice still known
            session.scalars(select(mapper.class_)).all()
        assert all(stored_model(session, version) for version in rows(site, ModelVersion))
        assert all(read_content(version.content) for version in rows(site, QuestionVersion))
        for image in rows(site, Image):
            assert Picture.open(BytesIO(image.data)).size == (image.width, image.height)
        course_id = max(row["course_id"] for row in written["activity_days"])
        days = [row for row in written["activity_days"] if row["course_id"] == course_id]
        events = load_events(session, course_id, {row["person_id"] for row in days})
        rolled_up = load_records(session, [course_id]).activity
    assert events["count"].sum() == rolled_up["count"].sum() == sum(row["clicks"] for row in days)


def _assert_shown(app, site, pages):
    with site.database.write() as session:
        session.execute(delete(DisabledFeature))
    for who in {json.dumps(page["as"]) for page in pages}:
        who = json.loads(who)
        if who == "admin":
            client, part, values = admin_client(app), "/admin/", {"platform_id": 1}
        else:
            (member,) = rows(site, Membership, course_id=who[0], person_id=who[1])
            client, part, values = client_of(app, member), "/courses/", {"course_id": who[0]}
        for page in [page for page in pages if page["as"] == who]:
            shown = text_of(client.get(page["path"], follow_redirects=True))
            assert page["shows"] in shown, page["path"]
        for route in app.url_map.iter_rules():  # a page that cannot read what is stored raises
            if (
                route.rule.startswith(part)
                and "GET" in route.methods
                and route.arguments <= {*values}
            ):
                path = route.build({name: values[name] for name in route.arguments})[1]
                assert client.get(path).status_code < 500, path

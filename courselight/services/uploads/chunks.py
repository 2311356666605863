"""An upload's bytes: compressed, encrypted, and written in short transactions."""

import secrets
import zlib
from collections.abc import Iterator
from itertools import count
from typing import IO

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from sqlalchemy import delete, insert, select

from courselight.services.site import Site
from courselight.store.tables.uploads import UploadChunk

CHUNK_BYTES = 4 << 20
_NONCE_BYTES = 12


def write_chunks(site: Site, upload_id: int, stream: IO[bytes]) -> None:
    cipher = _cipher(site, upload_id)
    for number, plain in enumerate(iter(lambda: stream.read(CHUNK_BYTES), b"")):
        nonce = secrets.token_bytes(_NONCE_BYTES)
        sealed = nonce + cipher.encrypt(nonce, zlib.compress(plain, level=1), None)
        with site.database.write() as session:
            session.execute(
                insert(UploadChunk), {"upload_id": upload_id, "number": number, "sealed": sealed}
            )


def read_chunks(site: Site, upload_id: int) -> Iterator[bytes]:
    cipher = _cipher(site, upload_id)
    for number in count():
        with site.database.read() as session:
            chunk = session.get(UploadChunk, (upload_id, number))
        if chunk is None:
            return
        nonce, sealed = chunk.sealed[:_NONCE_BYTES], chunk.sealed[_NONCE_BYTES:]
        yield zlib.decompress(cipher.decrypt(nonce, sealed, None))


def delete_chunks(site: Site, upload_id: int) -> None:
    with site.database.read() as session:
        numbers = session.scalars(select(UploadChunk.number).filter_by(upload_id=upload_id)).all()
    for number in numbers:
        with site.database.write() as session:
            session.execute(delete(UploadChunk).filter_by(upload_id=upload_id, number=number))


def _cipher(site: Site, upload_id: int) -> AESGCM:
    return AESGCM(site.vault.key_for(f"upload {upload_id}"))

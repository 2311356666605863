"""Celery's part: a message says "there is work", and the job table says which.

So a message that is lost, late or repeated does no harm, and a queue needs to hold only one.
"""

import logging
from contextlib import suppress
from fcntl import LOCK_EX, flock
from typing import Any

from celery import Celery
from kombu import Connection
from kombu.transport import sqlalchemy as sql_transport
from sqlalchemy import NullPool, create_engine, text
from sqlalchemy.exc import DatabaseError

from courselight.errors import InputError
from courselight.settings import Settings
from courselight.tasks.queues import Queue

log = logging.getLogger(__name__)

WAKE_UP = "courselight.run_ready_jobs"

_SQLITE = "sqla+sqlite:///"
_REDIS = ("redis://", "rediss://")
_REDIS_OPTIONS = {
    "socket_connect_timeout": 5,
    "socket_timeout": 5,
    "socket_keepalive": True,
    # Or a worker whose acknowledgement fails, as Redis restarts, never takes another message.
    "ack_emulation": False,
}

# Given as a transport option instead, this is passed on to `create_engine` and refused there.
sql_transport.Transport.polling_interval = 0.1


def celery_app(settings: Settings) -> Celery:
    app = Celery("courselight", set_as_current=False)
    app.conf.update(
        broker_url=_verifying(settings.broker),
        broker_transport_options=_REDIS_OPTIONS if settings.broker.startswith(_REDIS) else {},
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        task_ignore_result=True,
        task_publish_retry=False,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
    )
    return app


def _verifying(url: str) -> str:
    """Unless told to, kombu checks no certificate."""
    if not url.startswith("rediss://") or "ssl_cert_reqs=" in url:
        return url
    return f"{url}{'&' if '?' in url else '?'}ssl_cert_reqs=required"


class Bell:
    """Wakes workers. Use it from one thread."""

    def __init__(self, settings: Settings) -> None:
        self._app = celery_app(settings)
        self._connection: Connection | None = None
        self._was_down = False

    def ring(self, queue: Queue) -> bool:
        """False if the broker is down: while the job is due, the scheduler rings again."""
        try:
            self._send_unless_pending(queue)
        except Exception as error:  # each transport has error types of its own
            if not self._was_down:
                log.warning("Jobs wait until the broker answers again: %s", error)
            self._was_down = True
            self.close()
        else:
            self._was_down = False
        return not self._was_down

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            with suppress(Exception):
                connection.release()

    def _send_unless_pending(self, queue: Queue) -> None:
        if self._connection is None:
            self._connection = self._app.connection_for_write()
            self._connection.ensure_connection(max_retries=0)
        channel: Any = self._connection.default_channel
        if not channel.queue_declare(queue.on_broker).message_count:
            self._app.send_task(WAKE_UP, queue=queue.on_broker, connection=self._connection)


def prepare_broker(settings: Settings) -> None:
    """Check the address. Make the SQL broker's tables now, or several processes race to do so."""
    if settings.broker.startswith(_REDIS):
        return
    if not settings.broker.startswith(_SQLITE):
        raise InputError(f"COURSELIGHT_BROKER_URL must start with redis://, rediss:// or {_SQLITE}")
    with (settings.data_dir / "broker.lock").open("w") as lock:
        flock(lock, LOCK_EX)  # `worker` and `scheduler` may be started together
        _create_sql_broker(settings)


def _create_sql_broker(settings: Settings) -> None:
    try:
        _on_sql_broker(settings, "PRAGMA journal_mode = WAL")
    except DatabaseError as error:
        raise InputError(f"Cannot open the broker {settings.broker}: {error.orig}") from None
    with Connection(settings.broker) as connection:
        channel: Any = connection.default_channel
        for queue in Queue:
            channel.queue_declare(queue.on_broker)


def prune_delivered(settings: Settings) -> None:
    """The SQL broker keeps the messages that it has delivered."""
    if settings.broker.startswith(_SQLITE):
        prepare_broker(settings)
        _on_sql_broker(settings, "DELETE FROM kombu_message WHERE NOT visible")


def _on_sql_broker(settings: Settings, statement: str) -> None:
    engine = create_engine(settings.broker.removeprefix("sqla+"), poolclass=NullPool)
    with engine.begin() as connection:
        connection.execute(text(statement))

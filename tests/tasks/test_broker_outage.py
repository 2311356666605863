from redis import Redis

from courselight.settings import Settings
from courselight.tasks.broker import Bell, celery_app
from courselight.tasks.queues import Queue


def test_a_worker_has_room_for_the_next_message_though_redis_died_under_the_last(redis_url):
    settings = Settings(broker_url=redis_url)
    bell = Bell(settings)
    bell.ring(Queue.QUICK)
    bell.close()
    connection = celery_app(settings).connection_for_read()
    channel = connection.default_channel
    channel.basic_qos(prefetch_count=1)
    message = channel.basic_get(Queue.QUICK.on_broker)
    assert not channel.qos.can_consume()

    with Redis.from_url(redis_url, retry=None) as redis:
        redis.shutdown(nosave=True)
    message.ack()
    assert channel.qos.can_consume()
    connection.collect()

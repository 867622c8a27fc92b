"""Whether jobs would get done."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from recommender.models import Heartbeat, Job

BEAT = timedelta(seconds=6)


def beat(queue: str) -> None:
    Heartbeat.objects.update_or_create(queue=queue, defaults={"at": timezone.now()})


def unserved_queues() -> list[str]:
    alive = Heartbeat.objects.filter(at__gte=timezone.now() - 4 * BEAT).values_list(
        "queue", flat=True
    )
    return sorted(set(Job.Queue.values) - set(alive))


def broker_answers() -> bool:
    if not settings.REDIS_URL:
        return True
    import redis

    try:
        with redis.Redis.from_url(
            settings.REDIS_URL, socket_timeout=1, socket_connect_timeout=1, retry=None
        ) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False

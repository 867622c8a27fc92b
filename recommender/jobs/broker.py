"""The Celery application: on Redis if there is one, otherwise on a queue inside this process."""

import logging
import time
from functools import cache

from celery import Celery
from django.conf import settings
from kombu.exceptions import OperationalError
from redis import RedisError

TASK_NAME = "techlens.run_job"
_SECONDS_TO_AVOID_A_SICK_BROKER = 2

logger = logging.getLogger(__name__)
_avoid_until = 0.0


@cache
def app(queue: str) -> Celery:
    """One for each queue, as a worker consumes all the queues of its application."""
    celery = Celery("techlens", set_as_current=False, fixups=[])
    celery.conf.update(
        broker_url=settings.REDIS_URL or "memory://localhost",
        broker_transport_options=(
            {"socket_timeout": 2, "socket_connect_timeout": 1, "max_retries": 0}
            if settings.REDIS_URL
            else {"polling_interval": 0.01 if queue == "lists" else 0.05}
        ),
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        task_default_queue=queue,
        # The job's row holds its state. A result backend would block senders when Redis is down.
        task_ignore_result=True,
        task_publish_retry=False,
        worker_enable_remote_control=False,
    )
    return celery


def send(job_id: int, queue: str) -> None:
    """A message that cannot be sent now is sent again when the job's lease runs out."""
    global _avoid_until  # noqa: PLW0603
    if time.monotonic() < _avoid_until:
        return
    try:
        app(queue).send_task(TASK_NAME, [job_id], ignore_result=True)
    except (OperationalError, RedisError, OSError) as error:
        _avoid_until = time.monotonic() + _SECONDS_TO_AVOID_A_SICK_BROKER
        logger.warning("The broker did not take a job (%s). It will be sent again.", error)

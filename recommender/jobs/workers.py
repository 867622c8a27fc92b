"""Celery workers as threads of this process: one for each queue, so that lists never wait."""

import logging
import threading
import time
from collections.abc import Iterable

import loky
from django.conf import settings
from django.db import Error, close_old_connections

from recommender import jobs, processes
from recommender.jobs import broker
from recommender.jobs.running import LEASE, Lease
from recommender.models import Job

logger = logging.getLogger(__name__)
_started: set[str] = set()
_held: set[Lease] = set()
_recovering = threading.Event()


def start(queues: Iterable[str] = tuple(Job.Queue.values), *, recover: bool = False) -> None:
    """With `recover`, this process also sends again the jobs that any other has dropped."""
    if recover:
        _recovering.set()
    if not _started:
        threading.Thread(target=_keep_leases, name="leases", daemon=True).start()
    for queue in sorted(set(queues) - _started):
        _started.add(queue)
        _start_worker(queue)


def start_if_embedded() -> None:
    if not settings.REDIS_URL:
        start()


def _start_worker(queue: str) -> None:
    app = broker.app(queue)
    app.task(name=broker.TASK_NAME, shared=False)(_run_job)
    app.set_default()  # Celery's pools look a task up in the default application.
    is_bulk = queue == Job.Queue.BULK
    worker = app.WorkController(
        hostname=f"{queue}@techlens",
        pool="solo" if queue == Job.Queue.LISTS else "threads",
        concurrency={"lists": 1, "plugins": 8, "bulk": loky.cpu_count()}[queue],
        # Bulk work is left in a shared queue for other machines to take.
        prefetch_multiplier=1 if is_bulk and settings.REDIS_URL else 0,
        use_eventloop=False,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )
    threading.Thread(target=worker.start, name=f"celery-{queue}", daemon=True).start()


def _run_job(job_id: int) -> None:
    close_old_connections()
    lease = Lease.claim(job_id)
    if lease is None:
        return
    _held.add(lease)
    try:
        if lease.job.queue == Job.Queue.BULK:
            # In a thread it would use one core at most, and hold up every page meanwhile.
            processes.pool(with_django=True).submit(lease.run).result()
        else:
            lease.run()
    finally:
        _held.discard(lease)


def _keep_leases() -> None:
    while True:
        try:
            close_old_connections()
            for lease in _held.copy():
                lease.renew()
            if _recovering.is_set():
                jobs.revive(Job.objects.all())
        except Error as error:
            logger.warning("The database cannot be reached: %s", error)
        time.sleep(LEASE.total_seconds() / 4)

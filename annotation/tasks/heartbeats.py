"""Starts the heartbeat in each worker and in beat."""

from typing import Any

from celery import signals

from annotation.services.health.heartbeats import Runner, start_heartbeat, worker_of


@signals.worker_ready.connect  # type: ignore[untyped-decorator]
def _worker_is_ready(sender: Any, **_: object) -> None:
    start_heartbeat({worker_of(queue) for queue in sender.app.amqp.queues.consume_from})


@signals.beat_init.connect  # type: ignore[untyped-decorator]
def _beat_has_started(**_: object) -> None:
    start_heartbeat([Runner.BEAT])

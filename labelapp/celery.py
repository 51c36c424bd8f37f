import os
import warnings

from celery import Celery, signals
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "labelapp.settings")

# This and the filter below are about choices made on purpose, and would alarm whoever watches `labelapp up`.
warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")

app = Celery("labelapp")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.add_defaults(
    lambda: {
        "task_routes": ["annotation.tasks.kinds.route"],
        # Only batches have a result. Their sender runs them itself if it is lost, so nobody waits for Redis.
        "result_backend": settings.CELERY_BROKER_URL,
        "result_expires": 300,
        "result_backend_transport_options": {"retry_policy": {"max_retries": 0}},
        "redis_socket_connect_timeout": 1,
        "redis_socket_timeout": 2,
    }
)
app.autodiscover_tasks(["annotation"])
# The current app is per thread; web threads fall back on the default one.
app.set_default()


def _outlive_redis(**_: object) -> None:
    """A worker that loses Redis would try to hand its messages back to it, and crash. `resume` replaces them."""
    from kombu.transport.redis import Channel

    Channel.do_restore = False
    # Only now, because a starting worker turns such warnings back on.
    warnings.filterwarnings("ignore", r"(?s).*worker_cancel_long_running_tasks_on_connection_loss")


signals.worker_ready.connect(_outlive_redis)

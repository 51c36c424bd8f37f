import os
import warnings

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "labelapp.settings")

# Both are about choices made on purpose, and would alarm whoever watches `labelapp up`.
warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
warnings.filterwarnings("ignore", r"(?s).*worker_cancel_long_running_tasks_on_connection_loss")

app = Celery("labelapp")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["annotation"])
# The current app is per thread; web threads fall back on the default one.
app.set_default()


def _sweep_at_once(**_: object) -> None:
    """Jobs that a restart interrupted need not wait for beat's first turn."""
    app.send_task(app.conf.beat_schedule["sweep"]["task"])


signals.beat_init.connect(_sweep_at_once)

import os

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "labelapp.settings")

app = Celery("labelapp")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["annotation"])
# The current app is per thread; web threads fall back on the default one.
app.set_default()


def _sweep_at_once(**_: object) -> None:
    """Jobs that a restart interrupted need not wait for beat's first turn."""
    app.send_task(app.conf.beat_schedule["sweep"]["task"])


signals.beat_init.connect(_sweep_at_once)

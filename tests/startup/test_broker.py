from labelapp.celery import app


def test_worker_answers_through_the_broker(worker):
    (reply,) = app.control.ping(timeout=10, limit=1)
    assert list(reply.values()) == [{"ok": "pong"}]

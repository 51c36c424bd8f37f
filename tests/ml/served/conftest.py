import pytest

from annotation.ml.served import client
from tests.model_server import ModelServer


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(client, "FIRST_PAUSE_SECONDS", 0.001)
    with ModelServer() as running:
        yield running

import json

import pytest
from django.core.management import CommandError, call_command

from annotation.core.errors import InvalidInput, NotFound
from annotation.models.generation import StepSupply
from tests.factories import make_queue
from tests.model_server import ModelServer

pytestmark = pytest.mark.django_db


@pytest.fixture
def server():
    make_queue(2, step_count=1)
    with ModelServer() as running:
        running.register()
        yield running


def test_generate_reads_a_prompt_as_an_editor_saves_it(server, tmp_path, capsys):
    prompt = tmp_path / "prompt.txt"
    prompt.write_bytes("\ufeffUse \\boxed{}.\r\n{problem}\r\n".encode())
    call_command(
        "generate", "--project=p", "--provider=served", "--n=3", "--limit=1", f"--prompt-file={prompt}", "--json"
    )
    assert json.loads(capsys.readouterr().out)["solutions"] == 3
    assert server.bodies[0]["messages"][0]["content"] == "Use \\boxed{}.\nWhat is $1 + 1$?"
    with pytest.raises(CommandError, match="cannot be read"):
        call_command("generate", "--project=p", f"--prompt-file={tmp_path / 'missing'}")
    with pytest.raises(NotFound, match="Choose one of: served"):
        call_command("generate", "--project=p")


def test_propose_samples_once_or_sets_a_standing_order(server, capsys):
    call_command("propose", "--project=p", "--provider=served", "--count=1")
    assert "New steps: 2." in capsys.readouterr().out
    with pytest.raises(InvalidInput, match="--keep-ready"):
        call_command("propose", "--project=p", "--provider=served", "--daily-budget=5")
    call_command("propose", "--project=p", "--provider=served", "--keep-ready", "--daily-budget=5")
    assert StepSupply.objects.get().daily_budget == 5
    call_command("propose", "--project=p", "--stop")
    assert not StepSupply.objects.exists()

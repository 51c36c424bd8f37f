"""Installs a small distribution with back ends, as a user's own package would be."""

import sys

import pytest

from annotation.ml import backends

_SOURCE = """
import json

from labelapp.backends import Backend, Score, TrainableBackend, Unscored

asked = []


class Brevity(Backend):
    batch_solutions = 2

    def load(self, setup):
        return self

    def score(self, batch):
        asked.extend(steps for attempts in batch for steps in attempts.solutions)
        return [[self.rate(steps) for steps in attempts.solutions] for attempts in batch]

    def rate(self, steps):
        return Unscored("Too long.") if len(steps) > 5 else Score.from_steps([1 / len(step) for step in steps])


class Memory(Brevity, TrainableBackend):
    def train(self, examples, setup, tuning, progress):
        bad = [
            example.attempts.solutions[target.solution][len(target.ratings) - 1].split()[0]
            for example in examples
            for target in example.targets
            if target.ratings[-1] < 0
        ]
        (setup.folder / "deep").mkdir()
        (setup.folder / "deep" / "bad.json").write_text(json.dumps(bad))
        return {"epochs": tuning.epochs}

    def load(self, setup):
        self.bad = json.loads((setup.folder / "deep" / "bad.json").read_text())
        return self

    def rate(self, steps):
        return Score.from_steps([0.1 if step.split()[0] in self.bad else 0.9 for step in steps])
"""
_ENTRY_POINTS = """[labelapp.backends]
brevity = tiny_models:Brevity
memory = tiny_models:Memory
broken = tiny_models:Missing
alien = builtins:dict
builtin = tiny_models:Brevity
"""


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    """The installed module. Its `asked` lists the solutions that were scored."""
    info = tmp_path / "tiny_models-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: tiny-models\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(_ENTRY_POINTS)
    (tmp_path / "tiny_models.py").write_text(_SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    backends._plug_ins.cache_clear()
    yield __import__("tiny_models")
    del sys.modules["tiny_models"]
    backends._plug_ins.cache_clear()

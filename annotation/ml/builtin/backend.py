from collections.abc import Iterable, Mapping
from typing import Any

from annotation.core.progress import Progress
from annotation.ml.interfaces import Example, Scorer, Setup, TrainableBackend, Tuning


class BuiltinBackend(TrainableBackend):
    needs_siblings = True
    batch_solutions = 500
    spreads = True
    cross_validates = True
    takes_stand_ins = True

    def train(self, examples: Iterable[Example], setup: Setup, tuning: Tuning, progress: Progress) -> Mapping[str, Any]:
        from annotation.ml.builtin.training import train_builtin

        trained = train_builtin(examples, kind=setup.kind, seed=tuning.seed, progress=progress)
        for name, content in trained.files.items():
            (setup.folder / name).write_bytes(content)
        return trained.figures

    def load(self, setup: Setup) -> Scorer:
        from annotation.ml.builtin.model import Model

        return Model.from_files({file.name: file.read_bytes() for file in setup.folder.iterdir()})

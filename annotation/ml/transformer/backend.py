from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from typing import Any

from annotation.core.errors import InvalidInput
from annotation.core.progress import Progress
from annotation.core.providers import Provider, ProviderKind
from annotation.ml.interfaces import Example, Scorer, Setup, TrainableBackend, Tuning


class TransformersBackend(TrainableBackend):
    provider_kind = ProviderKind.TRANSFORMERS
    takes_stand_ins = True

    def check_installed(self) -> None:
        if missing := [name for name in ("torch", "transformers") if find_spec(name) is None]:
            raise InvalidInput(
                f'The back end "transformers" needs {" and ".join(missing)}, which this installation lacks. '
                'Ask the operator to run: pip install "labelapp[transformers]"'
            )

    def revision(self, provider: Provider) -> str:
        from annotation.ml.transformer.weights import find_revision

        return find_revision(provider)

    def train(self, examples: Iterable[Example], setup: Setup, tuning: Tuning, progress: Progress) -> Mapping[str, Any]:
        from annotation.ml.transformer.training import fine_tune

        return fine_tune(examples, setup, tuning, progress)

    def load(self, setup: Setup) -> Scorer:
        from annotation.ml.transformer.network import load_network

        return load_network(setup)

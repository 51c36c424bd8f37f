"""Runs a Hugging Face model on solutions, with one forward pass for each."""

import inspect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

import torch
import transformers

from annotation.core.errors import InvalidInput
from annotation.core.scores import Score
from annotation.core.vocabulary import ModelKind
from annotation.ml.interfaces import Attempts, Setup, Unscored
from annotation.ml.transformer.batching import by_length
from annotation.ml.transformer.conventions import Convention, Encoded, encode, sign_tokens
from annotation.ml.transformer.options import Options, options_of
from annotation.ml.transformer.tokens import HubTokens
from annotation.ml.transformer.weights import Weights, needs_remote_code

_LOADERS = {
    Convention.LABELAPP: "AutoModelForTokenClassification",
    Convention.TRL: "AutoModelForTokenClassification",
    Convention.QWEN: "AutoModel",
    Convention.MATH_SHEPHERD: "AutoModelForCausalLM",
    Convention.RLHFLOW: "AutoModelForCausalLM",
    Convention.CLASSIFIER: "AutoModelForSequenceClassification",
}
_BY_ARCHITECTURE = {
    "ForProcessRewardModel": Convention.QWEN,
    "ForTokenClassification": Convention.TRL,
    "ForSequenceClassification": Convention.CLASSIFIER,
}
# For a model that states no limit of its own.
_FALLBACK_LENGTH = 32_768


@dataclass(frozen=True, slots=True)
class Network:
    model: Any
    tokens: HubTokens
    kind: ModelKind
    convention: Convention
    max_length: int
    options: Options

    def encode(self, problem: str, steps: Sequence[str]) -> Encoded | Unscored:
        if not steps:
            return Unscored("It has no steps.")
        ids, positions = encode(self.convention, self.tokens, problem, steps, self.options.step_separator)
        if len(ids) > self.max_length:
            return Unscored(f"Too long: the model takes {self.max_length:,} tokens.")
        return Encoded(ids, positions if self.kind is ModelKind.PRM else positions[-1:])

    def logits(self, batch: Sequence[Encoded]) -> list[Any]:
        """For each solution, one row of classes for each verdict, from worst to best."""
        width = max(len(one.ids) for one in batch)
        padding = getattr(self.model.config, "pad_token_id", None) or 0
        # Padded on the right, so that positions stay where they are.
        ids = [[*one.ids, *[padding] * (width - len(one.ids))] for one in batch]
        mask = [[1] * len(one.ids) + [0] * (width - len(one.ids)) for one in batch]
        inputs = {"input_ids": ids, "attention_mask": mask}
        accepted = inspect.signature(self.model.forward).parameters
        signs = sign_tokens(self.convention, self.tokens)
        kept = list(range(width))
        if signs and "logits_to_keep" in accepted:
            # The whole vocabulary at every token would take gigabytes.
            inputs["logits_to_keep"] = kept = sorted({position for one in batch for position in one.positions})  # type: ignore[assignment]
        tensors = {name: torch.tensor(value, device=self.model.device) for name, value in inputs.items()}
        output = self.model(**tensors, **({"use_cache": False} if "use_cache" in accepted else {}))[0]
        if self.convention is Convention.CLASSIFIER:
            return [row[None].float() for row in output]
        output = output[..., signs] if signs else output
        column = {position: index for index, position in enumerate(kept)}
        return [row[[column[at] for at in one.positions]].float() for row, one in zip(output, batch, strict=True)]

    def score(self, batch: Sequence[Attempts]) -> list[list[Score | Unscored]]:
        encoded = [self.encode(attempts.problem, steps) for attempts in batch for steps in attempts.solutions]
        fitting = [one for one in encoded if isinstance(one, Encoded)]
        # Such a classifier cannot find the end of a padded text.
        alone = self.convention is Convention.CLASSIFIER and self.model.config.pad_token_id is None
        scores: dict[int, Score] = {}
        with torch.inference_mode(), explaining_memory():
            for indexes in by_length([len(one.ids) for one in fitting], 1 if alone else self.options.batch_tokens):
                scores |= zip(indexes, map(self._score, self.logits([fitting[at] for at in indexes])), strict=True)
        in_order = (scores[index] for index in range(len(fitting)))
        results = (one if isinstance(one, Unscored) else next(in_order) for one in encoded)
        return [list(islice(results, len(attempts.solutions))) for attempts in batch]

    def _score(self, logits: Any) -> Score:
        classes = logits.shape[-1]
        chances = logits.double().softmax(-1).tolist()
        if self.kind is ModelKind.ORM and classes <= 2:
            return Score(ModelKind.ORM, logits.item() if classes == 1 else chances[0][1])
        if self.kind is ModelKind.PRM and classes == 2:
            return Score.from_steps([good for _, good in chances])
        if self.kind is ModelKind.PRM and classes == 3 and self.convention is Convention.LABELAPP:
            return Score.from_classes(chances)
        raise InvalidInput(
            f'The model gives {classes} classes, which does not fit the convention "{self.convention}" for this kind '
            "of model. Ask the operator to check the provider's convention."
        )


def load_network(setup: Setup) -> Network:
    weights, options = Weights.of(setup), options_of(setup.provider)
    quieten()
    config = weights.load(transformers.AutoConfig)
    convention = _convention(config, options, weights.title)
    kind = ModelKind.ORM if convention is Convention.CLASSIFIER else ModelKind.PRM
    own = getattr(config, "labelapp", {})
    if (kind := ModelKind(own.get("kind", kind))) is not setup.kind:
        raise InvalidInput(f"{weights.title} is of the kind {kind}. Add it again as that kind.")
    if convention is Convention.QWEN and not weights.runs_remote_code:
        raise needs_remote_code(weights.title)
    device = device_of(options)
    dtype = options.dtype if options.dtype != "auto" else "bfloat16" if has_bfloat16(device) else "float32"
    loader = getattr(transformers, _LOADERS[convention])
    model, report = weights.load(loader, dtype=getattr(torch, dtype), use_safetensors=True, output_loading_info=True)
    if report["missing_keys"]:
        # The library fills them in at random, which would give scores that mean nothing.
        raise InvalidInput(
            f'{weights.title} lacks weights that the convention "{convention}" needs, such as '
            f"{min(report['missing_keys'])}. Fine-tune it instead, or ask the operator to check the convention."
        )
    tokenizer = weights.load(transformers.AutoTokenizer)
    limit = own.get("max_length") or length_limit(config, tokenizer, options)
    with explaining_memory():
        return Network(model.to(device).eval(), HubTokens(tokenizer), kind, convention, limit, options)


def _convention(config: Any, options: Options, title: str) -> Convention:
    if hasattr(config, "labelapp"):
        return Convention.LABELAPP
    names = config.architectures or []
    evident = (found for ending, found in _BY_ARCHITECTURE.items() if any(name.endswith(ending) for name in names))
    if convention := options.convention or next(evident, None):
        return convention
    raise InvalidInput(
        f"{title} does not say how it scores steps. Fine-tune it, or ask the operator to give the provider the option "
        "convention=math-shepherd or convention=rlhflow."
    )


def length_limit(config: Any, tokenizer: Any, options: Options) -> int:
    stated = getattr(config.get_text_config(), "max_position_embeddings", None) or _FALLBACK_LENGTH
    return int(min(stated, tokenizer.model_max_length, options.max_length or stated))


def device_of(options: Options) -> Any:
    if options.device is None:
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.empty(0, device=options.device).device
    except (AssertionError, RuntimeError) as error:
        raise InvalidInput(
            f'This worker has no device "{options.device}". Ask the operator to change the provider\'s option.'
        ) from error


def has_bfloat16(device: Any) -> bool:
    return bool(device.type == "cuda" and torch.cuda.is_bf16_supported())


def quieten() -> None:
    """The library would draw its own progress bars, and warn that a new head is untrained."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()


@contextmanager
def explaining_memory() -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise InvalidInput(
            "The GPU ran out of memory. Ask the operator to lower the provider's batch_tokens, or take a smaller model."
        ) from error

"""What an admin chooses about training a reward model."""

from dataclasses import dataclass

from annotation.core.options import Options, option
from annotation.core.selection import MAX_SEED
from annotation.core.vocabulary import ModelKind, SourceFilter


@dataclass(frozen=True, slots=True, kw_only=True)
class NewModel(Options):
    name: str = option("Name", "The new model's name.", main=True)
    make_current: bool = option("Make current", "The next rounds then come from this model.", False, main=True)


@dataclass(frozen=True, slots=True, kw_only=True)
class Recipe(Options):
    """How to train. None leaves a value to the project or the back end."""

    kind: ModelKind = option(
        "Kind of model",
        "A PRM learns from step labels, an ORM from final answers or a teacher's labels.",
        ModelKind.PRM,
        main=True,
    )
    backend: str = option("Back end", "What trains the model: builtin, transformers or a plug-in.", "builtin")
    provider: str = option("Base model", "The registered model that fine-tuning starts from.", "")
    source: SourceFilter | None = option(
        "Labels from",
        "Whose labels to learn from. By default, the project's setting.",
        None,
        blank="default",
        main=True,
    )
    seed: int = option("Random seed", "The same labels and seed give the same model.", 0, within=(0, MAX_SEED))
    prefix_once: bool | None = option(
        "Shared steps once",
        "Learn once from opening steps that solutions share. By default, as the project reuses them.",
        None,
    )
    reweight: bool = option(
        "Correct for the picking",
        "Right answers that a round passed over stand in as positive. They never become labels.",
        True,
    )
    validation_share: float | None = option(
        "Validation share",
        "The share of problems kept back. By default 0.1, or 0 for the built-in model.",
        None,
        within=(0, 0.9),
    )
    epochs: int | None = option("Epochs", "Passes over the labels when fine-tuning.", None, within=(1, 100))
    learning_rate: float | None = option("Learning rate", "The highest one when fine-tuning.", None, within=(1e-9, 1))
    batch_size: int | None = option("Batch size", "Solutions per update when fine-tuning.", None, within=(1, 4096))

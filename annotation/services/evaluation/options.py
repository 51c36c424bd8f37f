from dataclasses import dataclass

from annotation.core.errors import InvalidInput
from annotation.core.selection import MAX_SEED
from annotation.core.vocabulary import Split

# Pages, commands and the API explain the options in the same words.
EVALUATION_HELP = {
    "model": "The reward model. By default, the current one.",
    "orm": "An outcome model to compare it with.",
    "teacher": "A PRM whose scores stand in for people's labels.",
    "split": "The problems to evaluate on. By default, test.",
    "n": "The numbers of solutions to pick among, such as 1,4,16. By default, doubling up to all that there are.",
    "by": "Break the result down by this metadata field, such as subject, or by generator.",
    "threshold": "The score below which a step counts as negative. By default, 0.8 for a teacher, and for first "
    "error chosen on the other split.",
    "seeds": "How many times to repeat the experiment, each with another seed.",
    "seed": "Repeats the random draws.",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class EvaluationOptions:
    """Each experiment reads some of them."""

    model: str | None = None
    orm: str | None = None
    teacher: str | None = None
    split: Split = Split.TEST
    n: tuple[int, ...] = ()
    by: str | None = None
    threshold: float | None = None
    seeds: int = 6
    seed: int = 0

    def __post_init__(self) -> None:
        if len(self.n) > 50 or not all(1 <= size <= 1_000_000 for size in self.n):
            raise InvalidInput("n takes up to 50 numbers from 1 to 1,000,000, such as 1,4,16.")
        bounds = {
            "threshold": (self.threshold or 0, 0, 1),
            "seeds": (self.seeds, 1, 50),
            "seed": (self.seed, 0, MAX_SEED),
        }
        for name, (value, low, high) in bounds.items():
            if not low <= value <= high:
                raise InvalidInput(f"{name} is {value}. Give a number from {low} to {high:,}.")


def read_sizes(text: str) -> tuple[int, ...]:
    try:
        return tuple(map(int, text.replace(",", " ").split()))
    except ValueError as error:
        raise InvalidInput(f"n is {text!a}. Give whole numbers with commas between, such as 1,4,16.") from error

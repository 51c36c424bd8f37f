"""The settings that a replay compares."""

from dataclasses import dataclass, replace

from annotation.core.selection import RANDOM, UNCERTAIN, Plan
from annotation.core.training import Recipe


@dataclass(frozen=True, slots=True)
class Setting:
    """How rounds are picked, and how the model is trained between them. The plan's size and seed are not read."""

    title: str
    plan: Plan
    reweight: bool = Recipe().reweight

    @property
    def commands(self) -> str:
        """The options that ask for it."""
        plan = self.plan
        shares = "" if plan.strategy == RANDOM else f" --right-share {plan.right_share:g} --control {plan.control:g}"
        return f"select --strategy {plan.strategy}{shares}; train{'' if self.reweight else ' --no-reweight'}"


UNIFORM = Setting("Uniform", Plan(size=1, strategy=RANDOM))
DEFAULT = Setting("Default", Plan(size=1))
SETTINGS = {
    "uniform": UNIFORM,
    "default": DEFAULT,
    "uncorrected": replace(DEFAULT, title="Uncorrected", reweight=False),
    "convincing-wrong": Setting("Convincing wrong", Plan(size=1, right_share=0, control=0)),
    "uncertain": Setting("Uncertain", Plan(size=1, strategy=UNCERTAIN, right_share=0, control=0)),
}
